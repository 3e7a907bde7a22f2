"""Run gradient descent and AdaGrad-Norm with exact gradients, both from the step size 1/b0."""

import sys

import numpy as np
import pandas as pd

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
TIMES = np.unique(np.minimum([10, 100, 1000], snakemake.params.most_updates))

runs = []
for problem in map(sgdcheck.load_problem, snakemake.input.problems):
    for ratio in snakemake.params.b0:
        b0, labels = ratio * problem.constants.L_F, {"problem": problem.name, "b0/(eta*L)": ratio}
        gd = sgdcheck.sgd(1 / b0, sgdcheck.FullBatch())
        run = sgdcheck.run(problem, gd, TIMES, record=["gradient"]).to_frame()
        runs.append(run.assign(**labels, method="GD", step=1 / b0))

        adagrad = sgdcheck.adagrad_norm(1.0, b0, sgdcheck.FullBatch())
        run = sgdcheck.run(problem, adagrad, TIMES, record=["gradient", "b"]).to_frame()
        runs.append(run.assign(**labels, method="AdaGrad-Norm", step=1 / run["b"]))
columns = ["problem", "method", "b0/(eta*L)", "t", "gradient", "step"]
pd.concat(runs).to_csv(snakemake.output[0], columns=columns, index=False)
