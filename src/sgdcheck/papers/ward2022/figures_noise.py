"""The figures of the chapter on stochastic approximation and noise."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import sgdcheck

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.figure import Figure
    from pandas import DataFrame


@sgdcheck.figure(
    "unbiased-gradient",
    title="Each sampler's mean is the gradient",
    caption="However the rows are drawn, the stochastic gradient g averages to the gradient of F. "
    "Each point sets one coordinate of its exact mean over all draws against the same coordinate "
    "of the gradient. The problem is logistic regression on seven rows of the breast cancer data.",
)
def unbiased_gradient(table: DataFrame) -> Figure:
    means = table.query("quantity == 'mean' and case == '7 rows of breast cancer'")
    means = means.assign(source="the two are equal")
    titles = {
        "uniform": "One row, uniformly",
        "importance": "One row, by importance",
        "batch of 3": "A batch of three",
    }
    figure, row = sgdcheck.panels(*titles.values())
    for axes, sampler in zip(row, titles, strict=True):
        rows = means[means["series"] == sampler].assign(series="one coordinate")
        sgdcheck.plot_runs(axes, rows, "partial", log="", scatter=True)
        axes.set(xlabel=r"gradient $\partial_j F$", ylabel=r"mean draw $\mathbb{E}g_j$")
    return figure


@sgdcheck.figure(
    "minibatch-variance",
    title="A batch divides the variance by its size, or by more",
    caption="A batch of B rows divides the gradient's variance by B, and by more if no row may be "
    "drawn twice. The markers give the exact variance over all possible batches from seven rows of "
    "the breast cancer data. They lie on the dashed formulas for the variance of a sample mean.",
)
def minibatch_variance(table: DataFrame) -> Figure:
    rows = table.query("case == '7 rows of breast cancer' and quantity.str.endswith('replacement')")
    rows = rows.assign(series=rows["quantity"].str.replace("-", " "), source="the formulas")
    figure, (axes,) = sgdcheck.panels("")
    sgdcheck.plot_runs(axes, rows, "B", per="var", log="y", scatter=True)
    axes.set(xlabel="batch size $B$", ylabel="variance / that of one row")
    return figure


@sgdcheck.figure(
    "robbins-monro",
    title="Step sizes must shrink, but not too fast",
    caption="The step sizes 2/(t + 1)ᵖ find the root when they meet both of Robbins and Monro's "
    "conditions, as for p = 0.75 and p = 1. With p = 0 the runs never settle, and with p = 2 they "
    "stop short. The problem is to solve tanh(w − 5) = 0 from noisy readings.",
)
def robbins_monro(table: DataFrame) -> Figure:
    steps = {  # by the measurements' series: the power, a name and a colour
        "a = 2, not square-summable": (0, "p = 0, never settles", "#b5b5b5"),
        "a = 2/n^0.75": (0.75, "p = 0.75", "#7ab6d9"),
        "a = 2/n": (1, "p = 1", "#0173b2"),
        "a = 2/n², summable": (2, "p = 2, stops short", "#222222"),
    }
    field = sgdcheck.bundled_problem("scalar").with_noise(1.0)
    times = sgdcheck.log_times(20_000, 120).tolist()
    figure, (left, right) = sgdcheck.panels(
        "One run", "The error that nine runs in ten stay below", sharey=False
    )
    errors = table[table["problem"] == field.name].assign(low=np.nan, high=np.nan, bound=np.nan)
    for series, (power, name, colour) in steps.items():
        run = sgdcheck.run(field, sgdcheck.sgd(f"2/(t + 1)**{power}"), times, record=["iterate"])
        path = {"problem": field.name, "series": name, "t": times, "value": run["iterate"].ravel()}
        sgdcheck.plot_runs(left, path, "t", log="x", ylabel="iterate $w_t$", colours={name: colour})
        rows = errors[errors["series"] == series].assign(series=name, violated=False)
        sgdcheck.plot_runs(right, rows, "t", ylabel=r"$(w_t-w^*)^2$")
    left.lines[0].set(linewidth=0.7, markersize=0)
    left.axhline(field.w_star.item(), color="#222222", ls=":", lw=1.2, label="the root $w^*$")
    return figure


@sgdcheck.figure(
    "line-search-noise",
    title="Line search stalls under noise, and excels on a consistent system",
    caption="Line search fits each sampled row, noise and all, so it converges only where one "
    "point fits every row. The curves show the mean squared error on three least-squares problems, "
    "with bands from 10% to 90% of the runs. The 1/t step size is told the problem's constants, "
    "and line search is not.",
)
def line_search(table: DataFrame) -> Figure:
    titles = {
        "Gaussian": "Gaussian, with noise",
        "diabetes": "Diabetes",
        "Gaussian consistent": "Gaussian, without noise",
    }
    errors = table.query("quantity == 'distance'")
    figure, row = sgdcheck.panels(*titles.values())
    for axes, name in zip(row, titles, strict=True):
        sgdcheck.plot_runs(axes, errors[errors["case"] == name], "t", ylim=(1e-6, 30))
    return figure
