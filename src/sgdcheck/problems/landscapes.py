"""Functions whose gradient is known exactly. A problem makes them stochastic by adding noise."""

from dataclasses import dataclass, field, replace
from math import sin, sqrt
from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array, Part, add_multiple, inner, squared_norms
from sgdcheck.problems.problem import Constants, Fact, Noise, Problem, gradients_by_parts

SMOOTH_AND_BOUNDED = frozenset(
    {Fact.SMOOTH, Fact.BOUNDED_BELOW, Fact.MINIMISER, Fact.BOUNDED_GRADIENT, Fact.BOUNDED_VARIANCE}
)


@dataclass(frozen=True, eq=False)
class Landscape:
    """A single component. `shape` holds the numbers that its two functions need."""

    value: Part  # (shape, points) -> values, with NumPy
    accumulate: Part
    shape: Array = field(default_factory=lambda: np.zeros((0, 0)))
    n: int = 1
    ridge: float = 0.0

    @property
    def data(self) -> tuple[Any, ...]:
        return (self.shape,)

    def values(self, points: Array) -> Array:
        return np.asarray(self.value(self.shape, points))

    def gradients(self, points: Array) -> Array:
        return gradients_by_parts(self, points)


def with_noise(problem: Problem, sigma: float, *, signs: bool = False) -> Problem:
    """Gaussian noise of total variance sigma^2, or +-sigma along the first axis."""
    noise = Noise(sigma, np.eye(1, problem.d)[0] if signs else None) if sigma > 0 else None
    return replace(problem, noise=noise, constants=replace(problem.constants, sigma=sigma))


def soft_norm(start: Any) -> Problem:
    """sqrt(1 + |w|^2): convex, but flat far out."""
    problem = _centred("soft norm", Landscape(_soft_norm, _soft_norm_gradient), start, 1.0, 1.0)
    return replace(problem, facts=problem.facts | {Fact.CONVEX})


def log_wells(start: Any) -> Problem:
    """sum log(1 + w_j^2): nonconvex, with one minimiser."""
    landscape = Landscape(_log_wells, _log_wells_gradient)
    return _centred("log wells", landscape, start, 2.0, sqrt(len(start)))


def ripples(start: Any) -> Problem:
    """sum (1 - cos w_j): nonconvex, with a lattice of minimisers."""
    return _centred("ripples", Landscape(_ripples, _ripples_gradient), start, 1.0, sqrt(len(start)))


def _centred(name: str, landscape: Landscape, start: Any, L: float, steepest: float) -> Problem:
    origin = np.zeros(len(start))
    lowest = float(landscape.values(origin))
    return Problem(
        name=name,
        objective=landscape,
        start=np.array(start, dtype=float),
        constants=Constants(L_F=L, gradient_bound=steepest, sigma=0.0, F_star=lowest),
        facts=SMOOTH_AND_BOUNDED,
        minimiser=origin,
    )


def _soft_norm(shape: Array, points: Array) -> Array:
    return np.asarray(np.sqrt(1 + squared_norms(points)))


def _soft_norm_gradient(data: Any, i: int, w: Array, weight: float, out: Array) -> None:
    add_multiple(weight / sqrt(1 + inner(w, w)), w, out)


def _log_wells(shape: Array, points: Array) -> Array:
    return np.asarray(np.log1p(points**2).sum(axis=-1))


def _log_wells_gradient(data: Any, i: int, w: Array, weight: float, out: Array) -> None:
    for j in range(len(w)):
        out[j] += weight * 2 * w[j] / (1 + w[j] * w[j])


def _ripples(shape: Array, points: Array) -> Array:
    return np.asarray((1 - np.cos(points)).sum(axis=-1))


def _ripples_gradient(data: Any, i: int, w: Array, weight: float, out: Array) -> None:
    for j in range(len(w)):
        out[j] += weight * sin(w[j])
