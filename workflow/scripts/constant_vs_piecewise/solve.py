"""Follow SGD's exact expected error under the paper's two step sizes and the best constant."""

import sys

import numpy as np
import pandas as pd

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
K = snakemake.params.K  # all aim at the squared error eps0/2^K

runs = []
for problem in map(sgdcheck.load_problem, snakemake.input.problems):
    exact, target = sgdcheck.ExactSGD(problem), problem.eps0 / 2**K
    step = sgdcheck.constant_step(problem, target)
    budget = sgdcheck.constant_budget(problem, target)
    schedules = {
        "constant, Corollary 1.1": sgdcheck.Piecewise((step,), (budget,)),
        "piecewise, Proposition 1.1": sgdcheck.piecewise_schedule(problem, K),
        "constant, tuned": sgdcheck.Piecewise((exact.best_step(target),), (budget,)),
    }
    for method, schedule in schedules.items():
        # The times include both sides of each change of the step size.
        ends = np.cumsum(schedule.lengths)
        t = np.unique([*np.geomspace(1, ends[-1], 100).round().astype(int), *ends - 1, *ends])
        t = t[(t > 0) & (t <= exact.limit)]
        run = {"t": t, "error": exact.errors(schedule, t) / problem.eps0, "step": schedule(t)}
        runs.append(pd.DataFrame({"problem": problem.name, "method": method, **run}))
pd.concat(runs).to_csv(snakemake.output[0], index=False)
