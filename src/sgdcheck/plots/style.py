"""The house style. A method keeps its colour and marker in every figure."""

from dataclasses import dataclass
from itertools import cycle
from typing import Any

import seaborn as sns

_BLUE, _ORANGE, _GREEN, _RED, _PURPLE, _BROWN, _, _GREY, _, _SKY = sns.color_palette("colorblind")
INK, FAINT, ALARM = "#222222", "#b5b5b5", _RED


@dataclass(frozen=True)
class Look:
    colour: Any
    marker: str


_METHODS = {
    ("SGD", "GD", "constant", "SGD, η/b₀", "uniform", "with replacement"): Look(_BLUE, "o"),
    ("constant, prescribed",): Look(_BLUE, ""),
    ("piecewise",): Look(_ORANGE, "s"),
    ("SGD, 1/t", "SGD, η/(b₀√j)", "1/t"): Look(_SKY, "p"),
    ("piecewise, prescribed",): Look(_ORANGE, ""),
    ("AdaGrad-Norm",): Look(_GREEN, "^"),
    ("best constant", "Ghadimi-Lan"): Look(_PURPLE, "D"),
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


def plain(text: str) -> str:
    """Keeps a user's dollar signs from being typeset as mathematics."""
    return text.replace("$", r"\$")
