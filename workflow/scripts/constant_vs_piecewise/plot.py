"""Draw SGD's error under each step size and its bound, above the step sizes themselves."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
COROLLARY, PROPOSITION = "constant, Corollary 1.1", "piecewise, Proposition 1.1"
BEST_CONSTANT = "constant, tuned"
ERROR, STEP = "squared error\n" + r"$\mathbb{E}\|w_t-w^*\|^2/\epsilon_0$", r"step size $\eta_t$"

problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]
runs = pd.read_csv(snakemake.input.runs)
times = pd.read_csv(snakemake.input.times)
times = times.pivot_table("updates", ["problem", "K"], "method", sort=False)
K = times.index.unique("K").max()

curves = runs.rename(columns={"method": "series", "t": "x", "error": ERROR, "step": STEP})
parts = [curves.melt(["problem", "series", "x"], [ERROR, STEP], "quantity", "y")]
for problem in problems:
    run, known = runs.query("problem == @problem.name and method == @COROLLARY"), problem.constants
    symbols = {"L": known.L_max, "mu": known.mu, "sigma2": known.sigma2, "eps0": problem.eps0}
    theorem = sgdcheck.bound_value("sgd-constant-step", t=run["t"], eta=run["step"], **symbols)
    proposition = sgdcheck.bound_value("sgd-piecewise", K=np.arange(1, K + 1), **symbols)
    ends = np.cumsum(sgdcheck.piecewise_schedule(problem, K).lengths)
    bounds = {
        "Theorem 1's bound": (run["t"], theorem),
        "Proposition 1.1's bound": (ends, proposition),
    }
    labels = {"problem": problem.name, "quantity": ERROR}
    for series, (x, y) in bounds.items():
        bound = {"series": series, "mark": "bound", "x": x, "y": y / problem.eps0}
        parts.append(pd.DataFrame(labels | bound))
    target = {"series": "target", "mark": "guide", "x": [1, run["t"].max()], "y": 2.0**-K}
    parts.append(pd.DataFrame(labels | target))
numbers = pd.concat(parts, ignore_index=True)

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "quantity", "col": "problem", "sharex": "col", "sharey": "row"}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
grid.axes[0, 0].set_ylim(2.0**-K / 10, 3)
sgdcheck.lay_out(grid.set_xlabels("updates $t$"))

speedups = (times[BEST_CONSTANT] / times[PROPOSITION]).unstack(sort=False)
wins = (speedups[K] > 1).all()
finding = "Too few runs met the target in time to compare the methods."
if (speedups[K] > 0).any():
    finding = (
        f"To cut the squared error {2**K:,}-fold, {'they' if wins else 'decreasing steps'} are "
        f"{sgdcheck.span(speedups[K])} times as fast as the best constant step."
    )
if wins:
    finding = f"Decreasing steps win at high accuracy. {finding}"
    if (speedups.iloc[:, 0] < 1).all():
        finding += " For a rough answer, a well-tuned constant step beats the paper's schedule."
table, usual = times.reset_index(), {1, 3, 6, 10, 12, 16}
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="Constant against piecewise-constant steps",
    caption=(
        "A constant step size must be short from the start, while the piecewise-constant one "
        f"starts long and falls{', and so meets the target first' if wins else ''}. Above is SGD's "
        "expected squared error over its starting value, with each bound dashed in its method's "
        "colour. Below are the step sizes, all chosen for the dotted target."
    ),
    finding=finding,
    problems=problems,
    table=table[table["K"].isin({*usual, K})] if usual <= set(table["K"]) else table,
    table_caption="Updates until the expected squared error is ε₀/2ᴷ, and the paper's budgets.",
)
