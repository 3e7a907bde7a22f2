"""Run gradient descent and AdaGrad-Norm with exact gradients, both from the step size 1/b0."""

import sys

import numpy as np
import pandas as pd

import sgdcheck
from sgdcheck import b0_sweep

sys.stderr = open(snakemake.log[0], "w")
TIMES = np.unique(np.minimum([10, 100, 1000], snakemake.params.most_updates))

problems = map(sgdcheck.load_problem, snakemake.input.problems)
runs = [b0_sweep(problem, snakemake.params.b0, TIMES, "gradient") for problem in problems]
pd.concat(runs).to_csv(snakemake.output[0], index=False)
