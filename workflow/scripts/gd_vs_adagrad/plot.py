"""Draw the gradient after T updates against b0, above the step size by then."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
GD, ADAGRAD, B0 = "GD, step η/b₀", "AdaGrad-Norm, η = 1", "b0/(eta*L)"
BEST_GD, BEST_ADAGRAD = "GD, tuned step", "AdaGrad-Norm, tuned η and b₀"
FLOOR = 1e-12  # for the squared gradient norm, which soon after is mere rounding

problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]
runs = pd.read_csv(snakemake.input.runs).rename(columns={B0: "x"})
T = min(100, runs["t"].max())
GRADIENT, STEP = f"squared gradient\nafter {T} updates", f"step size\nafter {T} updates"
runs = runs[runs["t"] == T].assign(series=runs["method"].map({"GD": GD, "AdaGrad-Norm": ADAGRAD}))
runs[GRADIENT], runs[STEP] = runs["gradient"].clip(lower=FLOOR), runs["step"]

# An unstable fixed step size overflows or wanders chaotically, and so has failed.
runs["stable"] = runs["problem"].map({problem.name: 2 / problem.curvature for problem in problems})
runs.loc[runs.eval("method == 'GD' and step >= stable"), [GRADIENT, STEP]] = np.inf
limits = runs[["problem", "x"]].assign(y=runs["stable"]).drop_duplicates()
numbers = pd.concat(
    [
        runs.melt(["problem", "series", "x"], [GRADIENT, STEP], "quantity", "y"),
        limits.assign(quantity=STEP, series="longest stable step", mark="guide"),
    ],
    ignore_index=True,
)

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "quantity", "col": "problem", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
sgdcheck.lay_out(grid.set_xlabels("$b_0/(\\eta L)$\n← longer initial step"), shade_failures=True)

times = pd.read_csv(snakemake.input.times)
times = times.pivot_table("updates", ["problem", B0], "method", sort=False).reset_index()
worst = times[times[B0] <= 1].groupby("problem").max()
point = "Both methods start from the step size η/b₀, but only AdaGrad-Norm can shorten it."
finding = "Too few runs met the target in time to compare the methods."
if np.isfinite(worst[[ADAGRAD, BEST_GD]]).all(axis=None):
    speedup = sgdcheck.span((worst[ADAGRAD] / worst[BEST_GD]).max())
    finding = f"The best fixed step is up to {speedup} times as fast as untuned AdaGrad"
    catches_up = (worst[BEST_ADAGRAD] <= worst[BEST_GD]).all()
    finding += ", but tuning AdaGrad closes that gap." if catches_up else "."
    if np.isinf(worst[GD]).all() and np.isfinite(times[ADAGRAD]).all():
        point = "Gradient descent fails if its step size is too long, and AdaGrad-Norm does not."
        finding = (
            "AdaGrad wins if you do not know a safe step size. Gradient descent fails once its "
            f"step is too long, while AdaGrad converged from every initial step tried. {finding}"
        )
usual = {1e-7, 0.01, 0.1, 1, 10}
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="A fixed step against AdaGrad-Norm",
    caption=(
        f"{point} Above is the squared gradient norm after {T} updates from the initial step size "
        "η/b₀, cut off at 10⁻¹². Below is the step size by then, and the shading marks where a "
        "fixed one is unstable."
    ),
    finding=finding,
    problems=problems,
    table=times[times[B0].isin(usual)] if usual <= set(times[B0]) else times,
    table_caption="Updates until the squared gradient norm stays below 10⁻⁶; inf for a failure.",
)
