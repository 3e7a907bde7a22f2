"""The figures of the chapter on networks."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import sgdcheck

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.figure import Figure
    from pandas import DataFrame


@sgdcheck.figure(
    "backpropagation",
    title="Backpropagation gives the gradient at every depth",
    caption="Backpropagation and finite differences give the same gradient, for one layer as for "
    "five. Each point is one partial derivative of a network's loss on 20 rows of real data, "
    "computed in both ways.",
)
def backpropagation(table: DataFrame) -> Figure:
    table = table.assign(series="one weight", source="the two are equal")
    figure, row = sgdcheck.panels(
        *(names := ("Adaline", "2 layers, ReLU", "5 layers, ReLU")), sharey=False
    )
    for axes, name in zip(row, names, strict=True):
        sgdcheck.plot_runs(axes, table[table["case"] == name], "partial", log="", scatter=True)
        axes.set(xlabel="by finite differences", ylabel="by backpropagation")
    return figure


@sgdcheck.figure(
    "wide-network-linear",
    title="The wider the network, the more linear its training",
    caption="As a network gets wider, it trains more and more like its linearisation at the "
    "start. The curves show gradient descent on 32 rows of three data sets. On the left is the "
    "largest relative change of the tangent kernel, and on the right the largest relative gap "
    "between the two models' residuals.",
)
def wide_networks(table: DataFrame) -> Figure:
    table = table.assign(bound=np.nan)
    figure, row = sgdcheck.panels("Change of the kernel", "Gap to the linear model")
    for axes, quantity in zip(row, ("drift", "departure"), strict=True):
        rows = table[table["quantity"] == quantity]
        sgdcheck.plot_runs(axes, rows, "width", ylabel="relative to the start")
    return figure


@sgdcheck.figure(
    "wide-network-convex-printed",
    title="With more weights than rows, the Hessian is singular",
    caption="Strong convexity needs a Hessian whose rank is the number of weights. Where a "
    "network fits its data, the Hessian is the Gauss-Newton matrix, whose rank cannot exceed the "
    "number of rows. That rank is shown for networks at their random start, on 32 rows of the "
    "diabetes data.",
)
def rank(table: DataFrame) -> Figure:
    rows = table.query("quantity == 'rank' and series == 'diabetes'")
    rows = rows.assign(series="rank of the Gauss-Newton matrix", source="number of weights")
    figure, (axes,) = sgdcheck.panels("")
    sgdcheck.plot_runs(axes, rows.assign(violated=False), "width", ylabel="dimensions")
    return figure


@sgdcheck.figure(
    "wide-network-pl",
    title="A wide network's gradient stays large while its loss does",
    caption="The gradient of a wide network cannot become small before its loss does, and that "
    "gives a linear rate. The curves follow gradient descent with 1024 hidden units, on 32 rows of "
    "three data sets. The squared gradient norm stays above the loss times λ₀, the least "
    "eigenvalue of the tangent kernel at the start.",
)
def polyak_lojasiewicz(table: DataFrame) -> Figure:
    gradients = table.query("quantity == 'gradient'")
    gradients = gradients.assign(series="squared gradient norm", source="λ₀ × loss")
    figure, row = sgdcheck.panels(*(names := ("diabetes", "breast cancer", "digits")))
    for axes, name in zip(row, names, strict=True):
        sgdcheck.plot_runs(axes, gradients[gradients["case"] == f"{name}, width 1024"], "t")
    return figure


@sgdcheck.figure(
    "network-piecewise",
    title="In a short run, halving the step size is no clear gain over the best constant one",
    caption="Halving the step size four times tolerates a longer first step, but at their best "
    "the two schedules end close together. The curves show the median training loss of a network "
    "with 16 hidden units on the digits. The bands cover 10% to 90% of the runs.",
)
def schedules(table: DataFrame) -> Figure:
    digits = table.query("case == 'digits'")
    figure, (left, right) = sgdcheck.panels("Each at its best step size", "Across first step sizes")
    sgdcheck.plot_runs(left, digits.query("quantity == 'loss'"), "t", log="y")
    sgdcheck.plot_runs(right, digits.query("quantity == 'last'"), "eta", ylim=(0.08, 1))
    left.set_ylabel("training loss")
    right.set(xlabel=r"first step size $\eta$", ylabel="last training loss")
    return figure
