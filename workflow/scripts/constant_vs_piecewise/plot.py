"""Draw SGD's error under each step size and its bound, above the step sizes themselves."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
COROLLARY, PROPOSITION = "constant, Corollary 1.1", "piecewise, Proposition 1.1"
ERROR, STEP = r"$\mathbb{E}\|w_t-w^*\|^2/\epsilon_0$", r"step size $\eta_t$"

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
    for series, (x, y) in bounds.items():
        labels = {"problem": problem.name, "quantity": ERROR, "series": series, "mark": "bound"}
        parts.append(pd.DataFrame({**labels, "x": x, "y": y / problem.eps0}))
numbers = pd.concat(parts, ignore_index=True)

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "quantity", "col": "problem", "sharex": "col", "sharey": "row"}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
sgdcheck.lay_out(grid.set_xlabels("updates $t$"))

last = times.xs(K, level="K")
allowed = last["Corollary 1.1's budget"] / last["Proposition 1.1's budget"]
finding = (
    f"To cut the expected squared error {2**K:,}-fold, the paper allows its constant step size "
    f"{sgdcheck.span(allowed)} times as many updates as its piecewise-constant one."
)
if np.isfinite(needed := last[COROLLARY] / last[PROPOSITION]).all():
    finding += f" The runs need {sgdcheck.span(needed)} times as many."
table, usual = times.reset_index(), {1, 3, 6, 10, 12, 16}
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="Constant against piecewise-constant steps",
    caption=(
        "The exact expected squared distance to the minimiser, for least squares from w₀ = 0, over "
        f"its starting value ε₀. Both step sizes are those prescribed for ε₀/{2**K:,}, and each "
        "run lasts for its budget. The constant step size must be short from the first "
        "update, while the piecewise-constant one starts long and falls on a fixed timetable. "
        "Proposition 1.1's bound is for the end of each level, which a dot marks."
    ),
    finding=finding,
    problems=problems,
    table=table[table["K"].isin({*usual, K})] if usual <= set(table["K"]) else table,
    table_caption=(
        "Updates until the expected squared distance is ε₀/2ᴷ, and the budgets, to six digits."
    ),
)
