"""Draw the hitting times of gradient descent and AdaGrad-Norm against b0, and at their best."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
LEMMA, BEST_GD, BEST_ADAGRAD = "GD, step 1/L", "GD, tuned step", "AdaGrad-Norm, tuned η and b₀"

numbers = pd.read_csv(snakemake.input.times)
numbers = numbers.rename(columns={"method": "series", "b0/(eta*L)": "x", "updates": "y"})
numbers["mark"] = numbers["series"].map({LEMMA: "points", BEST_GD: "guide", BEST_ADAGRAD: "guide"})

sgdcheck.set_style(snakemake.params.medium)
facets = {"col": "problem", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
sgdcheck.lay_out(grid.set_axis_labels(r"$b_0/(\eta L)$", "hitting time"))

worst = numbers.query("x <= 1").pivot_table("y", "problem", "series", "max", sort=False)
worst = worst.replace(np.inf, np.nan)
untuned, tuned = worst["AdaGrad-Norm, η = 1"] / worst[LEMMA], worst[BEST_ADAGRAD] / worst[BEST_GD]
table = pd.read_csv(snakemake.input.best, index_col="problem")
table.insert(1, "AdaGrad with η = 1 over GD with 1/L, at worst", untuned)
findings = []
if untuned.notna().all():
    findings.append(
        f"Untuned, AdaGrad-Norm needs at worst {sgdcheck.span(untuned)} times the updates of the "
        "step size 1/L."
    )
if tuned.notna().all():
    findings.append(f"Tuned, it needs {sgdcheck.span(tuned)} times those of the best fixed one.")
if tuned.min() < 1 / 2:
    ends = table.loc[tuned.idxmin(), ["its lead ends below η", "and above η"]]
    findings.append(f"Its lead on {tuned.idxmin()} lasts only for η from {sgdcheck.span(ends)}.")
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="AdaGrad-Norm against the best fixed step size",
    caption=(
        "Updates with exact gradients until the squared gradient norm is 10⁻⁶ and stays there. A "
        f"cross means no convergence within {snakemake.params.most_updates:,} updates. The tuned "
        "methods choose their own parameters, and so are dotted levels that do not depend on b₀."
    ),
    finding=" ".join(findings) or "Too few runs met the target in time to compare the methods.",
    problems=[sgdcheck.load_problem(path) for path in snakemake.input.problems],
    table=table.reset_index(),
    table_caption=(
        "What each untuned method risks, and the best settings found. With its best b₀, "
        "AdaGrad-Norm is ahead of the best fixed step size only between the last two columns."
    ),
)
