"""Draw Ghadimi and Lan's step size against tuned rivals, and what a wrong constant costs."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
GHADIMI_LAN, LEAST = "Ghadimi-Lan", "smallest squared gradient"
WRONG_SIGMA, WRONG_ETA = "Ghadimi-Lan, σ × factor", "AdaGrad-Norm, η = factor"
BEST_SGD, BEST_ADAGRAD = "SGD, tuned step", "AdaGrad-Norm, tuned η and b₀"
MEDIAN = f"the median of {snakemake.params.replicates} runs"

sgdcheck.set_style(snakemake.params.medium)
problems = [sgdcheck.load_problem(path) for path in snakemake.input.problems]


def summarised(path):
    table = sgdcheck.quantiles(pd.read_csv(path), "least_gradient")
    return table.assign(problem=table["problem"] + table.pop("sigma").map(", σ = {:.4g}".format))


def drawn(table, x, *labels):
    numbers = table.rename(columns={"method": "series", x: "x"})
    facets = {"col": "problem", "sharey": False}
    grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers), **facets)
    grid.map(sns.lineplot, "x", "y", estimator=None).set(xscale="log", yscale="log")
    sgdcheck.lay_out(grid.set_axis_labels(*labels))
    return grid


ratios = summarised(snakemake.input.runs).query("method != 'SGD, step 1/L'")
printed = ratios["y"].where(ratios["method"] == GHADIMI_LAN)
printed = printed.groupby([ratios["problem"], ratios["T"]]).transform("max")
ratios[["y", "low", "high"]] = ratios[["y", "low", "high"]].div(printed, axis=0)
T = ratios["T"].max()
last = ratios[ratios["T"] == T].drop(columns="T")
gains = 1 / last.pivot_table("y", "problem", "method")
point = "Ghadimi and Lan's formula is set beside step sizes that were tuned for each run."
finding = "Ghadimi and Lan's step size failed on this grid, so there is no ratio to give."
if np.isfinite(printed).all():
    finding = (
        f"After {T:,} updates, the smallest squared gradient with Ghadimi and Lan's step size is "
        f"{sgdcheck.span(gains[BEST_SGD])} times that with the best constant one."
    )
    if (gains[[BEST_SGD, BEST_ADAGRAD]] > 1.1).all(axis=None):  # medians are noisy
        point = "In a long run, tuned SGD and tuned AdaGrad-Norm beat Ghadimi and Lan's formula."
        finding = f"Tuning beats the formula in a long run. {finding}"
shown = ratios.query("method != 'Ghadimi-Lan, knowing Δ'").drop(columns=["low", "high"])
sgdcheck.save_figure(
    drawn(shown, "T", "length of the run, $T$", f"{LEAST},\nover Ghadimi-Lan's"),
    snakemake.output.tuned,
    title="Ghadimi and Lan's step size against tuned rivals",
    caption=(
        f"{point} Each curve is the smallest squared gradient norm in {MEDIAN}, divided by that "
        "with their step size, so a method under 1 is ahead. The rivals are tuned anew for each T."
    ),
    finding=finding,
    problems=problems,
    table=last[["problem", "method", "y", "low", "high"]].rename(
        columns={"y": "median", "low": "10%", "high": "90%"}
    ),
    table_caption=(
        f"The runs' smallest squared gradient norm at T = {T:,}, over Ghadimi and Lan's median."
    ),
)

wrong = summarised(snakemake.input.wrong)
medians = wrong.pivot_table("y", ["problem", "method"], "factor", sort=False)
costs = medians[[0.01, 0.1, 10, 100]].div(medians[1], axis=0)


def tenfold_cost(method):
    """Return in words the most that a factor of ten, either way, costs on any problem."""
    own = costs.xs(method, level="method")[[0.1, 10]].stack()
    finite = own[np.isfinite(own)]
    parts = [f"multiply it by {sgdcheck.span(finite.max())}"] if len(finite) else []
    return ", or ".join(parts + ["make the runs fail"] * (len(finite) < len(own)))


shown = wrong.query("method in [@WRONG_SIGMA, @WRONG_ETA]")
sgdcheck.save_figure(
    drawn(shown, "factor", r"factor on $\sigma$ or $\eta$", LEAST),
    snakemake.output.wrong,
    title="What a wrong constant costs each method",
    caption=(
        "Each method has a constant to get wrong: the noise level σ for Ghadimi and Lan's step "
        f"size, and η for AdaGrad-Norm. The curves show {MEDIAN} of {wrong['T'].max():,} updates, "
        "with a band from 10% to 90%. A cross marks runs that are chaotic or have run away."
    ),
    finding=(
        "A wrong constant shows in either method's smallest squared gradient. A tenfold error in "
        f"Ghadimi and Lan's noise level can {tenfold_cost(WRONG_SIGMA)}, and a tenfold change of "
        f"AdaGrad-Norm's η can {tenfold_cost(WRONG_ETA)}."
    ),
    problems=problems,
    table=costs.rename(columns="factor {:g}".format).reset_index(),
    table_caption=(
        "The median run's smallest squared gradient norm with a wrong constant, over that with the "
        "factor 1; inf where it failed."
    ),
)
