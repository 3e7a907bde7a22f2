"""The figure of a checked proof: what each of its steps loses, along the run and at its end."""

import re
from collections.abc import Mapping

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sgdcheck.core.numbers import Mark, rounded
from sgdcheck.report.plots import notes, panels, plot_runs
from sgdcheck.report.style import plain

HOW_TO_READ = "Each band is the factor lost in one numbered line, and each bar is its final value."
# Only the costliest lines get a colour, since more than four cannot be told apart.
_COLOURS, _GREY = ("#8dd3c7", "#fdb462", "#bebada", "#f3e57c"), "#dadada"
# A band that is a smaller share of the panel's height has no room for its number.
_LABELLED_SHARE = 0.105


def losses(table: pd.DataFrame, horizon: str, quantity: str) -> Figure:
    cases = dict(list(table.groupby("case", sort=False))) or {"": table}
    titles = [*map(plain, cases), *[""] * len(cases)]
    figure, grid = panels(*titles, columns=len(cases), sharey=False)
    lines = sorted(table["series"].unique(), key=_line_number)
    heights = figure.get_figheight() / 2, mpl.rcParams["font.size"] / 72 * (2 + 1.3 * len(lines))
    figure.set_figheight(sum(heights))
    grid[0].get_gridspec().set_height_ratios(heights)  # type: ignore[union-attr]
    colours = dict.fromkeys(lines, _GREY) | dict(zip(_by_cost(table), _COLOURS, strict=False))
    for rows, upper, lower in zip(cases.values(), grid, grid[len(cases) :], strict=False):
        guides = {"its value at the start": "first"} if quantity == "least-gradient" else {}
        plot_runs(upper, rows.assign(series="", low=np.nan, high=np.nan), horizon, guides=guides)
        _bands(upper, rows, horizon, colours)
        _bars(lower, rows, colours)
        lower.tick_params(labelleft=upper is grid[0])
    return figure


def _line_number(name: str) -> int:
    """Return the 2 of "(2–5) swapping the step size"."""
    return int(re.split(r"\D", name)[1])


def _by_cost(table: pd.DataFrame) -> list[str]:
    """Order the lines by the share of the panels' bands that they fill, from the largest."""
    widths = np.log(table["high"] / table["low"])
    shares = widths / widths.groupby(table["case"]).transform("sum")
    costs = shares.groupby(table["series"]).sum().round(3)
    return [*costs.sort_values(ascending=False, kind="stable").index]


def _bands(axes: Axes, rows: pd.DataFrame, horizon: str, colours: Mapping[str, str]) -> None:
    decades = np.log10(rows["high"].max() / rows["low"].min())
    for name, band in rows.groupby("series", sort=False):
        x, low, high = (band[column].to_numpy() for column in (horizon, "low", "high"))
        area = axes.fill_between(x, low, high, facecolor=colours[name], edgecolor="white", lw=0.4)
        notes(area).update(series=name, mark=Mark.LOSS, x=x, low=low, high=high)
        is_inner = np.abs(np.log(x / x[0]) / np.log(x[-1] / x[0]) - 0.5) < 0.38
        widest = np.argmax(is_inner * (high / low).round(2))
        if np.log10(high[widest] / low[widest]) > _LABELLED_SHARE * decades:
            middle = np.sqrt(low[widest] * high[widest])
            label = axes.text(x[widest], middle, name.split()[0], ha="center", va="center")
            label.set(size="small", bbox={"color": colours[name], "pad": 0})
    axes.margins(x=0.02)


def _bars(axes: Axes, rows: pd.DataFrame, colours: Mapping[str, str]) -> None:
    """Give each line of the proof a row, in the order in which they are read."""
    names = [*colours]
    for name, band in rows.groupby("series", sort=False):
        factor, row = band["high"].iloc[-1] / band["low"].iloc[-1], names.index(name)
        (bar,) = axes.barh(row, factor - 1, 0.75, 1, color=colours[name])
        notes(bar).update(series=name, mark=Mark.LOSS, low=[1], high=[factor])
        text = f"{factor:.2f}" if factor < 9.95 else rounded(factor)
        axes.text(max(factor, 1), row, f" × {text}", va="center", size="small")
    axes.set(xscale="log", xlim=(1, max(axes.dataLim.x1, 1.4) ** 1.36))
    axes.set(xlabel="factor lost at the last update", ylim=(len(names) - 0.4, -0.6))
    axes.set_yticks(range(len(names)), map(plain, names))
    axes.grid(visible=False, axis="y")
