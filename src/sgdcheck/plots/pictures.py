"""Paths in the plane, images, and maps of ratios."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes as Canvas
from matplotlib.colors import LogNorm

from sgdcheck.core.numbers import Axes
from sgdcheck.plots.style import ALARM, FAINT, INK, looks


def draw_plane(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    styles = looks(list(dict.fromkeys(rows["series"])))
    for name, path in rows.groupby("series", sort=False):
        if name.startswith("_"):
            canvas.plot(path["x"], path["y"], color=FAINT, linewidth=0.7)
        elif len(path) == 1:
            canvas.plot(
                path["x"],
                path["y"],
                "*",
                color=ALARM,
                markeredgecolor="white",
                markeredgewidth=0.5,
                markersize=12,
                label=name,
                zorder=5,
            )
        else:
            is_short = len(path) < 30
            canvas.plot(
                path["x"],
                path["y"],
                marker="." * is_short,
                color=styles[name].colour,
                linewidth=1.3 if is_short else 0.7,
                label=name,
            )
            canvas.plot(
                path["x"].iloc[0], path["y"].iloc[0], "o", color=INK, markerfacecolor="white"
            )
    canvas.set_aspect("equal")
    canvas.set_axis_off()
    canvas.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, columnspacing=1)


def draw_picture(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    canvas.imshow(rows.pivot_table("z", "y", "x"), origin="lower", cmap="gray", vmin=0, vmax=0.6)
    canvas.set_axis_off()


def draw_map(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    grid = rows.pivot_table("z", "y", "x")
    reach = float(np.exp(np.abs(np.log(grid.to_numpy())).max()))
    colours = sns.color_palette("vlag", as_cmap=True)
    canvas.imshow(
        grid, origin="lower", aspect="auto", cmap=colours, norm=LogNorm(1 / reach**1.3, reach**1.3)
    )
    for (row, column), value in np.ndenumerate(grid.to_numpy()):
        canvas.text(
            column,
            row,
            f"{value:.2g}" if value < 100 else f"{value:.0f}",
            ha="center",
            va="center",
            fontsize="x-small",
            color=INK,
        )
    canvas.set_xticks(range(grid.shape[1]), [f"{x:.4g}" for x in grid.columns])
    canvas.set_yticks(range(grid.shape[0]), [f"{y:.4g}" for y in grid.index])
    canvas.grid(visible=False)
