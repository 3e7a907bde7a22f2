"""Draw the least squared gradient against T under its bounds, above the step sizes over time."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
GHADIMI_LAN, SGD, ADAGRAD = "Ghadimi-Lan", "SGD, step 1/L", "AdaGrad-Norm, η = 1"
TUNED = ["SGD, tuned step", "AdaGrad-Norm, tuned η and b₀"]
BOUNDS = {"Ghadimi-Lan's bound": "ghadimi-lan", "Theorem 3's bound": "adagrad-stochastic"}
LEAST = "smallest squared gradient\n" + r"$\min_{t<T}\|\nabla F(w_t)\|^2$"
STEP = r"step size $\eta_t$"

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
facets = {"row": "quantity", "col": "problem", "sharex": "row", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
T = horizons.max()
for row, label in zip(grid.axes, ["length of the run, $T$", f"update $t$ of {T:,}"], strict=True):
    for axes in row:
        axes.set_xlabel(label, visible=True)
sgdcheck.lay_out(grid)
grid.figure.set_figheight(1.15 * grid.figure.get_figheight())  # the bounds take up many decades

medians = least.pivot_table("y", ["problem", "T", "sigma"], "method", sort=False).drop(columns=SGD)
ratios = medians[ADAGRAD] / medians[GHADIMI_LAN]
last = ratios.xs(T, level="T")
point = "Ghadimi and Lan's step size is set from the noise level, and AdaGrad-Norm finds its own."
finding = "A method failed on this grid, so there is no ratio to give."
if np.isfinite(medians[[ADAGRAD, GHADIMI_LAN]]).all(axis=None):
    finding = (
        f"After {T:,} updates, AdaGrad's smallest squared gradient is {sgdcheck.span(last)} times"
    )
    if last.between(1, 2, inclusive="right").all():
        point = "In a long run, AdaGrad-Norm nearly matches a step size that knows the noise level."
        winner = "A step set from the noise level narrowly beats AdaGrad, which is told nothing."
        finding = f"{winner} {finding} as large"
        finding += ", but in a short run it can be far behind." if ratios.max() > 10 else "."
    else:
        finding += " that of a step size set from the known noise level."
    at_the_end = medians.xs(T, level="T")
    if at_the_end[TUNED].lt(at_the_end[GHADIMI_LAN], axis=0).all(axis=None):
        finding += " If you can afford to tune, either method beats that formula."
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
        f"{point} Above is the smallest squared gradient in the median of "
        f"{snakemake.params.replicates} runs, with a band from 10% to 90% and the bounds dashed. "
        "Below are the step sizes, of which only AdaGrad-Norm's falls."
    ),
    finding=finding,
    problems=problems,
    table=table,
    table_caption="The median run's smallest squared gradient norm.",
)
