"""Follow SGD's exact expected error under the paper's two step sizes and the best constant."""

import sys

import pandas as pd

import sgdcheck
from sgdcheck import errors_along, prescribed_schedules

sys.stderr = open(snakemake.log[0], "w")
K = snakemake.params.K  # all aim at the squared error eps0/2^K

runs = []
for problem in map(sgdcheck.load_problem, snakemake.input.problems):
    schedules, target = prescribed_schedules(problem, 0.5**K), problem.eps0 / 2**K
    best_step = sgdcheck.ExactSGD(problem).best_step(target)
    budget = sgdcheck.constant_budget(problem, target)
    schedules["constant, tuned"] = sgdcheck.Piecewise((best_step,), (budget,))
    runs.append(errors_along(problem, schedules))
pd.concat(runs).to_csv(snakemake.output[0], index=False)
