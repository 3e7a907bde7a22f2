"""The house style. A method keeps its colour and marker in every figure."""

from dataclasses import dataclass
from itertools import cycle
from typing import Any

import seaborn as sns
from matplotlib.axes import Axes as Canvas
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from sgdcheck.core.numbers import Axes

_BLUE, _ORANGE, _GREEN, _RED, _PURPLE, _BROWN, _, _GREY, _, _SKY = sns.color_palette("colorblind")
_PALE_GREEN, _DEEP_PURPLE, _PLUM = "#7ccba2", "#702f8a", "#a3195b"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
INK, FAINT, ALARM = "#222222", "#b5b5b5", _RED


@dataclass(frozen=True)
class Look:
    colour: Any
    marker: str  # none for what a theorem promises, which is dashed
    is_tuned: bool = False


def _tuned(colour: Any, marker: str) -> Look:
    """A method at its best keeps its hue, darker, with hollow markers."""
    return Look(tuple(0.55 * channel for channel in colour), marker, is_tuned=True)


_METHODS = {
    ("SGD", "GD", "constant", "SGD, η/b₀", "uniform", "with replacement"): Look(_BLUE, "o"),
    ("constant, Corollary 1.1", "GD, step η/b₀"): Look(_BLUE, "o"),
    ("GD, step 1/L",): Look(INK, "*"),
    ("best constant", "constant, tuned", "GD, tuned step", "SGD, tuned step"): _tuned(_BLUE, "o"),
    ("constant, prescribed", "Corollary 1.1's budget"): Look(_BLUE, ""),
    ("piecewise", "piecewise, Proposition 1.1"): Look(_ORANGE, "s"),
    ("piecewise, tuned",): _tuned(_ORANGE, "s"),
    ("SGD, 1/t", "SGD, η/(b₀√j)", "1/t"): Look(_SKY, "p"),
    ("piecewise, prescribed", "Proposition 1.1's budget"): Look(_ORANGE, ""),
    ("AdaGrad-Norm", "AdaGrad-Norm, η = 1"): Look(_GREEN, "^"),
    ("AdaGrad-Norm, η = F(w₀)", "AdaGrad-Norm, η = factor"): Look(_PALE_GREEN, "v"),
    ("AdaGrad-Norm, tuned η", "AdaGrad-Norm, tuned η and b₀"): _tuned(_GREEN, "^"),
    ("Ghadimi-Lan",): Look(_PURPLE, "D"),
    ("Ghadimi-Lan, knowing Δ",): Look(_DEEP_PURPLE, "P"),
    ("Ghadimi-Lan, σ × factor",): Look(_PURPLE, "X"),
    ("Ghadimi-Lan, L × factor",): Look(_PLUM, "s"),
    ("coordinate AdaGrad",): Look(_BROWN, "v"),
    ("RMSprop", "line search"): Look(_PURPLE, "P"),
    ("Adam", "cyclic", "SGD, step too long"): Look(_RED, "X"),
    ("SGD, step too short", "reshuffled"): Look(_SKY, "<"),
    ("squared norm", "importance", "Kaczmarz"): Look(_PURPLE, ">"),
    ("running mean", "tail average"): Look(INK, "d"),
    ("worst case", "worst of two components"): Look(INK, "D"),
}
_BY_NAME = {name: look for names, look in _METHODS.items() for name in names}
_OTHERS = [
    Look(*pair)
    for pair in zip((_BLUE, _ORANGE, _GREEN, _PURPLE, _RED, _SKY, _BROWN), "os^DvP<", strict=True)
]
VERDICTS = {
    "holds": Look(_GREEN, "o"),
    "not-refuted": Look(_BLUE, "s"),
    "vacuous": Look(_GREY, "d"),
    "refuted": Look(_RED, "X"),
    "control": Look(INK, "P"),
}


def looks(series: list[str]) -> dict[str, Look]:
    taken = {_BY_NAME[name].colour for name in series if name in _BY_NAME}
    spare = cycle([look for look in _OTHERS if look.colour not in taken] or _OTHERS)
    return {name: _BY_NAME.get(name) or next(spare) for name in series}


@dataclass(frozen=True)
class Medium:
    width: float  # in inches
    row_height: float
    columns: int
    font: float
    dpi: int


MEDIA = {"paper": Medium(7.4, 2.95, 2, 8.5, 125), "slides": Medium(13.33, 3.9, 3, 12.5, 144)}


def rc(medium: Medium) -> dict[Any, Any]:
    size = medium.font
    return dict(sns.axes_style("ticks")) | {
        "font.family": "DejaVu Sans",  # ships with matplotlib, so every machine draws alike
        "mathtext.fontset": "dejavusans",
        "font.size": size,
        "axes.titlesize": size + 0.5,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.7,
        "axes.grid": True,
        "grid.color": "#ededed",
        "xtick.labelsize": size - 1,
        "ytick.labelsize": size - 1,
        "legend.fontsize": size - 1.5,
        "legend.framealpha": 0.85,
        "legend.edgecolor": "none",
        "legend.labelspacing": 0.25,
        "lines.linewidth": size / 6,
        "lines.markersize": size / 2.2,
        "pdf.fonttype": 42,
    }


def label_axes(canvas: Canvas, axes: Axes, most_ticks: int = 8) -> None:
    canvas.set(xlabel=axes.x_label, ylabel=axes.y_label)
    for axis in (canvas.xaxis, canvas.yaxis):
        if axis.get_scale() == "log":
            low, high = axis.get_view_interval()
            subs = (1, 2, 5) if high < 60 * low else (1,)
            axis.set_major_locator(LogLocator(subs=subs, numticks=most_ticks))
            axis.set_minor_locator(NullLocator())
            # Plain text, since typesetting every tick as mathematics doubles the drawing time.
            axis.set_major_formatter(FuncFormatter(_tick))


def _tick(value: float, position: int) -> str:
    if 1e-2 <= value <= 1e3:
        return f"{value:g}"
    mantissa, exponent = f"{value:.0e}".split("e")
    return f"{mantissa}×".removeprefix("1×") + "10" + str(int(exponent)).translate(_SUPERSCRIPTS)


def plain(text: str) -> str:
    """Keeps a user's dollar signs from being typeset as mathematics."""
    return text.replace("$", r"\$")
