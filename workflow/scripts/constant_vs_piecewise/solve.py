"""Follow SGD's exact expected error under the two step sizes that the paper prescribes."""

import sys

import numpy as np
import pandas as pd

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
K = snakemake.params.K  # both aim at the squared error eps0/2^K

runs = []
for problem in map(sgdcheck.load_problem, snakemake.input.problems):
    exact, target = sgdcheck.ExactSGD(problem), problem.eps0 / 2**K
    step = sgdcheck.constant_step(problem, target)
    budget = sgdcheck.constant_budget(problem, target)
    schedules = {
        "constant, Corollary 1.1": sgdcheck.Piecewise((step,), (budget,)),
        "piecewise, Proposition 1.1": sgdcheck.piecewise_schedule(problem, K),
    }
    for method, schedule in schedules.items():
        # The times include both sides of each change of the step size.
        ends = np.cumsum(schedule.lengths)
        t = np.unique([*np.geomspace(1, ends[-1], 100).round().astype(int), *ends - 1, *ends])
        t = t[(t > 0) & (t <= exact.limit)]
        run = {"t": t, "error": exact.errors(schedule, t) / problem.eps0, "step": schedule(t)}
        runs.append(pd.DataFrame({"problem": problem.name, "method": method, **run}))
pd.concat(runs).to_csv(snakemake.output[0], index=False)
