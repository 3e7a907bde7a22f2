"""Tune SGD's step size, and AdaGrad-Norm's eta and b0, for each T and on draws of their own."""

import sys
from functools import cache, partial

import numpy as np
import pandas as pd

import sgdcheck
from sgdcheck import method_of

sys.stderr = open(snakemake.log[0], "w")
HORIZONS, SEED = snakemake.params.T, snakemake.params.seed


def tuned(problem):
    """Yield the settings whose median run has the least gradient. The search is in powers of 10."""
    L, sigma = problem.constants.L_F, problem.constants.sigma
    # Short runs are noisier and cheaper, so a trial has more of them.
    counts = {T: int(np.clip(16_000 // T, 8, 64)) for T in HORIZONS}

    @cache
    def medians(powers, count):
        """One trial serves all horizons that have this number of runs."""
        times = [T for T in HORIZONS if counts[T] == count]
        method = method_of([10.0**power for power in powers])
        draws = {"seed": (SEED, problem.name.removesuffix(" Cauchy")), "stream": "tuning"}
        record = ["least-gradient", "excess"]
        runs = sgdcheck.run(problem, method, times, record=record, replicates=count, **draws)
        least, excess = (np.median(runs[name], axis=1) for name in record)
        has_run_away = excess > snakemake.params.runaway * problem.Delta
        return dict(zip(times, np.where(has_run_away, np.inf, least), strict=True))

    def cost(T, powers):
        return medians(powers, counts[T])[T]

    shortest = np.floor(np.log10(sgdcheck.ghadimi_lan_step(L, sigma, HORIZONS[-1])))
    steps = [(power,) for power in np.arange(shortest, np.log10(1 / L) + 0.5, 0.5)]
    etas = [(power, 0.0) for power in np.arange(-2, 1.1, 0.5)]
    for T in HORIZONS:
        (step,) = sgdcheck.tune(partial(cost, T), steps, [0.25])
        # With a large b0, AdaGrad-Norm imitates the tuned step size.
        imitations = [(step + b0, b0) for b0 in (1.0, 2.0, 3.0)]
        eta, b0 = sgdcheck.tune(partial(cost, T), etas + imitations, [0.25, 1])
        yield {"T": T, "step": 10.0**step, "eta": 10.0**eta, "b0": 10.0**b0}


rows = [
    {"problem": problem.name, "sigma": problem.constants.sigma, **row}
    for problem in map(sgdcheck.load_problem, snakemake.input.problems)
    for row in tuned(problem)
]
pd.DataFrame(rows).to_csv(snakemake.output[0], index=False)
