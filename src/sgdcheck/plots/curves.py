"""Measurements as lines with bands, under dashed bounds."""

import textwrap
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes as Canvas
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from sgdcheck.core.numbers import Axes, Mark
from sgdcheck.plots.style import ALARM, FAINT, INK, Look, looks, plain

_DATA = (Mark.LINE, Mark.POINTS)
_MARKERS_ON_A_LINE = 8
# The axes reach no further than this from the data's upper end, however far a curve plunges.
_LARGEST_SPAN = 1e-22
_HUGE = 1e100


def draw_curves(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> dict[str, Any]:
    """Gives the entries of the legend."""
    canvas.set(
        xscale="log" if "x" in axes.log else "linear", yscale="log" if "y" in axes.log else "linear"
    )
    styles = looks(list(dict.fromkeys(rows[rows["mark"].isin(_DATA)]["series"])))
    top = axes.y_limits[1] if axes.y_limits else _HUGE
    legend: dict[str, Any] = {}
    rows = rows.sort_values("mark", key=lambda marks: ~marks.isin(_DATA), kind="stable")
    dashes = ":" if axes.is_ours else "--"
    dots = cycle([":", "-.", (0, (1, 3))])
    for (name, mark), part in rows.groupby(["series", "mark"], sort=False):
        look = styles.get(name, Look(INK, ""))
        y = part["y"].where(part["y"].abs() < _HUGE)
        if mark in _DATA:
            slope = part["z"].iloc[0]
            label = name if np.isnan(slope) else f"{name} (slope {slope:.2f})".replace("e -", "e −")
            legend[label] = _measurement(canvas, part, look, mark, top, list(styles).index(name))
        elif mark == Mark.AT_MOST:
            canvas.plot(part["x"], y, color=look.colour, linestyle=":", alpha=0.7)
        elif mark == Mark.BOUND:
            marker = "_" if len(part) == 1 else ""
            canvas.plot(
                part["x"],
                y,
                color=look.colour,
                linestyle=dashes,
                marker=marker,
                markersize=14,
                linewidth=1.1,
                zorder=3,
            )
        elif mark == Mark.GUIDE:
            (legend[name],) = canvas.plot(
                part["x"], y, color=INK, linestyle=next(dots), linewidth=1
            )
        elif mark == Mark.WITNESS:
            x, measured, bound = part.iloc[0][["x", "y", "z"]]
            (legend[f"{measured:.4g} against {bound:.4g}"],) = canvas.plot(
                [x, x], [measured, bound], color=ALARM, marker="o", zorder=4
            )
    marks = set(rows["mark"])
    for mark, label, style in (
        (Mark.BOUND, axes.dashes_label, dashes),
        (Mark.AT_MOST, "at most, after the run", ":"),
    ):
        if mark in marks:
            legend[label] = canvas.plot([], [], style, color=INK, linewidth=1.1)[0]
    if (rows[rows["mark"].isin(_DATA)]["y"] > top).any():
        legend["diverged or not reached"] = Line2D([], [], color=INK, marker="x", linestyle="")
    _limits(canvas, axes, rows)
    return {plain(label): handle for label, handle in legend.items()}


def draw_bars(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    bars = rows[rows["mark"] == Mark.BAR]
    drawn = canvas.bar(bars["series"], bars["y"], width=0.5, color=[ALARM, FAINT])
    canvas.bar_label(drawn, fmt="%.4g", padding=2)
    canvas.axhline(0, color=INK, linewidth=0.7)
    canvas.margins(x=0.3, y=0.15)
    canvas.grid(visible=False, axis="x")


def subtitle(rows: pd.DataFrame, width: int) -> str:
    notes = rows[rows["mark"] == Mark.NOTE]["series"]
    unbroken = (note.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}") for note in notes)
    return "".join(f"\n{textwrap.fill(note, width)}" for note in unbroken)


def _measurement(
    canvas: Canvas, part: pd.DataFrame, look: Look, mark: str, top: float, order: int
) -> Line2D:
    lost = part["y"] > top
    stride = max(len(part) // _MARKERS_ON_A_LINE, 1)
    is_promise = not look.marker
    style: dict[str, Any] = {
        "linestyle": "--" if is_promise else "-",
        "markevery": (order % stride, stride),
    }
    if look.is_tuned:
        style |= {"markerfacecolor": "white", "markeredgewidth": 0.9, "linewidth": 1}
    if look.marker == "*":
        style = {"linestyle": "", "markersize": 10, "markeredgewidth": 0, "zorder": 5}
    if mark == Mark.POINTS:
        style = {"linestyle": "", "markerfacecolor": "none", "markersize": 6, "zorder": 4}
    (line,) = canvas.plot(
        part["x"], part["y"].mask(lost), color=look.colour, marker=look.marker, **style
    )
    if part["low"].notna().any():
        high = part["high"].clip(upper=top).mask(lost | (part["high"] >= _HUGE))
        canvas.fill_between(
            part["x"], part["low"].mask(lost), high, color=look.colour, alpha=0.15, linewidth=0
        )
    if lost.any():
        height = np.full(lost.sum(), 0.975 - 0.03 * (order % 3))
        canvas.plot(
            part["x"][lost], height, "x", color=look.colour, transform=canvas.get_xaxis_transform()
        )
    return line


def _limits(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    low, high = canvas.get_ylim()
    if axes.y_limits:
        canvas.set_ylim(*axes.y_limits)
    elif "y" in axes.log:
        headroom = (high / low) ** 0.12 if (rows["y"] > _HUGE).any() else 1
        canvas.set_ylim(max(low, high * _LARGEST_SPAN), high * headroom)
    if "x" not in axes.log and (rows["x"].dropna() % 1 == 0).all():
        canvas.xaxis.set_major_locator(MaxNLocator(6, integer=True))
