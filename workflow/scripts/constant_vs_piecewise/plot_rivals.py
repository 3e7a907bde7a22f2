"""Draw the hitting times of the prescribed step sizes beside those of the tuned ones."""

import sys

import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
COROLLARY, PROPOSITION = "constant, Corollary 1.1", "piecewise, Proposition 1.1"
BEST_CONSTANT, BEST_PIECEWISE = "constant, tuned", "piecewise, tuned"
BUDGETS = {COROLLARY: "Corollary 1.1's budget", PROPOSITION: "Proposition 1.1's budget"}

times = pd.read_csv(snakemake.input.times)
times = times.pivot_table("updates", ["problem", "K"], "method", sort=False)
runs = times.drop(columns=BUDGETS.values())
ratios = runs.div(times[BEST_CONSTANT], axis=0)
rows = {"updates needed": runs.stack(), "ratio to the\ntuned constant": ratios.stack()}
numbers = pd.concat(rows).rename_axis(["quantity", "problem", "x", "series"]).reset_index(name="y")

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "quantity", "col": "problem", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(yscale="log")
sgdcheck.lay_out(grid.set_xlabels("halvings of the error, $K$"))

K = times.index.unique("K").max()
last, speedup = times.xs(K, level="K"), (1 / ratios[PROPOSITION]).unstack(sort=False)
summary = pd.DataFrame(
    {
        "the schedule beats the tuned constant from K": speedup.apply(
            lambda row: row.index[row[::-1].cummin()[::-1] > 1].min(), axis=1
        ),
        "its time over the tuned constant's, at worst": 1 / speedup.min(axis=1),
        f"its speed-up at K = {K}": speedup[K],
        "the tuned schedule's speed-up": last[BEST_CONSTANT] / last[BEST_PIECEWISE],
        "Corollary 1.1's budget over its time": last[BUDGETS[COROLLARY]] / last[COROLLARY],
        "Proposition 1.1's budget over its time": last[BUDGETS[PROPOSITION]] / last[PROPOSITION],
    }
)
point = "Tuning decides how fast a constant or a piecewise-constant step size is."
finding = "Too few runs met the target in time to compare the methods."
if (speedup[K] > 1).all() and (speedup.iloc[:, 0] < 1).all():
    point = "The paper's schedule overtakes the best constant step size only at high accuracy."
    slowest = sgdcheck.span(1 / speedup.min(axis=None))
    finding = (
        "The paper's schedule is a poor choice for a rough target, where it can be "
        f"{slowest} times as slow as the best constant step size."
    )
elif speedup.notna().any(axis=None):
    finding = (
        f"The paper's schedule needs {sgdcheck.span(1 / speedup)} times the updates of the best "
        "constant step size."
    )
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="The schedule against the best constant step size",
    caption=(
        f"{point} Above are the updates that SGD needs to halve its expected squared error K "
        "times. Below they are divided by those of the tuned constant step size, so a method "
        "under 1 beats every constant step size."
    ),
    finding=finding,
    problems=[sgdcheck.load_problem(path) for path in snakemake.input.problems],
    table=summary.reset_index(),
    table_caption=(
        f"Proposition 1.1's schedule against the tuned constant step size. The last four columns "
        f"are at K = {K}, and a blank means that the grid has no such K."
    ),
)
