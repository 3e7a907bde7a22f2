"""Draw Ghadimi and Lan's step size against tuned rivals, and what a wrong constant costs."""

import sys

import numpy as np
import pandas as pd
import seaborn as sns

import sgdcheck

sys.stderr = open(snakemake.log[0], "w")
GHADIMI_LAN, ADAGRAD = "Ghadimi-Lan", "AdaGrad-Norm"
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
finding = "Ghadimi and Lan's step size failed on this grid, so there is no ratio to give."
if np.isfinite(printed).all():
    spans = last.groupby("method")["y"].agg(sgdcheck.span)
    finding = (
        f"After {T:,} updates, a tuned constant step size leaves {spans[BEST_SGD]} times the least "
        f"squared gradient of Ghadimi and Lan's, and tuned AdaGrad-Norm "
        f"{spans[BEST_ADAGRAD]} times."
    )
sgdcheck.save_figure(
    drawn(ratios.drop(columns=["low", "high"]), "T", "updates $T$", "ratio to Ghadimi-Lan"),
    snakemake.output.tuned,
    title="Ghadimi and Lan's step size against tuned rivals",
    caption=(
        f"The least squared gradient norm in {MEDIAN}, over that of Ghadimi and Lan's step size; "
        "lower is better. The rivals are tuned anew for each T. A median is itself noisy: the "
        "table gives the spread of the runs."
    ),
    finding=finding,
    problems=problems,
    table=last[["problem", "method", "y", "low", "high"]].rename(
        columns={"y": "median", "low": "10%", "high": "90%"}
    ),
    table_caption=(
        f"The runs' least squared gradient norm at T = {T:,}, over Ghadimi and Lan's median."
    ),
)

wrong = summarised(snakemake.input.wrong)
medians = wrong.pivot_table("y", ["problem", "method"], "factor", sort=False)
costs = medians[[0.01, 0.1, 10, 100]].div(medians[1], axis=0)


def tenfold_cost(family):
    """Return it in words, for the constant and the direction that cost most on each problem."""
    own = costs.loc[costs.index.get_level_values("method").str.startswith(family), [0.1, 10]]
    worst = own.groupby("problem").max().max(axis=1)
    finite, failures = worst[np.isfinite(worst)], (~np.isfinite(worst)).sum()
    parts = [f"multiplies it by {sgdcheck.span(finite)}"] if len(finite) else []
    parts += [f"makes the runs fail on {failures} of {len(worst)} problems"] if failures else []
    return ", or ".join(parts)


sgdcheck.save_figure(
    drawn(wrong, "factor", "factor on the constant", r"$\min_{t<T}\|\nabla F(w_t)\|^2$"),
    snakemake.output.wrong,
    title="What a wrong constant costs each method",
    caption=(
        f"The least squared gradient norm in {wrong['T'].max():,} updates, for {MEDIAN}, with a "
        "band from 10% to 90%. Ghadimi and Lan's step size is given a wrong σ or L, and "
        "AdaGrad-Norm another η. A cross marks runs that are chaotic or have run away, and the "
        "band stops where a tenth of them have."
    ),
    finding=(
        "Each method has a constant to get wrong, which shows in its least squared gradient. With "
        f"Ghadimi and Lan's step size, the worse factor of ten {tenfold_cost(GHADIMI_LAN)}. With "
        f"AdaGrad-Norm, that factor {tenfold_cost(ADAGRAD)}."
    ),
    problems=problems,
    table=costs.rename(columns="factor {:g}".format).reset_index(),
    table_caption=(
        "The median run's least squared gradient norm with a wrong constant, over that with the "
        "factor 1; inf where it failed."
    ),
)
