"""The lecture's figure in the chapter on noise."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sgdcheck

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.figure import Figure
    from pandas import DataFrame


@sgdcheck.figure(
    "second-moment-printed",
    title="Single draws exceed the second moment",
    caption="The lecture's formula gives the mean squared norm of the stochastic gradient g, and "
    "single draws exceed it. The largest and the mean over all draws are shown along a ray from "
    "the minimiser, for least squares on seven Gaussian rows.",
)
def single_draws(table: DataFrame) -> Figure:
    draws = table.query("case == '7 Gaussian rows'").assign(violated=False)
    largest = draws.query("quantity == 'largest'")
    largest = largest.assign(series="the largest draw", source="the lecture's formula")
    mean = draws.query("quantity == 'second-moment'").assign(series="the mean over all draws")
    figure, (axes,) = sgdcheck.panels("")
    sgdcheck.plot_runs(axes, largest, "grad", colours={"the largest draw": "#d62728"})
    sgdcheck.plot_runs(axes, mean, "grad", scatter=True)
    axes.set(xlabel=r"gradient norm $\|\nabla F\|$", ylabel=r"$\|g\|^2$")
    return figure
