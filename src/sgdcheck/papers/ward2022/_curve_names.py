"""Writes the names of curves beside them, so that a figure needs no legend."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:  # it is slow to import, and every job reads this file
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_DIRECTIONS = {"above": (0, 1), "below": (0, -1), "left": (-1, 0), "right": (1, 0)}


def curve(axes: Axes, label: str) -> Line2D:
    return next(line for line in axes.lines if line.get_label() == label)


def name(axes: Axes, label: str, x: float, side: str, text: str = "") -> None:
    """Write `text`, or else the label, at this x on a side of the curve, such as "above right".

    The text takes the curve's colour, so call this after everything has been plotted.
    """
    line = curve(axes, label)
    points = axes.transScale.transform(line.get_xydata())
    across, up = points[np.isfinite(points).all(axis=1)].T
    at = np.clip(axes.xaxis.get_transform().transform([x])[0], across[0], across[-1])
    dx, dy = np.sum([_DIRECTIONS[word] for word in side.split()], axis=0)
    axes.annotate(
        text or label,
        tuple(axes.transScale.inverted().transform((at, np.interp(at, across, up)))),
        (0.5 * dx, (0.5 if dx else 0.7) * dy),
        textcoords="offset fontsize",
        ha=("right", "center", "left")[dx + 1],
        va=("top", "center", "bottom")[dy + 1],
        color=line.get_color(),
        fontsize="small",
    )
    line.set_label(f"_{label}")  # matplotlib leaves such a label out of the legend


def ring(axes: Axes, x: float, y: float, text: str) -> None:
    """Draw a ring round one point, and write a text beside it."""
    (line,) = axes.plot(x, y, "o", color=".15", fillstyle="none", label="ring")
    line.set_markersize(2.2 * line.get_markersize())
    name(axes, "ring", x, "above right", text)


def without_legend(figure: Figure) -> Figure:
    """Leave out the legend, where the names in one panel serve for all."""
    for line in (line for axes in figure.axes for line in axes.lines):
        line.set_label("")
    return figure


def underlay(axes: Axes, label: str) -> None:
    """Widen a curve and put it at the back, so that it shows where another lies on it."""
    line = curve(axes, label)
    line.set(linewidth=3.2 * line.get_linewidth(), marker="", zorder=1.9, alpha=0.55)
