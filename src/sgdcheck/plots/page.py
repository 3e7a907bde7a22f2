"""Lays a figure out: its point as the title, the statement beneath, and its panels."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes as Canvas
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath
from matplotlib.transforms import ScaledTranslation

from sgdcheck.core.numbers import Axes
from sgdcheck.core.storage import atomic
from sgdcheck.plots.curves import draw_bars, draw_curves, subtitle
from sgdcheck.plots.grid import grid_figure
from sgdcheck.plots.margins import draw_margins, draw_tightness
from sgdcheck.plots.pictures import draw_map, draw_picture, draw_plane
from sgdcheck.plots.style import INK, MEDIA, Medium, label_axes, plain, rc

_KINDS: dict[str, Callable[[Canvas, Axes, pd.DataFrame], None]] = {
    "bars": draw_bars,
    "margins": draw_margins,
    "tightness": draw_tightness,
    "plane": draw_plane,
    "picture": draw_picture,
    "map": draw_map,
}
_SQUARE = ("plane", "picture")


def save(spec: Mapping[str, Any], numbers: pd.DataFrame, medium: str, *paths: Path) -> None:
    with mpl.rc_context(rc(MEDIA[medium])):
        figure = (grid_figure if spec.get("columns") else _figure)(spec, numbers, MEDIA[medium])
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else {"Software": None}
            with atomic(path) as scratch:
                figure.savefig(scratch, metadata=undated)
            figure.set_layout_engine("none")


def _figure(spec: Mapping[str, Any], numbers: pd.DataFrame, medium: Medium) -> Figure:
    panels = [Axes(**panel) for panel in spec["panels"]]
    rows = _rows(panels, 2 if len(panels) == 4 else medium.columns)
    parts = [numbers[numbers["panel"] == k] for k in range(len(panels))]
    heights = [max(_height(panels[k], parts[k], len(row), medium) for k in row) for row in rows]
    headings = [_heading(plain(spec["title"]), medium.font + 2.5, "bold", medium)]
    headings += [
        _heading(_displayed(text), medium.font, "normal", medium) for text in spec["lines"]
    ]
    gap = 0.9 * medium.font / 72
    header = gap + sum(heading.height + gap for heading in headings)
    total = header + sum(heights)
    figure = Figure(figsize=(medium.width, total), dpi=medium.dpi)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - header / total))
    depth = gap
    for text, font, height in headings:
        figure.text(0.01, 1 - depth / total, text, va="top", fontproperties=font, color=INK)
        depth += height + gap
    # Each row is laid out by itself, so that long names beside one panel squeeze no other row.
    strips = figure.add_gridspec(max(len(rows), 1), 1, height_ratios=heights or None)
    explained: list[str] = []
    for r, row in enumerate(rows):
        cells = strips[r].subgridspec(1, len(row))
        first: Canvas | None = None
        for c, k in enumerate(row):
            shared = first if panels[k].kind == "plane" else None
            canvas = figure.add_subplot(cells[c], sharex=shared, sharey=shared)
            first = first or canvas
            if panels[k].kind == "curves":
                legend = draw_curves(canvas, panels[k], parts[k])
                if legend and list(legend) != explained:  # and so does not repeat the last
                    _legend_below(canvas, panels[k], legend, medium, len(row))
                explained = list(legend)
            else:
                _KINDS[panels[k].kind](canvas, panels[k], parts[k])
            _label(canvas, panels[k], parts[k], 92 // len(row))
    return figure


class _Heading(NamedTuple):
    text: str
    font: FontProperties
    height: float  # in inches


def _heading(text: str, size: float, weight: str, medium: Medium) -> _Heading:
    """Shrunk until it fits the page."""
    font, is_math = FontProperties(size=size, weight=weight), "$" in text.replace(r"\$", "")
    width, height, _ = TextToPath().get_text_width_height_descent(text, font, is_math)
    shrink = min(1, 0.97 * medium.width * 72 / width)
    font.set_size(size * shrink)
    return _Heading(text, font, height * shrink / 72)


def _displayed(statement: str) -> str:
    """With fractions at full size, except in exponents."""
    return re.sub(r"(?<!\^\{)\\frac", r"\\dfrac", statement)


def _rows(panels: Sequence[Axes], columns: int) -> list[list[int]]:
    rows: list[list[int]] = []
    for k, panel in enumerate(panels):
        is_square = panel.kind in _SQUARE
        fits = rows and len(rows[-1]) < (3 if is_square else columns)
        if fits and is_square == (panels[rows[-1][0]].kind in _SQUARE):
            rows[-1].append(k)
        else:
            rows.append([k])
    return rows


def _height(panel: Axes, rows: pd.DataFrame, neighbours: int, medium: Medium) -> float:
    if panel.kind in ("margins", "tightness"):
        return medium.font / 72 * (8 + 1.35 * int(rows["series"].nunique()))
    return medium.row_height * (
        1.15 if neighbours == 1 or (panel.kind == "plane" and neighbours == 2) else 1
    )


def _label(canvas: Canvas, axes: Axes, rows: pd.DataFrame, width: int) -> None:
    title = textwrap.fill(
        ": ".join(filter(None, (axes.title, axes.colour_label))), width
    ) + subtitle(rows, width)
    canvas.set_title(
        plain(title),
        pad=canvas.title.get_fontproperties().get_size() * (1.7 if axes.kind == "margins" else 0.6),
    )
    label_axes(canvas, axes)


def _legend_below(
    canvas: Canvas, axes: Axes, legend: Mapping[str, Any], medium: Medium, neighbours: int
) -> None:
    """Where it hides no curve."""
    letters = 0.85 * medium.width / neighbours * 72 / (0.5 * (medium.font - 1.5))
    drop = medium.font / 72 * (4.8 if "frac" in axes.x_label else 3.3)
    canvas.legend(
        legend.values(),
        legend,
        loc="upper center",
        bbox_to_anchor=(0.47, 0),
        bbox_transform=canvas.transAxes
        + ScaledTranslation(0, -drop, canvas.figure.dpi_scale_trans),
        ncols=max(int(letters // (max(map(len, legend)) + 6)), 1),
        columnspacing=1,
        borderaxespad=0,
    )
