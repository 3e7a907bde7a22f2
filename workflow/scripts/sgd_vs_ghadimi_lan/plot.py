"""Draw the least squared gradient against T under its bounds, above the step sizes over time."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
GHADIMI_LAN, SGD, ADAGRAD = "Ghadimi-Lan", "SGD, step 1/L", "AdaGrad-Norm, η = 1"
BOUNDS = {"Ghadimi-Lan's bound": "ghadimi-lan", "Theorem 3's bound": "adagrad-stochastic"}
LEAST, STEP = r"$\min_{t<T}\|\nabla F(w_t)\|^2$", r"step size $\eta_t$"

problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]
least = sgdcheck.quantiles(pd.read_csv(snakemake.input.runs), "least_gradient")
steps = sgdcheck.quantiles(pd.read_csv(snakemake.input.steps), "step")
horizons = least["T"].unique()

parts = [
    least.query("method in [@GHADIMI_LAN, @SGD, @ADAGRAD]").assign(quantity=LEAST, x=least["T"]),
    steps.assign(quantity=STEP, x=steps["t"]),
]
for problem in problems:
    known = problem.constants
    # Both theorems may fail with probability delta, so with delta = 1/2 they bound the median.
    symbols = {"L": known.L_F, "sigma": known.sigma, "gamma": known.gradient_bound, "delta": 1 / 2}
    symbols |= {"Delta": problem.Delta, "eta": 1, "b0": snakemake.params.b0, "T": horizons}
    for name, claim in BOUNDS.items():
        labels = {"problem": problem.name, "sigma": known.sigma, "quantity": LEAST, "method": name}
        bound = sgdcheck.bound_value(claim, **symbols)
        parts.append(pd.DataFrame({**labels, "mark": "bound", "x": horizons, "y": bound}))
numbers = pd.concat(parts, ignore_index=True).rename(columns={"method": "series"})
numbers["problem"] += numbers["sigma"].map(", σ = {:.4g}".format)

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "quantity", "col": "problem", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
sgdcheck.lay_out(grid.set_xlabels("updates"))

medians = least.pivot_table("y", ["problem", "T", "sigma"], "method", sort=False).drop(columns=SGD)
ratios, T = medians[ADAGRAD] / medians[GHADIMI_LAN], horizons.max()
finding = "A method failed on this grid, so there is no ratio to give."
if np.isfinite(medians[[ADAGRAD, GHADIMI_LAN]]).all(axis=None):
    finding = (
        f"AdaGrad-Norm knows neither the noise nor the smoothness. After {T:,} updates its least "
        f"squared gradient is {sgdcheck.span(ratios.xs(T, level='T'))} times that of Ghadimi and "
        f"Lan's step size, and at the worst horizon {sgdcheck.span(ratios.max())} times."
    )
table = medians.reset_index()
if table["problem"].nunique() == len(problems):
    table = table.drop(columns="sigma")
if set(horizons) >= {10, 100, 1000}:
    table = table[table["T"].isin([10, 100, 1000, 10_000, T])]
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="SGD and AdaGrad-Norm against Ghadimi and Lan's step",
    caption=(
        "Above: the least squared gradient norm in T updates, for the median of "
        f"{snakemake.params.replicates} runs, with a band from 10% to 90%. The bounds are for the "
        "median, with δ = 1/2. Ghadimi and Lan's step size knows L, σ and T, SGD's ignores the "
        f"noise, and AdaGrad-Norm has b₀ = {snakemake.params.b0:g}. A cross marks runs that are "
        f"chaotic or have run away. Below: the step sizes along the runs with T = {T:,}. Notice "
        "that AdaGrad-Norm's comes to fall like 1/√t without being told to."
    ),
    finding=finding,
    problems=problems,
    table=table,
    table_caption="The median run's least squared gradient norm.",
)
