"""Draw the README's figure: a plain panel for each comparison, from the numbers of its figures."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import to_rgb

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
COROLLARY, PROPOSITION = "constant, Corollary 1.1", "piecewise, Proposition 1.1"
BEST_CONSTANT, GD, ADAGRAD = "constant, tuned", "GD, step η/b₀", "AdaGrad-Norm, η = 1"
GHADIMI_LAN, SGD = "Ghadimi-Lan", "SGD, step 1/L"
# For each curve of each panel: its name in words, how far along the curve that stands, and the
# direction from there to the name.
NAMES = [
    {
        COROLLARY: ("the theory's\nconstant step", 0.2, (1, 1)),
        PROPOSITION: ("decreasing steps", 1, (-1, 0)),
        BEST_CONSTANT: ("best\nconstant\nstep", 0.45, (-1, -1)),
    },
    {
        GD: ("gradient descent", 1, (0, -1)),
        ADAGRAD: ("AdaGrad, which\nshortens its step", 0.9, (0, 1)),
    },
    {
        GHADIMI_LAN: ("step set from\nthe noise level", 0.7, (-1, -1)),
        SGD: ("step that ignores\nthe noise", 0.4, (1, 1)),
        ADAGRAD: ("AdaGrad", 0.62, (1, 1)),
    },
]
AXES = [
    ("updates", "squared error (1 at the start)"),
    ("initial step size, as a\nmultiple of the safe one", "updates to converge"),
    ("updates", "smallest squared gradient"),
]

halvings, cliff, noisy = (
    pd.read_csv(path).query("panel == @column and series in @names")[["series", "x", "y"]]
    for path, column, names in zip(
        snakemake.input.numbers, snakemake.params.columns, map(list, NAMES), strict=True
    )
)

# A title names a winner only where this grid's numbers do.
times, updates, least = (part.pivot_table("y", "x", "series") for part in (halvings, cliff, noisy))
titles = ["Constant or\ndecreasing steps", "A fixed step\nor AdaGrad", "Step sizes\nunder noise"]
if times[PROPOSITION].iloc[-1] < times[BEST_CONSTANT].iloc[-1]:
    titles[0] = "Decreasing steps win\nat high accuracy"
if updates[ADAGRAD].max() < updates[GD].iloc[0] == np.inf:
    titles[1] = "AdaGrad wins if the\nstep size is too long"
if 1 < least[ADAGRAD].iloc[-1] / least[GHADIMI_LAN].iloc[-1] <= 2:
    titles[2] = "Under noise, AdaGrad\nis a close second"

parts = [
    halvings.assign(x=halvings["y"], y=2.0 ** -halvings["x"]).query("x < inf"),
    cliff.assign(x=1 / cliff["x"]).query("x <= 1000"),
    noisy.query("y < inf"),
]
numbers = pd.concat(
    [part.assign(title=title) for title, part in zip(titles, parts, strict=True)], ignore_index=True
)

sgdcheck.set_style(snakemake.params.medium)
facets = {"col": "title", "col_order": titles, "sharex": False, "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
sgdcheck.lay_out(grid.set(xmargin=0.09, ymargin=0.12), legend=False, shade_failures=True)
grid.figure.set_figheight(1.3 * grid.figure.get_figheight())

for axes, title, (x_label, y_label), names in zip(grid.axes.flat, titles, AXES, NAMES, strict=True):
    axes.set_title(title, weight="bold")
    axes.set_xlabel(x_label)
    axes.set_ylabel(y_label, visible=True)
    for line in axes.lines:
        if len(points := line.get_xydata()):
            line.set_markevery([-1])
            name, share, (right, up) = names[line.get_label()]
            darker = np.minimum(to_rgb(line.get_color()), to_rgb(line.get_markerfacecolor()))
            axes.annotate(
                name,
                xy=points[round(share * (len(points) - 1))],
                xytext=(0.6 * right, 0.4 * up),
                textcoords="offset fontsize",
                ha={-1: "right", 0: "center", 1: "left"}[right],
                va={-1: "top", 0: "center", 1: "bottom"}[up],
                color=0.85 * darker,
                size="small",
            )
    for shading in axes.collections:
        if shading.get_label() == "GD fails":
            axes.annotate(
                "gradient\ndescent\nfails here", (0.5, 0.7), xycoords=shading, ha="center"
            )

problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="At a glance",
    caption=(
        "Which step size wins depends on the accuracy that you need and on what you know of the "
        "problem. Lower is better in every panel, and a curve stops early if its method fails. "
        "AdaGrad shortens its own step as it goes, and the best constant step is tuned anew for "
        "each error."
    ),
    problems=problems,
)
