"""A figure for print: panels on shared axes, the legend beneath, and the rest left to a caption."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes as Canvas
from matplotlib.figure import Figure

from sgdcheck.core.numbers import Axes
from sgdcheck.plots.curves import draw_curves
from sgdcheck.plots.style import Medium, label_axes


def grid_figure(spec: Mapping[str, Any], numbers: pd.DataFrame, medium: Medium) -> Figure:
    """A row's panels share their axes if they show the same quantities."""
    panels, columns = [Axes(**panel) for panel in spec["panels"]], spec["columns"]
    rows = len(panels) // columns
    height = medium.row_height * (0.68 * rows + 0.4)
    figure = Figure(figsize=(medium.width, height), dpi=1.6 * medium.dpi)
    figure.set_layout_engine("constrained", w_pad=0.07)
    canvases = figure.subplots(rows, columns, squeeze=False)
    legends = []
    for k, (canvas, axes) in enumerate(zip(canvases.flat, panels, strict=True)):
        legends.append(draw_curves(canvas, axes, numbers[numbers["panel"] == k]))
        canvas.set_title(axes.title)
    is_alike = len({(axes.x_label, axes.y_label) for axes in panels[:columns]}) == 1
    for row in canvases if is_alike else ():
        _share(row)
    for canvas, axes in zip(canvases.flat, panels, strict=True):
        label_axes(canvas, axes, most_ticks=6)
    if is_alike:
        for canvas in canvases[:, 1:].flat:
            canvas.set_ylabel("")
            canvas.tick_params(labelleft=False)
        merged = {label: handle for legend in legends for label, handle in legend.items()}
        ncols = 3 if len(merged) % 3 == 0 else 4
        figure.legend(merged.values(), merged, loc="outside lower center", ncols=ncols)
    else:
        for canvas, legend in zip(canvases.flat, legends, strict=True):
            canvas.legend(legend.values(), legend, loc="upper center", bbox_to_anchor=(0.5, -0.27))
    return figure


def _share(row: Sequence[Canvas]) -> None:
    lows, highs = zip(*(canvas.get_ylim() for canvas in row), strict=True)
    for canvas in row:
        canvas.set_ylim(min(lows), max(highs))
