"""Two components that curve on opposite sides, on which SGD wanders more than on any quadratic."""

from dataclasses import dataclass, replace
from typing import Any

from sgdcheck.core.arrays import Array, Part
from sgdcheck.problems.parabolas import parabolas
from sgdcheck.problems.problem import Objective, Problem


def _accumulate(data: Any, i: int, w: Array, weight: float, out: Array) -> None:
    out[0] += weight * (1 + max(w[0], 0.0) if i == 0 else -1 + min(w[0], 0.0))


@dataclass(frozen=True, eq=False)
class _Hinges:
    mean: Objective
    n: int = 2
    ridge: float = 0.0
    data: tuple[Any, ...] = (0.0,)

    @property
    def accumulate(self) -> Part:
        return _accumulate

    def values(self, points: Array) -> Array:
        return self.mean.values(points)

    def gradients(self, points: Array) -> Array:
        return self.mean.gradients(points)


def two_hinges() -> Problem:
    """The gradients 1 + max(w, 0) and -1 + min(w, 0), from the minimiser 0.

    On each side of 0 they are those of two parabolas, which therefore have the same constants.
    """
    twin = parabolas("two hinges", [1, 0], [1, -1], start=0.0)
    return replace(twin, objective=_Hinges(twin.objective))
