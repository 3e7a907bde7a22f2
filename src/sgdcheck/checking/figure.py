"""How a claim declares its figure. The numbers are picked in `tabulate`, and drawn in `plots`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias


@dataclass(frozen=True)
class Curves:
    """Each matching case's measurement against a symbol, with the bound dashed over it."""

    title: str
    cases: str | tuple[str, ...] = "*"  # patterns for the cases' names; "tightest" is the search's
    x: str | None = None  # a formula; by default the setting's horizon
    quantity: str | None = None  # by default that of the claim's first statement
    also: str | None = None  # another quantity to draw on the same axes
    series: str = "*"
    by_case: bool = False  # whether the legend names cases even where they have a series
    only: tuple[str, ...] = ()  # conditions on the points to draw
    log: str = "xy"
    per: str | None = None  # a formula that divides both measurement and bound
    bound: bool = True
    guides: Mapping[str, str] = field(default_factory=dict)  # further formulas, by label
    x_label: str | None = None
    y_label: str | None = None
    y_limits: tuple[float | None, float] | None = None
    rates: bool = False  # whether the legend gives each curve's fitted slope
    scatter: bool = False


@dataclass(frozen=True)
class Margins:
    """Every case's closest approach to its bound, and its verdict."""

    title: str = "Each case at its worst"
    grouped: bool = True  # whether cases of one problem share a row


@dataclass(frozen=True)
class Counterexample:
    """The smallest case that refutes the claim, or else the one that comes closest."""

    x: str | None = None


@dataclass(frozen=True)
class Plane:
    """Paths in the plane. A series whose name starts with an underscore is a grey backdrop."""

    title: str
    cases: str
    quantity: str = "path"
    series: str = "*"


@dataclass(frozen=True)
class Image:
    """A value over a grid of two symbols: a picture, or a map of ratios on either side of 1."""

    title: str
    cases: str
    quantity: str
    series: str = "*"
    x: str = "x"
    y: str = "y"
    value: str = "value"  # a formula, in which `value` is the measurement
    ratio: str | None = None  # the label of the colour bar of a map of ratios


Panel: TypeAlias = Curves | Margins | Counterexample | Plane | Image


@dataclass(frozen=True)
class Table:
    """A row for each case and value of `rows`, and a column for each series."""

    caption: str
    quantity: str
    rows: tuple[str, ...]
    cases: str | tuple[str, ...] = "*"
    at: tuple[float, ...] = ()  # keeps these values of the first of `rows`


@dataclass(frozen=True)
class Figure:
    title: str  # the one point that the figure makes
    panels: tuple[Panel, ...]
    table: Table | None = None
    # If set, the panels are a grid this wide, with one legend, and the title is left to a caption.
    columns: int | None = None
