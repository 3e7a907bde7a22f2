"""The house's two kinds of plot, for any matplotlib axes: runs with their bound, and iterates."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sgdcheck.checks.experiment import Role
from sgdcheck.checks.pictures import outlines
from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import formula
from sgdcheck.core.numbers import LABELS, MEASUREMENTS, OUR_CRITERION, VALUES, Check, Mark, steady
from sgdcheck.problems.problem import Problem
from sgdcheck.report.style import ALARM, FAINT, INK, looks, plain, typeset

HUGE = 1e100  # a run that passes this has diverged
_MARKERS_ON_A_LINE, _MOST_POINTS, _MOST_ARROWS, _MOST_MARKED = 7, 140, 6, 30
_X_LABELS = {
    "b0/(eta*L)": r"$b_0/(\eta L)$",
    "K": "halvings of the error $K$",
    "width": "hidden units",
    "t": "updates $t$",
    "T": "updates $T$",
    "sigma": r"noise $\sigma$",
    "eta": r"step size $\eta$",
}


def panels(*titles: str, columns: int = 3, sharey: bool = True) -> tuple[Figure, list[Axes]]:
    """Make a figure as wide as the page, with one panel for each title.

    Parameters
    ----------
    *titles
        The panels' titles, row by row. The first letter of each becomes a capital.
    columns
        The most panels in a row.
    sharey
        Whether the panels of a row share their y axis.

    Examples
    --------
    >>> figure, (left, right) = sgdcheck.panels("diabetes", "wine")
    >>> len(figure.axes)
    2
    """
    if not titles or columns < 1:
        raise InputError("a figure needs at least one panel, and one column")
    columns = min(columns, len(titles))
    (width, height), rows = mpl.rcParams["figure.figsize"], -(-len(titles) // columns)
    height *= rows * {1: 1.25, 2: 1.12}.get(columns, 1)
    figure = Figure(figsize=(width * (0.66 if columns == 1 else 1), height))
    grid = figure.subplots(rows, columns, sharey="row" if sharey else "none", squeeze=False)
    for axes, title in zip(grid.flat, titles, strict=False):
        axes.set_title(title[:1].upper() + title[1:] if title[:1].isascii() else title)
    for axes in grid.flat[len(titles) :]:
        axes.remove()
    return figure, figure.axes


def plot_runs(
    axes: Axes,
    rows: pd.DataFrame | Mapping[str, Any],
    x: str,
    *,
    hue: str = "series",
    per: str = "1",
    log: str = "xy",
    scatter: bool = False,
    bounds: Mapping[str, str] | None = None,
    guides: Mapping[str, str] | None = None,
    colours: Mapping[str, Any] | None = None,
    **settings: Any,
) -> None:
    """Draw measurements as curves with their bands, under their dashed bound.

    A series that names a method has that method's colour, and the others take shades of the colour
    of the rows' `method`. A cross marks a value above the panel. If there is only one curve, the
    range in which it violates its bound is shaded.

    Parameters
    ----------
    axes
        Where to draw.
    rows
        Part of the table that a `figure` is given, or columns of your own. Only `value` is needed.
    x
        A column, or a formula in the columns, for the x axis.
    hue
        The column that tells the curves apart, and names them.
    per
        A formula by which everything on the y axis is divided.
    log
        The logarithmic axes: "xy", "x", "y" or "".
    scatter
        Whether to draw hollow points without lines.
    bounds, guides
        Further formulas to draw, by their names: theorems' bounds dashed, and your levels dotted.
    colours
        The colours of some series, by their names, in the place of shades. They hold in all panels.
    **settings
        These go to `axes.set`, as `ylabel` and `ylim` do.

    Examples
    --------
    >>> figure, (axes,) = sgdcheck.panels("wine")
    >>> rows = {"t": [1, 2, 4], "value": [3, 1, 0.2], "bound": [4, 2, 1], "series": "SGD"}
    >>> sgdcheck.plot_runs(axes, rows, "t", ylabel="error")
    >>> axes.get_legend_handles_labels()[1]
    ['SGD', 'bound']
    """
    table = pd.DataFrame(rows)
    if "value" not in table or hue not in {*table, *LABELS}:
        raise InputError(f"the rows need the columns 'value' and {hue!r}")
    table = table.assign(**{k: v for k, v in (LABELS | VALUES).items() if k not in table})
    if table.empty:
        return
    first, unit = table.iloc[0], evaluated(per, table)
    levels = [(Mark.BOUND, *pair) for pair in (bounds or {}).items()]
    levels += [(Mark.GUIDE, *pair) for pair in (guides or {}).items()]
    points = table[["role", "problem", "method", "violated"]].assign(
        series=table[hue].astype(str).replace("", first["method"] or "measured"),
        x=list(map(steady, evaluated(x, table))),
        **{name: table[name] / unit for name in ("value", "low", "high", "bound")},
        **{f"level {k}": evaluated(level[2], table) / unit for k, level in enumerate(levels)},
    )
    divisor = formula(per).latex if per.isidentifier() else f"({formula(per).latex})"
    labels = {
        "xlabel": _X_LABELS.get(x) or typeset(formula(x).latex),
        "ylabel": first["latex"] and typeset(first["latex"] + f"/{divisor}" * (per != "1")),
    }
    scales = {f"{name}scale": "log" if name in log else "linear" for name in "xy"}
    bottom, top = settings.pop("ylim", (None, None))
    axes.set(**scales | labels | settings)
    curves = [_thinned(part, "x" in log) for _, part in points.groupby("series", sort=False)]
    for curve in curves:
        _measurement(axes, curve, top or HUGE, scatter or curve["role"].iloc[0] == Role.WORST_CASE)
    _bounds(axes, curves, first["source"] or "bound", top or HUGE)
    together, dashes = pd.concat(curves), cycle([(0, (7, 2, 1, 2)), (0, (9, 3))])
    together = together.drop_duplicates("x").sort_values("x")
    for k, (mark, name, _) in enumerate(levels):
        style = ":" if mark == Mark.GUIDE else next(dashes)
        _level(axes, together["x"], together[f"level {k}"], name, mark, style)
    if len(curves) == 1:
        is_ours = first["source"] == OUR_CRITERION
        _violations(axes, curves[0], "threshold not met" if is_ours else "violated")
    if (bottom, top) != (None, None):
        axes.autoscale(axis="y")  # an open limit follows the data of all the panels that share it
        axes.set_ylim(bottom, top)
    notes(axes.figure).update(colours or {})
    _recolour(axes)


def plot_iterates(
    axes: Axes,
    problem: Problem,
    iterates: Array,
    label: str = "iterates",
    *,
    span: tuple[float, float] | None = None,
    levels: bool = True,
) -> None:
    """Draw one run on the graph of a function of one variable, or else on its level sets.

    With more than two variables, the picture is the plane in which the iterates spread most.

    Parameters
    ----------
    axes
        Where to draw.
    problem, iterates
        The function, and the run, with one row an iterate.
    label
        The run's name in the legend. That of a method gives the run its colour.
    span
        The ends of a graph. By default it reaches a little beyond the run and the minimiser.
    levels
        Whether to draw the level sets, or the components of a short sum.

    Examples
    --------
    >>> figure, (axes,) = sgdcheck.panels("parabola")
    >>> sgdcheck.plot_iterates(axes, sgdcheck.bundled_problem("parabola"), [[1], [-0.5]], "GD")
    >>> axes.get_legend_handles_labels()[1]
    ['the function', 'GD', 'start', 'minimiser']
    """
    path = np.asarray(iterates, float)
    if path.size < 2 * problem.d or path.size != len(path) * problem.d:
        raise InputError(f"a run needs at least two iterates, with {problem.d} numbers in each")
    for seen in outlines(problem, path.reshape(-1, problem.d), span):
        if levels or seen.quantity != Mark.BACKDROP:
            name = label if seen.quantity == Mark.PATH else seen.series
            line = plot_outline(
                axes, seen.quantity, name, seen.symbols["x"], seen.values, problem.d
            )
            notes(line).update(problem=[problem.name], constants=problem.summary)


def plot_outline(
    axes: Axes, mark: str, name: str, x: Any, y: Any, dimension: int, method: str = ""
) -> Line2D:
    """Draw one of the curves that `outlines` gives."""
    size, width = mpl.rcParams["lines.markersize"], mpl.rcParams["lines.linewidth"]
    is_marked, colour = len(x) < _MOST_MARKED, looks([name], method)[name].colour
    styles: dict[str, dict[str, Any]] = {
        Mark.BACKDROP: {"color": FAINT, "lw": 0.55 * width, "zorder": 1},
        Mark.GRAPH: {"color": "#555555", "lw": 0.8 * width, "zorder": 2},
        Mark.MINIMISER: {"color": INK, "marker": "*", "ls": "", "ms": 3 * size, "zorder": 6},
        Mark.PATH: {
            "color": colour,
            "marker": "o" * is_marked,
            "lw": width / (2 - 0.7 * is_marked),
        },
    }
    (line,) = axes.plot(x, y, label=plain(name), mew=0, **styles[mark])
    if mark == Mark.PATH:
        arrow = {"arrowstyle": "-|>", "color": colour, "shrinkB": size / 2, "linewidth": 0}
        for k in range(1, len(x)) if len(x) <= _MOST_ARROWS else ():
            axes.annotate("", (x[k], y[k]), (x[k - 1], y[k - 1]), arrowprops=arrow)
        axes.plot(x[0], y[0], "o", color=INK, mfc="white", ms=1.4 * size, zorder=5, label="start")
    if dimension == 1:
        axes.set(xlabel="$w$", ylabel="$F(w)$")
    else:
        axes.set_aspect("equal")
        axes.set_axis_off()
    notes(line).update(series=name, mark=mark, x=x, y=y)
    return line


def notes(artist: Artist) -> dict[str, Any]:
    """Return the artist's own dictionary, for the numbers that matplotlib does not keep."""
    noted: dict[str, Any] = vars(artist).setdefault("sgdcheck_notes", {})
    return noted


def evaluated(text: str, table: pd.DataFrame) -> Array:
    """Return the value of a formula in each row of a table."""
    if missing := set(formula(text).names) - set(table):
        raise InputError(f"the rows have no column {min(missing)!r}")
    symbols = {name: table[name].to_numpy(float) for name in formula(text).names}
    return np.broadcast_to(formula(text)(symbols), len(table))


def _thinned(curve: pd.DataFrame, is_log: bool) -> pd.DataFrame:
    curve = curve.drop_duplicates("x").sort_values("x")
    if is_log and curve["x"].max() > 0:
        curve = curve[curve["x"] > 0]
    if len(x := curve["x"].to_numpy()) <= 2 * _MOST_POINTS:
        return curve
    grid = (np.geomspace if is_log and x[0] > 0 else np.linspace)(x[0], x[-1], _MOST_POINTS)
    return curve.iloc[np.unique(np.searchsorted(x, grid - 1e-9 * abs(grid)))]


def _measurement(axes: Axes, curve: pd.DataFrame, top: float, scatter: bool) -> None:
    x, y, low, high = (curve[name].to_numpy() for name in ("x", "value", "low", "high"))
    tint = {"series": curve["series"].iloc[0], "method": curve["method"].iloc[0]}
    lost, size = y > top, mpl.rcParams["lines.markersize"]
    every = max(len(x) // _MARKERS_ON_A_LINE, 1)
    style: dict[str, Any] = {"markevery": (len(axes.lines) % every, every)}
    if scatter:
        style = {"linestyle": "", "markerfacecolor": "none", "markersize": 1.4 * size, "zorder": 4}
    (line,) = axes.plot(x, np.where(lost, np.nan, y), label=plain(tint["series"]), **style)
    notes(line).update(tint, mark=Mark.POINTS if scatter else Mark.LINE, x=x, y=y, low=low)
    notes(line).update(high=high, problem=[*curve["problem"][curve["role"] != Role.USER]])
    notes(line)["check"] = np.where(curve["role"] == Role.FOUND, Check.SEARCHED, Check.STABLE)
    if (shown := ~lost & (high < HUGE)).any():
        notes(axes.fill_between(x, low, high.clip(max=top), shown, alpha=0.15, lw=0)).update(tint)
    if lost.any():
        earlier = sum(
            other.get_marker() == "x" and np.size(other.get_xdata()) > 0 for other in axes.lines
        )
        heights, edge = np.full(lost.sum(), 0.97 - 0.045 * earlier), axes.get_xaxis_transform()
        notes(axes.plot(x[lost], heights, "x", transform=edge)[0]).update(tint)
        axes.plot([], [], "x", color=INK, label="diverged or above the scale")


def _bounds(axes: Axes, curves: Sequence[pd.DataFrame], name: str, top: float) -> None:
    """Draw one bound in black if it serves every curve, and else each in its curve's colour."""
    name, style = ("our threshold", ":") if name == OUR_CRITERION else (name, "--")
    bounded = [part for curve in curves if len(part := curve[curve["bound"].abs() < HUGE])]
    if not bounded:
        return
    union = pd.concat(bounded).sort_values("x")
    union = union.assign(bound=union["bound"].map(steady)).drop_duplicates(["x", "bound"])
    is_monotone = union["bound"].is_monotonic_increasing or union["bound"].is_monotonic_decreasing
    if len(bounded) == len(curves) and union["x"].is_unique and (is_monotone or len(curves) == 1):
        y = union["bound"]
        is_past_a_pole = (y * y.shift() < 0) & (y.diff().abs() > top)
        _level(axes, union["x"], y.mask(is_past_a_pole), name, Mark.BOUND, style)
        return
    for curve in bounded:
        line = _level(axes, curve["x"], curve["bound"], curve["series"].iloc[0], Mark.BOUND, style)
        line.set_label("")
        notes(line)["method"] = curve["method"].iloc[0]
    _level(axes, [], [], name, Mark.BOUND, style)


def _level(axes: Axes, x: Any, y: Any, name: str, mark: Mark, style: Any) -> Line2D:
    look = {"color": INK, "linestyle": style, "linewidth": 0.8 * mpl.rcParams["lines.linewidth"]}
    (line,) = axes.plot(
        x, y, marker="_" * (len(x) == 1), ms=14, zorder=3, label=plain(name), **look
    )
    notes(line).update(series=name, mark=mark, x=np.asarray(x), y=np.asarray(y))
    return line


def _violations(axes: Axes, curve: pd.DataFrame, label: str) -> None:
    """Shade the ranges of x in which the statement fails, out to halfway to the next point."""
    scale, violated = axes.xaxis.get_transform(), curve["violated"].to_numpy(float)
    x = scale.transform(curve["x"].to_numpy())
    edges = scale.inverted().transform(np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]]))
    ranges = edges[np.flatnonzero(np.diff(violated, prepend=0, append=0))].reshape(-1, 2)
    spans = [axes.axvspan(*ends, color=ALARM, alpha=0.13, lw=0, label=label) for ends in ranges]
    if spans:
        notes(spans[0]).update(series="", mark=Mark.VIOLATION, x=curve["x"].to_numpy(), z=violated)


def _recolour(axes: Axes) -> None:
    """Give each series one look in all the panels, now that their number may have grown."""
    children = (child for panel in axes.figure.axes for child in panel.get_children())
    tinted: list[Any] = [child for child in children if "method" in notes(child)]
    names = list(dict.fromkeys(notes(artist)["series"] for artist in tinted))
    for artist in tinted:
        look = looks(names, notes(artist)["method"])[notes(artist)["series"]]
        artist.set_color(notes(axes.figure).get(notes(artist)["series"], look.colour))
        if notes(artist).get("mark") in MEASUREMENTS:
            artist.set_marker(look.marker)
