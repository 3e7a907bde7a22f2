"""Draw the hitting times of gradient descent and AdaGrad-Norm against b0, and at their best."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
GD, ADAGRAD = "GD, step η/b₀", "AdaGrad-Norm, η = 1"
LEMMA, BEST_GD, BEST_ADAGRAD = "GD, step 1/L", "GD, tuned step", "AdaGrad-Norm, tuned η and b₀"

problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]
times = pd.read_csv(snakemake.input.times)
times = times.rename(columns={"method": "series", "b0/(eta*L)": "x", "updates": "y"})
worst = times.query("x <= 1").pivot_table("y", "problem", "series", "max", sort=False)
worst = worst.replace(np.inf, np.nan)
table = pd.read_csv(snakemake.input.best, index_col="problem")

# A tuned method is one point, at the b0/(eta L) that it chose.
L = pd.Series({problem.name: problem.constants.L_F for problem in problems})
eta = table["AdaGrad's best η"]
chosen = {BEST_GD: 1 / (table["GD's best step"] * L), BEST_ADAGRAD: table["and b₀"] / (eta * L)}
points = [
    table.assign(series=name, mark="points", x=x, y=worst[name]).reset_index()
    for name, x in chosen.items()
]
numbers = pd.concat([times.query("series in [@GD, @ADAGRAD]"), *points], ignore_index=True)

sgdcheck.set_style(snakemake.params.medium)
facets = {"col": "problem", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
grid.set_axis_labels("$b_0/(\\eta L)$\n← longer initial step", "updates needed")
sgdcheck.lay_out(grid, shade_failures=True)

table.insert(1, "AdaGrad with η = 1 over GD with 1/L, at worst", worst[ADAGRAD] / worst[LEMMA])
speedup = worst[BEST_GD] / worst[BEST_ADAGRAD]
point = "Each method is fastest at one setting, which it takes tuning to find."
finding = "Too few runs met the target in time to compare the methods."
if (speedup >= 1).all():
    point = "AdaGrad-Norm is at least as fast as the best fixed step size, once it is tuned too."
if speedup.notna().all():
    finding = (
        f"When both are tuned, AdaGrad-Norm is {sgdcheck.span(speedup)} times as fast as gradient "
        "descent."
    )
if speedup.max() > 2:
    ends = table[["its lead ends below η", "and above η"]].div(eta, axis=0).loc[speedup.idxmax()]
    factor = sgdcheck.span(np.maximum(ends, 1 / ends).max())
    finding += f" Its largest lead is fragile, and is lost if η is off by a factor of {factor}."
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="AdaGrad-Norm against the best fixed step size",
    caption=(
        f"{point} The curves count the updates until the squared gradient norm stays below 10⁻⁶, "
        "and a hollow mark is a method at its best setting. Shading means no convergence within "
        f"{snakemake.params.most_updates:,} updates."
    ),
    finding=finding,
    problems=problems,
    table=table.reset_index(),
    table_caption=(
        "What each untuned method risks, and the best settings found. With its best b₀, "
        "AdaGrad-Norm is ahead of the best fixed step size only between the last two columns."
    ),
)
