"""Draw one column from the opening figure of each comparison, side by side."""

import sys

import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
# By title: the labels of the x axis and of the upper panel.
LABELS = {
    "Constant or piecewise": ("updates $t$", r"$\mathbb{E}\|w_t-w^*\|^2/\epsilon_0$"),
    "Fixed step or AdaGrad": (r"$b_0/(\eta L)$", r"$\|\nabla F(w_T)\|^2$"),
    "Ghadimi-Lan or AdaGrad": ("updates", r"$\min_{t<T}\|\nabla F(w_t)\|^2$"),
}

parts = []
for title, path, column in zip(
    LABELS, snakemake.input.numbers, snakemake.params.columns, strict=True
):
    drawn = pd.read_csv(path)
    drawn["row"], columns = divmod(drawn.pop("panel"), snakemake.params.widths[len(parts)])
    parts.append(drawn[columns == column].assign(comparison=title))
numbers = pd.concat(parts, ignore_index=True)

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "row", "col": "comparison", "sharex": "col", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
sgdcheck.lay_out(grid, legend=False)
for (upper, lower), (x_label, y_label) in zip(grid.axes.T, LABELS.values(), strict=True):
    upper.set_ylabel(y_label, visible=True)
    lower.set_ylabel("step size", visible=True)
    lower.set_xlabel(x_label)
    lines = {line.get_label(): line for line in [*upper.lines, *lower.lines]}
    named = [line for label, line in lines.items() if label in grid.hue_names]
    lower.legend(handles=named, loc="upper center", bbox_to_anchor=(0.4, -0.45))
grid.figure.set_figheight(1.35 * grid.figure.get_figheight())  # for the legends

left, middle, right = problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="At a glance",
    caption=(
        "Each comparison above its step sizes. Lower is better, a dashed line is a theorem's "
        f"bound, and a cross marks a run that failed. Left, on {left.name}: SGD's expected squared "
        f"error with a constant and a piecewise-constant step size. Middle, on {middle.name}: the "
        "squared gradient norm after T updates from the first step size η/b₀. Right, on "
        f"{right.name}: the median run's least squared gradient norm under noise."
    ),
    problems=problems,
)
