"""The house style for a script that draws its own figure, on a seaborn `FacetGrid`."""

from itertools import cycle
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes as Canvas
from matplotlib.lines import Line2D

from sgdcheck.core.errors import InputError
from sgdcheck.core.numbers import Mark
from sgdcheck.report.page import constrain, legend_beneath
from sgdcheck.report.style import MEDIA, Look, distinct_looks, plain, plain_ticks, rc, shade

_DASHES = ((4, 2), (7, 2), (2.5, 1.5), (11, 2))
_MOST_MARKERS = 12
_PALE = 0.74  # the lightness of a wide line and of shading
_ROW_OF_CROSSES = 0.06  # as a share of its panel's height


def set_style(medium: str = "paper") -> None:
    """Put the house style in the place of all earlier settings, a matplotlibrc's included.

    Parameters
    ----------
    medium
        "paper" or "slides".

    Examples
    --------
    >>> sgdcheck.set_style("paper")
    """
    if medium not in MEDIA:
        raise InputError(f"the medium is {' or '.join(MEDIA)}, and not {medium!r}")
    matplotlib.style.use(["default", rc(MEDIA[medium])])


def line_styles(numbers: pd.DataFrame) -> dict[str, list[Any]]:
    """Return the `hue_kws` of a `FacetGrid` whose hue is the column `series`.

    A method has the colour and marker that it has in every figure. Series such as "GD, T = 10"
    and "GD, T = 100" take shades of their method's colour, and any other gets a look of its own.

    Parameters
    ----------
    numbers
        The grid's data, with the columns `series`, `x` and `y`. In the optional column `mark`,
        "bound" makes a series dashed, "guide" makes it dotted, and "points" leaves its line out.

    Examples
    --------
    >>> numbers = pd.DataFrame({"series": "SGD", "x": [1, 2], "y": [4, 3]})
    >>> sgdcheck.line_styles(numbers)["marker"]
    ['o']
    """
    series = with_marks(numbers).groupby("series", sort=False)
    marks, points = series["mark"].first(), series["x"].nunique()
    looks = distinct_looks([*marks.index], [*marks.index[marks.isin([Mark.BOUND, Mark.GUIDE])]])
    dashes, styles, guides = cycle(_DASHES), [], 0
    for order, (name, mark) in enumerate(marks.items()):
        style = _keywords(looks[name])
        if mark == Mark.BOUND:
            style |= {"linestyle": (0, next(dashes)), "linewidth": 0.8 * style["linewidth"]}
            style["markeredgewidth"] = 0
        elif mark == Mark.GUIDE:
            # Levels may coincide, so each has its dots and its markers in other places.
            style |= {"linestyle": (1.5 * guides, (1, 2)), "markevery": (0.1 + 0.2 * guides, 0.6)}
            guides += 1
        elif mark == Mark.POINTS:
            style |= {"linestyle": "", "markersize": 1.9 * style["markersize"], "zorder": 4}
            if looks[name].is_tuned:  # two of them may coincide
                style["markerfacecolor"] = "none"
        elif points[name] > _MOST_MARKERS:
            style["markevery"] = (0.07 * (order % 3), 0.22)
        styles.append(style)
    return {key: [style[key] for style in styles] for key in styles[0]}


def lay_out(grid: Any, legend: bool = True, *, shade_failures: bool = False) -> None:
    """Fit a drawn `FacetGrid` to the medium, and finish it as the gallery's figures are.

    The rows' names become labels of the y axis, and the columns' names titles. The columns `low`
    and `high`, if the data has them, become bands, and each infinite `y` a cross at the top.

    Parameters
    ----------
    grid
        One whose data is as for `line_styles`.
    legend
        Whether to put one legend beneath the panels.
    shade_failures
        Whether to shade the range of `x` over which a series is infinite, in place of the crosses.

    Examples
    --------
    >>> numbers = pd.DataFrame({"series": "SGD", "x": [1, 2], "y": [4, np.inf]})
    >>> grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers))
    >>> sgdcheck.lay_out(grid.map(sns.lineplot, "x", "y"))
    """
    figure, (rows, columns) = grid.figure, grid.axes.shape
    (width, height), heights = mpl.rcParams["figure.figsize"], [1] + [2 / 3] * (rows - 1)
    figure.set_size_inches(width * (2 / 3 if columns == 1 else max(columns / 4, 1)), height)
    grid.axes[0, 0].get_gridspec().set_height_ratios(heights)
    constrain(figure)
    styles = line_styles(grid.data)
    entries = {
        name: Line2D([], [], **{key: values[k] for key, values in styles.items()})
        for k, name in enumerate(grid.hue_names)
    }
    numbers = drawn_numbers(grid)
    if {"low", "high"} <= set(numbers.columns):
        for (panel, name), band in numbers.dropna(subset="low").groupby(["panel", "series"]):
            look = {"color": entries[name].get_color(), "alpha": 0.15, "linewidth": 0}
            grid.axes.flat[panel].fill_between(band["x"], band["low"], band["high"], **look)
    failures: dict[str, Artist] = {}
    mark_failures = _shade if shade_failures else _cross_out
    for panel, rows_of_panel in numbers.groupby("panel"):
        if (rows_of_panel["y"] == np.inf).any():
            failures |= mark_failures(grid.axes.flat[panel], rows_of_panel, entries)
    grid.set(title="")
    for canvas, name in zip(grid.axes[0], map(str, grid.col_names), strict=False):
        canvas.set_title(plain(name[:1].upper() + name[1:]))
    for canvas, name in zip(grid.axes[:, 0], grid.row_names, strict=False):
        canvas.set_ylabel(name)
    for canvas in grid.axes.flat:
        plain_ticks(canvas)
    for entry in entries.values():
        entry.set_markevery(None)
    labelled = {plain(name): entry for name, entry in (entries | failures).items()}
    figure.set_figheight(height * sum(heights) + (legend and legend_beneath(figure, labelled)))


def drawn_numbers(grid: Any) -> pd.DataFrame:
    """Return the grid's data, with each row's `panel` counted along the rows from 0."""
    columns = grid.axes.shape[1]
    return pd.concat(data.assign(panel=i * columns + j) for (i, j, _), data in grid.facet_data())


def with_marks(numbers: pd.DataFrame) -> pd.DataFrame:
    if missing := {"series", "x", "y"} - set(numbers.columns):
        raise InputError(f"the figure's numbers lack the column {min(missing)!r}")
    marks = numbers.reindex(columns=["mark"])["mark"].astype(object)
    return numbers.assign(mark=marks.fillna(Mark.LINE.value))


def _keywords(look: Look) -> dict[str, Any]:
    size, width = mpl.rcParams["lines.markersize"], mpl.rcParams["lines.linewidth"]
    return {
        "color": shade(look.colour, _PALE) if look.is_wide else look.colour,
        "linestyle": "-",
        "linewidth": width * (3 if look.is_wide else 0.9),
        "marker": look.marker,
        "markevery": None,
        "markersize": size * (1.45 if look.is_wide else 1.15),
        "markerfacecolor": "white" if look.is_tuned else look.colour,
        "markeredgecolor": look.colour if look.is_tuned else "white",
        "markeredgewidth": size / (4.5 if look.is_tuned else 12),
        "zorder": 2,
    }


def _shade(canvas: Canvas, numbers: pd.DataFrame, entries: dict[str, Line2D]) -> dict[str, Artist]:
    """Shade where each series fails, and return the legend's entries for that."""
    if not np.isfinite(numbers["y"]).any():
        canvas.set_ylim(1, 10)  # a logarithmic axis cannot scale itself to nothing
    marks: dict[str, Artist] = {}
    for name, rows in numbers.sort_values("x").groupby("series", sort=False):
        if (has_failed := rows["y"] == np.inf).any():
            look = {"color": shade(entries[name].get_color(), _PALE), "alpha": 0.25, "zorder": 1}
            look |= {"label": _fails(name), "transform": canvas.get_xaxis_transform()}
            look["linewidth"] = 8 if has_failed.sum() == 1 else 0  # one failure has no width
            marks[_fails(name)] = canvas.fill_between(rows["x"], 0, 1, has_failed, **look)
    return marks


def _cross_out(
    canvas: Canvas, numbers: pd.DataFrame, entries: dict[str, Line2D]
) -> dict[str, Artist]:
    """Mark failed runs above the data, and return the legend's entries for that.

    Series of one method that fail alike share a row.
    """
    rows = {
        (_fails(name), *part["x"]): entries[name].get_color()
        for name, part in numbers[numbers["y"] == np.inf].groupby("series", sort=False)
    }
    scale = canvas.yaxis.get_transform()
    low, high = scale.transform(np.array(canvas.get_ylim()))
    top = low + (high - low) / (1 - _ROW_OF_CROSSES * min(len(rows), 8))
    canvas.set_ylim(top=scale.inverted().transform(np.array([top]))[0])
    marks: dict[str, Artist] = {}
    for k, ((label, *x), colour) in enumerate(rows.items()):
        heights = np.full(len(x), 1 - _ROW_OF_CROSSES * (k + 0.5))
        (marks[label],) = canvas.plot(
            x, heights, "x", color=colour, transform=canvas.get_xaxis_transform()
        )
    return marks


def _fails(series: str) -> str:
    return f"{series.split(',', maxsplit=1)[0]} fails"
