"""Draw the gradient after several numbers of updates against b0, above the step size by then."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
GRADIENT, STEP, B0 = r"$\|\nabla F(w_T)\|^2$", r"step size $\eta/b_T$", "b0/(eta*L)"
FLOOR = 1e-12  # for the squared gradient norm, which soon after is mere rounding

problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]
runs = pd.read_csv(snakemake.input.runs).rename(columns={B0: "x"})
runs["series"] = runs["method"] + runs["t"].map(", T = {:,}".format)
runs[GRADIENT], runs[STEP] = runs["gradient"].clip(lower=FLOOR), runs["step"]

# An unstable fixed step size overflows or wanders chaotically, and so has failed.
runs["stable"] = runs["problem"].map({problem.name: 2 / problem.curvature for problem in problems})
runs.loc[runs.eval("method == 'GD' and step >= stable"), [GRADIENT, STEP]] = np.inf
runs.loc[runs.eval("method == 'GD' and t < t.max()"), STEP] = np.nan  # one line will do
limits = runs[["problem", "x"]].assign(y=runs["stable"]).drop_duplicates()
numbers = pd.concat(
    [
        runs.melt(["problem", "series", "x"], [GRADIENT, STEP], "quantity", "y").dropna(),
        limits.assign(quantity=STEP, series="longest stable step", mark="guide"),
    ],
    ignore_index=True,
)

sgdcheck.set_style(snakemake.params.medium)
facets = {"row": "quantity", "col": "problem", "sharey": False}
grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
sgdcheck.lay_out(grid.set_xlabels(r"$b_0/(\eta L)$"))

times = pd.read_csv(snakemake.input.times)
times = times.pivot_table("updates", ["problem", B0], "method", sort=False).reset_index()
long_steps = times[times[B0] <= 1]
met = np.isfinite(long_steps[["GD, step η/b₀", "AdaGrad-Norm, η = 1"]]).sum()
usual = {1e-7, 0.01, 0.1, 1, 10}
sgdcheck.save_figure(
    grid,
    snakemake.output,
    title="A fixed step against AdaGrad-Norm",
    caption=(
        "The squared gradient norm after T updates with exact gradients and η = 1, and below it "
        "the step size by then. Both methods start from the step size η/b₀, which is 1/L at "
        "b₀/(ηL) = 1 and longer to the left. A cross marks a fixed step size that is unstable at "
        "the minimiser, which means above the dotted line. Notice that AdaGrad-Norm settles on "
        "much the same step size from every small b₀. Values below 10⁻¹² are drawn at 10⁻¹²."
    ),
    finding=(
        ("AdaGrad-Norm need not know L. " if met.iloc[0] < met.iloc[1] == len(long_steps) else "")
        + f"Of {len(long_steps)} runs whose first step size is 1/L or longer, AdaGrad-Norm "
        f"converges in {met.iloc[1]}, and gradient descent in {met.iloc[0]}."
    ),
    problems=problems,
    table=times[times[B0].isin(usual)] if usual <= set(times[B0]) else times,
    table_caption="Updates until the squared gradient norm stays below 10⁻⁶; inf for a failure.",
)
