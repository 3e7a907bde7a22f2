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
ratios = times.drop(columns=BUDGETS.values()).div(times[BEST_CONSTANT], axis=0)
numbers = pd.concat({"hitting time": times.stack(), "ratio to the\ntuned constant": ratios.stack()})
numbers = numbers.rename_axis(["quantity", "problem", "x", "series"]).reset_index(name="y")
numbers["mark"] = numbers["series"].map(dict.fromkeys(BUDGETS.values(), "bound"))

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "quantity", "col": "problem", "sharey": "row"}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(yscale="log")
sgdcheck.lay_out(grid.set_xlabels("halvings $K$"))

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
finding = "Decreasing step sizes pay off at high accuracy. " if (speedup[K] > 1).all() else ""
if speedup[K].notna().any():
    finding += (
        f"At ε₀/{2**K:,}, Proposition 1.1's schedule is {sgdcheck.span(speedup[K])} times as fast "
        "as the best constant step size."
    )
if (slowest := 1 / speedup.drop(columns=K).min().min()) > 1:
    finding += f" For a rougher target it can be {sgdcheck.span(slowest)} times as slow."
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="The schedule against the best constant step size",
    caption=(
        "Updates until the exact expected squared distance is ε₀/2ᴷ. Dashed lines are the budgets "
        "that the paper guarantees. The lower row divides by the best constant step size's time: "
        "notice where the Proposition's schedule falls below 1."
    ),
    finding=finding,
    problems=[sgdcheck.load_problem(path) for path in snakemake.input.problems],
    table=summary.reset_index(),
    table_caption=(
        f"Proposition 1.1's schedule against the tuned constant step size. The last four columns "
        f"are at K = {K}, and a blank means that the grid has no such K."
    ),
)
