"""Find the updates until SGD's exact expected error is eps0/2^K, as prescribed and when tuned."""

import sys
from functools import cache
from itertools import product
from math import ceil

import numpy as np
import pandas as pd

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
K, SPACING = np.array(snakemake.params.K), snakemake.params.tuning_spacing
TUNED_LEVELS = 36


def tuned_piecewise_times(problem, exact, targets):
    """Tune a schedule that halves its step eta after c/(mu eta) updates. The paper's has c = 1."""
    limit = np.inf  # no schedule is followed for longer than the best so far needs

    @cache
    def times(log2_first_step, log2_c):
        nonlocal limit
        steps = 2.0 ** (log2_first_step - np.arange(TUNED_LEVELS)) / problem.constants.L_F
        lengths = [ceil(2.0**log2_c / (problem.constants.mu * step)) for step in steps]
        found = exact.hitting_times(sgdcheck.Piecewise(steps, lengths), targets, limit)
        limit = min(limit, found[-1])
        return found

    # Whole halvings of a first step come in a row, since they share most of their computation.
    offsets, log2_cs = np.arange(0, 1, SPACING), np.arange(-4, 3.1, SPACING)
    grid = [(-offset - halvings, c) for offset, halvings, c in product(offsets, range(12), log2_cs)]

    def fewest_updates(k):
        best = sgdcheck.tune(lambda setting: times(*setting)[k], grid, (SPACING, SPACING))
        return times(*best)[k]

    return [fewest_updates(k) for k in range(len(targets))]


def hitting_times(problem):
    exact, targets = sgdcheck.ExactSGD(problem), problem.eps0 / 2.0**K
    schedule = sgdcheck.piecewise_schedule(problem, K[-1])
    prescribed = [exact.hitting_times(sgdcheck.constant_step(problem, e), e)[0] for e in targets]
    tuned = [exact.hitting_times(exact.best_step(e), e)[0] for e in targets]
    times = {
        "constant, Corollary 1.1": prescribed,
        "piecewise, Proposition 1.1": exact.hitting_times(schedule, targets),
        "constant, tuned": tuned,
        # A constant step size is a schedule of one level, so the tuned schedule is never slower.
        "piecewise, tuned": np.minimum(tuned, tuned_piecewise_times(problem, exact, targets)),
        "Corollary 1.1's budget": [sgdcheck.constant_budget(problem, e) for e in targets],
        "Proposition 1.1's budget": np.cumsum(schedule.lengths)[K - 1],
    }
    table = pd.DataFrame({"problem": problem.name, "K": K, **times})
    return table.melt(["problem", "K"], var_name="method", value_name="updates")


problems = map(sgdcheck.load_problem, snakemake.input.problems)
pd.concat(map(hitting_times, problems)).to_csv(snakemake.output[0], index=False)
