"""The house style. A hue names a method in every figure, and its shades name problems or steps."""

from collections.abc import Sequence
from colorsys import hls_to_rgb, rgb_to_hls
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import AutoLocator, FuncFormatter, LogLocator, MaxNLocator, NullLocator

_BLUE, _ORANGE, _GREEN, _PURPLE, _TEAL = "#0173b2", "#de8f05", "#029e73", "#8a55b8", "#1aa7b8"
_OLIVE, _BROWN, _TAN, _PINK, _INDIGO = "#8f9222", "#7a4a38", "#c49a6c", "#e27cc0", "#332288"
_WINE, _ROSE, _SLATE = "#882255", "#cc6677", "#5f7482"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKERS = "os^Dv<>Ph"
# The ticks within a decade, by the ratio that a logarithmic axis spans at most.
_TICKS = {6: (1, 1.5, 2, 3, 5, 7), 15: (1, 2, 5), 120: (1, 3)}
# Red is kept for what breaks a bound, and for the controls that must.
INK, FAINT, ALARM = "#222222", "#b5b5b5", "#d62728"


@dataclass(frozen=True)
class Look:
    colour: Any
    marker: str  # none for what a theorem guarantees, which is dashed
    is_tuned: bool = False
    is_wide: bool = False  # so that it still shows where another method's line lies on it


def shade(colour: Any, lightness: float) -> Any:
    """Return the colour at another lightness, and less saturated so that it does not glare."""
    tone, _, saturation = rgb_to_hls(*to_rgb(colour))
    return hls_to_rgb(tone, lightness, min(saturation, 0.95 - 0.6 * lightness))


def shades(colour: Any, count: int, lightest: float = 0.68, darkest: float = 0.16) -> list[Any]:
    """Return shades from light to dark, whose order survives in greyscale."""
    return [shade(colour, level) for level in np.linspace(lightest, darkest, count)]


def _tuned(colour: Any, marker: str) -> Look:
    """Return the look of a tuned method: its own hue, darker, with hollow markers."""
    return Look(shade(colour, 0.19), marker, is_tuned=True)


_METHODS = {
    ("SGD", "projected SGD", "constant", "SGD, η/b₀", "SGD, uniform"): Look(_BLUE, "o"),
    ("constant, Corollary 1.1",): Look(_BLUE, "o"),
    ("SGD, step 1/L",): Look(_BLUE, "P"),
    ("GD", "GD, step η/b₀"): Look(_BLUE, "o", is_wide=True),
    ("GD, step 1/L",): Look(INK, "*"),
    ("best constant", "constant, tuned", "GD, tuned step", "SGD, tuned step"): _tuned(_BLUE, "o"),
    ("prescribed constant", "SGD, step too short"): Look(shade(_BLUE, 0.68), "<"),
    ("SGD, step too long",): Look(shade(_BLUE, 0.19), ">"),
    ("constant, prescribed", "Corollary 1.1's budget", "Theorem 1's bound"): Look(_BLUE, ""),
    ("piecewise", "piecewise, Proposition 1.1"): Look(_ORANGE, "s"),
    ("piecewise, tuned",): _tuned(_ORANGE, "s"),
    ("prescribed piecewise",): Look(shade(_ORANGE, 0.7), "D"),
    ("piecewise, prescribed", "Proposition 1.1's budget"): Look(_ORANGE, ""),
    ("Proposition 1.1's bound",): Look(_ORANGE, "."),
    ("Theorem 3's bound",): Look(_GREEN, ""),
    ("Ghadimi-Lan's bound",): Look(_PURPLE, ""),
    ("SGD, 1/t", "SGD, η/(b₀√j)", "1/t"): Look(_OLIVE, "p"),
    ("AdaGrad-Norm", "AdaGrad-Norm, η = 1", "AdaGrad-Norm, η = factor"): Look(_GREEN, "^"),
    ("AdaGrad-Norm, η = F(w₀)",): Look("#7ccba2", "v"),
    ("AdaGrad-Norm, tuned η", "AdaGrad-Norm, tuned η and b₀"): _tuned(_GREEN, "^"),
    ("Ghadimi-Lan", "Ghadimi-Lan, σ × factor"): Look(_PURPLE, "D"),
    ("Ghadimi-Lan, knowing Δ", "Ghadimi-Lan, L × factor"): Look(shade(_PURPLE, 0.76), "P"),
    ("a user's steps",): Look(_PURPLE, "o"),
    ("coordinate AdaGrad",): Look(_BROWN, "v"),
    ("RMSprop",): Look(_PINK, "P"),
    ("Adam",): Look(_INDIGO, "X"),
    ("line search", "scikit-learn's default"): Look(_SLATE, "h"),
    ("SGD, reshuffled",): Look(_TAN, "<"),
    ("SGD, importance",): Look(_ROSE, ">"),
    ("randomized Kaczmarz",): Look(_TEAL, "o"),
    ("uniform Kaczmarz",): Look(shade(_TEAL, 0.2), "^"),
    ("cyclic Kaczmarz",): Look(_WINE, "s"),
    ("running mean", "tail average"): Look(INK, "d"),
    ("PEPit's worst case",): Look(INK, "D"),
}
_BY_NAME = {name: look for names, look in _METHODS.items() for name in names}


def looks(series: Sequence[str], method: str) -> dict[str, Look]:
    """Give each series a look. Those that name no method take shades of the figure's own."""
    named = {
        name: Look(ALARM, "X") for name in series if name.startswith(("control", "counterexample"))
    } | _BY_NAME
    others = [name for name in series if name not in named]
    hue = _BY_NAME[method].colour if method in _BY_NAME else _BLUE
    colours = shades(hue, len(others)) if len(others) > 1 else [hue] * len(others)
    return named | {
        name: Look(colour, _MARKERS[k % len(_MARKERS)])
        for k, (name, colour) in enumerate(zip(others, colours, strict=True))
    }


def distinct_looks(series: Sequence[str], unmarked: Sequence[str]) -> dict[str, Look]:
    """Give each of several methods' series a look. A name begins with its method and a comma."""
    found = dict.fromkeys(unmarked, Look(INK, "")) | {
        n: _BY_NAME[n] for n in series if n in _BY_NAME
    }
    families: dict[str, list[str]] = {}
    for name in series:
        if name not in found:
            families.setdefault(name.split(",")[0], []).append(name)
    taken = {look.marker for look in found.values()}
    markers = cycle([marker for marker in "osDhpd^v<>P" if marker not in taken] or "o")
    spare = cycle((_SLATE, _ROSE, _TEAL, _OLIVE, _BROWN, _INDIGO))
    for method, names in families.items():
        look = _BY_NAME.get(method) or Look(next(spare), "")
        colours = shades(look.colour, len(names), darkest=0.24) if names[1:] else [look.colour]
        for name, colour in zip(names, colours, strict=True):
            found[name] = replace(look, colour=colour, marker=next(markers))
    return found


@dataclass(frozen=True)
class Medium:
    width: float  # in inches
    row_height: float
    font: float
    dpi: int


MEDIA = {"paper": Medium(7.4, 2.35, 9, 180), "slides": Medium(13.33, 4.0, 15.5, 144)}


def rc(medium: Medium) -> dict[Any, Any]:
    size = medium.font
    inked = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
    return dict.fromkeys(inked, ".15") | {
        "figure.figsize": (medium.width, medium.row_height),
        "figure.dpi": medium.dpi,
        "axes.axisbelow": True,
        "lines.solid_capstyle": "round",
        "patch.edgecolor": "w",
        "patch.force_edgecolor": True,
        "font.family": "DejaVu Sans",  # ships with matplotlib, so every machine draws alike
        "mathtext.fontset": "dejavusans",
        "font.size": size,
        "axes.titlesize": size,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": size / 13,
        "axes.ymargin": 0.07,
        "axes.grid": True,
        "grid.color": "#ededed",
        "xtick.labelsize": 0.88 * size,
        "ytick.labelsize": 0.88 * size,
        "legend.fontsize": 0.88 * size,
        "legend.frameon": False,
        "legend.labelspacing": 0.3,
        "legend.columnspacing": 1.4,
        "lines.linewidth": size / 6,
        "lines.markersize": size / 2.2,
        "pdf.fonttype": 42,
    }


def plain_ticks(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "log":
            low, high = axis.get_view_interval()
            subs = next((ticks for span, ticks in _TICKS.items() if high < span * low), (1,))
            axis.set_major_locator(
                LogLocator(subs=subs, numticks=6 if axis.axis_name == "x" else 7)
            )
            axis.set_minor_locator(NullLocator())
            # Plain text, since typesetting every tick as mathematics doubles the drawing time.
            axis.set_major_formatter(FuncFormatter(_tick))
        elif axis is axes.xaxis and isinstance(axis.get_major_locator(), AutoLocator):
            is_whole = all(
                np.all(np.asarray(line.get_xydata())[:, 0] % 1 == 0) for line in axes.lines
            )
            axis.set_major_locator(MaxNLocator(5, integer=is_whole, steps=[1, 2, 2.5, 5, 10]))


def _tick(value: float, position: int) -> str:
    if 1e-2 <= value < 1e4:
        return f"{value:g}"
    mantissa, exponent = f"{value:.1e}".replace(".0e", "e").split("e")
    return f"{mantissa}×".removeprefix("1×") + "10" + str(int(exponent)).translate(_SUPERSCRIPTS)


def plain(text: str) -> str:
    """Keep a user's dollar signs from being typeset as mathematics."""
    return text.replace("$", r"\$")


def typeset(latex: str) -> str:
    """Return a label of this mathematics, or of its source if matplotlib cannot set it."""
    try:
        MathTextParser("path").parse(f"${latex}$")
    except ValueError:
        return plain(latex)
    return f"${latex}$"
