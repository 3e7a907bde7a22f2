"""Find the hitting times of gradient descent and AdaGrad-Norm, from each b0 and at their best."""

import sys
from itertools import product

import numpy as np
import pandas as pd

import sgdcheck
from sgdcheck import method_of

sys.stderr = open(snakemake.log[0], "w")
TARGET = 1e-6  # for the squared gradient norm
STAY = 200  # a long step can pass the target by luck, so a run must stay there for so many updates
RATIOS, MOST_UPDATES = snakemake.params.b0, snakemake.params.most_updates


def hitting_time(problem, setting, limit=MOST_UPDATES, check=False):
    """Return the update from which the target holds, or infinity: the one rule of success."""
    tried, record = method_of(setting, sgdcheck.FullBatch()), ["steps", "least-gradient", "excess"]
    end = sgdcheck.run(problem, tried, [limit], record=record, stop_at=TARGET, check=check)
    first, least_gradient, excess = (end[name].item() for name in record)
    # A run that was flung far out, where a nonconvex function is flat again, does not count.
    if least_gradient > TARGET or excess >= problem.Delta:
        return np.inf
    later = sgdcheck.run(
        problem, tried, int(first) + np.arange(2 * STAY + 1), record=["gradient", "b"]
    )
    delay = np.flatnonzero(later["gradient"] > TARGET).max(initial=-1) + 1
    last_step = setting[0] / later["b"][-1, 0] if len(setting) == 2 else setting[0]
    is_stable = last_step < 2 / problem.curvature
    return first + delay if is_stable and delay <= STAY and first + delay < limit else np.inf


def fastest(problem, setting_at, grid, spacing):
    """Return the point for which `setting_at(*point)` needs the fewest updates."""
    limit = MOST_UPDATES  # no candidate runs for longer than the best so far

    def cost(point):
        nonlocal limit
        updates = hitting_time(problem, setting_at(*point), limit)
        limit = int(min(limit, updates))
        return updates

    return sgdcheck.tune(cost, grid, spacing, halvings=7)


def tuned(problem):
    """Return the best fixed step size, and AdaGrad-Norm's best eta and b0."""
    L, first_gradient = problem.constants.L_F, np.sqrt(problem.start_gradient)

    def adaptive(log2_step, log2_b0):
        b0 = 2.0**log2_b0 * first_gradient
        return 2.0**log2_step / L * np.hypot(b0, first_gradient), b0

    # First step sizes are in units of 1/L, and b0 in those of the first gradient's norm. The
    # fixed step size has one parameter, and so gets as many trials on a finer grid.
    log2_b0s, spacing = (-20, -2, 0, 2, 4, 6, 20), 1 / 8
    log2_steps, finer = np.arange(-1, 11, spacing), np.arange(-1, 11, spacing / len(log2_b0s))
    (best,) = fastest(problem, lambda x: [2.0**x / L], product([*log2_steps, *finer]), [spacing])
    grid = product([best, *log2_steps], log2_b0s)
    return 2.0**best / L, *adaptive(*fastest(problem, adaptive, grid, [spacing, 1]))


def end_of_lead(problem, eta, b0, factor, updates_of_gd):
    """Change eta by the factor until AdaGrad-Norm is no longer ahead of the fixed step size."""
    limit = int(min(updates_of_gd, MOST_UPDATES))
    while hitting_time(problem, (eta, b0), limit) < limit:
        eta *= factor
    return eta


def cliff(problem, times_of_gd):
    """Return the b0/(eta L) below which gradient descent fails, by bisection between the grid's."""
    edges = np.flatnonzero(np.isinf(times_of_gd[:-1]) & np.isfinite(times_of_gd[1:]))
    if not len(edges):
        return np.nan
    fails, works = RATIOS[edges[-1] : edges[-1] + 2]
    while works > 1.005 * fails:
        middle = np.sqrt(fails * works)
        is_met = np.isfinite(hitting_time(problem, [1 / (middle * problem.constants.L_F)]))
        fails, works = (fails, middle) if is_met else (middle, works)
    return fails


times, best = [], []
for problem in map(sgdcheck.load_problem, snakemake.input.problems):
    L, first_loss = problem.constants.L_F, problem.Delta + problem.constants.F_star
    sweeps = {
        "GD, step η/b₀": [[1 / (ratio * L)] for ratio in RATIOS],
        "AdaGrad-Norm, η = 1": [[1.0, ratio * L] for ratio in RATIOS],
        "AdaGrad-Norm, η = F(w₀)": [[first_loss, ratio * first_loss * L] for ratio in RATIOS],
    }
    table = pd.DataFrame({"problem": problem.name, "b0/(eta*L)": RATIOS})
    for name, settings in sweeps.items():
        table[name] = [hitting_time(problem, setting, check=True) for setting in settings]
    step, eta, b0 = tuned(problem)
    table["GD, tuned step"] = updates_of_gd = hitting_time(problem, [step])
    table["AdaGrad-Norm, tuned η and b₀"] = hitting_time(problem, [eta, b0])
    table["GD, step 1/L"] = table["GD, step η/b₀"].where(table["b0/(eta*L)"] == 1)
    times.append(table.melt(["problem", "b0/(eta*L)"], var_name="method", value_name="updates"))
    best.append(
        {
            "problem": problem.name,
            "GD fails below b₀/(ηL)": cliff(problem, table["GD, step η/b₀"].to_numpy()),
            "GD's best step": step,
            "AdaGrad's best η": eta,
            "and b₀": b0,
            "its lead ends below η": end_of_lead(problem, eta, b0, 1 / 1.05, updates_of_gd),
            "and above η": end_of_lead(problem, eta, b0, 1.05, updates_of_gd),
        }
    )
pd.concat(times).dropna().to_csv(snakemake.output.times, index=False)
pd.DataFrame(best).to_csv(snakemake.output.best, index=False)
