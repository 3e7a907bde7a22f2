"""Find each run's least squared gradient: as prescribed, when tuned, and with a wrong constant."""

import sys
from functools import cache

import numpy as np
import pandas as pd

import sgdcheck
from sgdcheck import ghadimi_lan_step, method_of, noisy_settings

sys.stderr = open(snakemake.log[0], "w")
HORIZONS, B0, REPLICATES = snakemake.params.T, snakemake.params.b0, snakemake.params.replicates
FACTORS, WRONG_AT = 10.0 ** np.arange(-3, 3.1, 0.5), 1000  # on a constant, and the T for them


def run(problem, setting, times, record):
    """A setting is SGD's step size, or AdaGrad-Norm's eta and b0. All share their draws."""
    method = method_of(setting)
    draws = {"seed": (snakemake.params.seed, problem.name.removesuffix(" Cauchy"))}
    return sgdcheck.run(
        problem, method, times, record=record, replicates=REPLICATES, check=True, **draws
    )


@cache
def least_gradients(problem, setting, T):
    """A chaotic run fails. So does a method that runs away, since these losses are flat far out."""
    times = np.unique(np.linspace(0, T, 21).astype(int))
    records = run(problem, setting, times, ["least-gradient", "excess", "chaotic"])
    has_run_away = np.median(records["excess"][-1]) > snakemake.params.runaway * problem.Delta
    return np.where(records["chaotic"][-1] | has_run_away, np.inf, records["least-gradient"][-1])


def best_of(problem, T, *settings):
    return min(
        settings, key=lambda s: np.quantile(least_gradients(problem, s, T), 0.5, method="lower")
    )


def rows(problem, settings, T, /, **labels):
    table = pd.DataFrame({name: least_gradients(problem, s, T) for name, s in settings.items()})
    table = table.rename_axis(index="replicate", columns="method").stack()
    return table.reset_index(name="least_gradient").assign(T=T, **labels)


tuned = pd.read_csv(snakemake.input.tuned)
runs, wrong, steps = [], [], []
for problem in map(sgdcheck.load_problem, snakemake.input.problems):
    L, sigma = problem.constants.L_F, problem.constants.sigma
    labels = {"problem": problem.name, "sigma": sigma}

    own = tuned[(tuned["problem"] == problem.name) & np.isclose(tuned["sigma"], sigma, 1e-9, 0)]
    for best in own.itertuples():
        T = best.T
        settings = noisy_settings(problem, sigma, T, B0)
        # A tuned method falls back on its prescribed settings where those do better.
        prescribed, with_delta, _, untuned = settings.values()
        fixed, adaptive = [(best.step,), prescribed, with_delta], [(best.eta, best.b0), untuned]
        settings["SGD, tuned step"] = best_of(problem, T, *fixed)
        settings["AdaGrad-Norm, tuned η and b₀"] = best_of(problem, T, *adaptive)
        runs.append(rows(problem, settings, T, **labels))

    for factor in FACTORS:
        settings = {
            "Ghadimi-Lan, σ × factor": (ghadimi_lan_step(L, factor * sigma, WRONG_AT),),
            "Ghadimi-Lan, L × factor": (ghadimi_lan_step(factor * L, sigma, WRONG_AT),),
            "AdaGrad-Norm, η = factor": (factor, B0),
        }
        wrong.append(rows(problem, settings, WRONG_AT, factor=factor, **labels))

    # The step sizes along the longest runs. Only AdaGrad-Norm's changes.
    times = np.unique(np.geomspace(1, HORIZONS[-1], 40).round().astype(int))
    table = run(problem, (1.0, B0), times, ["b"]).to_frame()
    settings = noisy_settings(problem, sigma, HORIZONS[-1], B0)
    ghadimi_lan, _, plain, adagrad = settings
    sizes = {name: settings[name][0] for name in (ghadimi_lan, plain)} | {adagrad: 1 / table["b"]}
    table = table.assign(**sizes).melt(["t", "replicate"], [*sizes], "method", "step")
    steps.append(table.assign(**labels))

for name, tables in {"runs": runs, "wrong": wrong, "steps": steps}.items():
    pd.concat(tables).to_csv(getattr(snakemake.output, name), index=False)
