"""What a solver reports: measured values beside the symbols' values, and how far to trust them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import inf
from typing import Any, ClassVar

import numpy as np

from sgdcheck.core.arrays import EPSILON, ITERATE_FLOOR, Array, Real
from sgdcheck.problems.problem import Assumption


class Evidence(StrEnum):
    """Strongest first."""

    PROOF = "proof"
    EXACT = "exact"
    WORST_CASE = "worst-case"
    SAMPLED = "sampled"


_BASE_TOLERANCE = 1e-9
_SOLVER_TOLERANCE = 1e-6
# Rounding grows with the number of updates. Past this horizon it could reach a part in a thousand,
# and no result is called exact.
LONGEST_EXACT_HORIZON = 10**11
# Tightness counts only points after this many updates: every bound is tight at the start.
WARM_UP = 20


@dataclass(frozen=True, eq=False)
class Observation:
    """One quantity at several points, as an experiment's `measure` yields it.

    Parameters
    ----------
    quantity
        Its name.
    values
        A number; one number a point; or, where it is sampled, a row of replicates for each point.
    symbols
        Each has one value, or one value a point.
    series
        Its name in a figure's legend, where that is not the case's.
    updates
        How many updates lie behind each point. The margin for rounding grows with it.
    floor
        The size below which values are rounding. For a squared norm along a run, that is
        `Observation.ROUNDING` times its first value.
    overestimate
        Whether the truth may be lower, so that the values can confirm a bound but not refute it.

    Examples
    --------
    >>> sgdcheck.Observation("distance", [4.0, 1.0], {"t": np.array([1, 2]), "eta": 0.5}).at(1)
    {'t': 2.0, 'eta': 0.5}
    """

    ROUNDING: ClassVar[float] = ITERATE_FLOOR

    quantity: str
    values: Any
    symbols: Mapping[str, Real] = field(default_factory=dict)
    series: str = ""
    updates: Real = 0
    start: Real = 0.0  # the value before any update, where that helps the search
    cap: Real = inf  # what no replicate can exceed
    floor: Real = 0.0
    overestimate: Real = False
    # A worst case over part of the class: the truth may be higher.
    underestimate: bool = False
    worst_case: bool = False
    # Of many runs: what their mean or quantile is at least, at the stated error rate.
    is_limit: bool = False
    is_estimate: bool = False  # a guess at that limit, which guides the search and shows nothing
    assumptions: frozenset[Assumption] = frozenset(
        {Assumption.INDEPENDENT_DRAWS}
    )  # of the run, not the problem
    note: str = ""  # says what was left out, and why

    def __post_init__(self) -> None:
        if not (isinstance(self.values, np.ndarray) and self.values.ndim):
            object.__setattr__(self, "values", np.array(self.values, dtype=float, ndmin=1))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def evidence(self) -> Evidence:
        if self.values.ndim == 2 or self.is_limit:
            return Evidence.SAMPLED
        return Evidence.WORST_CASE if self.worst_case else Evidence.EXACT

    @property
    def tolerance(self) -> Array:
        """The margin that rounding, or a solver, may be responsible for."""
        base = _SOLVER_TOLERANCE if self.worst_case else _BASE_TOLERANCE
        # A longer run skips nearly all of its updates, and those add no rounding.
        updates = np.minimum(self.updates, float(LONGEST_EXACT_HORIZON))
        return self.column(base + 32 * EPSILON * updates)

    def column(self, value: Real) -> Array:
        is_column = isinstance(value, np.ndarray) and value.shape == self.values.shape[:1]
        return value if is_column else np.full(len(self), value)

    def at(self, point: int | np.integer) -> dict[str, float]:
        return {name: float(self.column(value)[point]) for name, value in self.symbols.items()}


def curve(quantity: str, x: Array, y: Array, series: str = "", **more: Real) -> Observation:
    """Make an observation of points to draw, in order, with `x` as their only symbol."""
    return Observation(quantity, np.asarray(y, dtype=float), {"x": np.asarray(x)}, series, **more)


def skipped(quantity: str, reason: str) -> Observation:
    return Observation(quantity, np.empty(0), note=reason)


def concatenated(parts: Sequence[Observation]) -> Observation:
    """Join the points of several observations of one kind."""
    lengths = [len(part) for part in parts]

    def joined(values: list[Real]) -> Real:
        if not any(isinstance(value, np.ndarray) for value in values):
            return values[0] if len(set(values)) == 1 else np.array(values).repeat(lengths)
        return np.concatenate([part.column(x) for part, x in zip(parts, values, strict=True)])

    fields = ("values", "updates", "start", "cap", "floor", "overestimate")
    return replace(
        parts[0],
        symbols={name: joined([part.symbols[name] for part in parts]) for name in parts[0].symbols},
        **{name: joined([getattr(part, name) for part in parts]) for name in fields},
    )
