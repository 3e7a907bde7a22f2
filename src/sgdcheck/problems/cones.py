"""Nested cones in the plane, on which SGD's stationary error comes close to its upper bound.

The components 0 and 1 are (a.w)^2/2 + a.w, for two unit rows a that lie almost across the first
axis. They throw the iterate off that axis. Each other component is half the squared distance to a
cone about the axis, plus a slight slope that keeps the minimiser at 0. Cone k has the components
from 2^k up to 2^(k + 1), and is wider than cone k - 1. So the iterate meets the cones from the
outside in, and they turn it back to the axis while hardly shortening it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array, Part, squared_norms
from sgdcheck.core.errors import InputError
from sgdcheck.problems.problem import Assumption, Constants, Objective, Plain, Problem

_MOST_CONES = 500  # the squares of the probabilities must not underflow
_MOST_COMPONENTS = 2**24  # for the engine, which keeps a number for each


def gradient_of_kind(data: Any, kind: int, x: float, y: float) -> tuple[float, float]:
    """The kinds 0 and 1 are the two rows, and the kind k + 1 is cone k."""
    directions, slope = data
    cos, sin = directions[kind, 0], directions[kind, 1]
    if kind < 2:
        residual = cos * x + sin * y + 1
        return residual * cos, residual * sin
    if cos * x + sin * abs(y) < 0:  # the cone's nearest point is its apex
        return x - slope, y
    distance = max(cos * abs(y) - sin * x, 0.0)
    return -distance * sin - slope, np.copysign(distance * cos, y)


def kind_of(i: int) -> int:
    kind = 0
    while i >> kind:
        kind += 1
    return kind


def accumulate(data: Any, i: int, w: Array, weight: float, out: Array) -> None:
    along, across = gradient_of_kind(data, kind_of(i), w[0], w[1])
    out[0] += weight * along
    out[1] += weight * across


def evaluate(data: Any, i: int, w: Array) -> Any:
    along, across = gradient_of_kind(data, kind_of(i), w[0], w[1])
    if i < 2:
        return (along**2 + across**2 - 1) / 2
    return ((along + data[1]) ** 2 + across**2) / 2 - data[1] * w[0]


def cone_gradient(w: Array, i: Array, directions: Array, slope: float) -> Any:
    unit = directions[np.frexp(1.0 * i)[1]]
    edge = np.where(w * [0, 1] < 0, -unit, unit)
    nearest = np.maximum((edge * w).sum(axis=1, keepdims=True), 0) * edge
    is_outside = unit[:, :1] * abs(w[:, 1:]) > unit[:, 1:] * w[:, :1]
    of_row = ((unit * w).sum(axis=1, keepdims=True) + 1) * unit
    return np.where(i[:, None] < 2, of_row, is_outside * (w - nearest) - [slope, 0])


def cone_value(w: Array, i: Array, directions: Array, slope: float) -> Any:
    unit = directions[np.frexp(1.0 * i)[1]]
    (cos, sin), x, height, z = unit.T, w[:, 0], abs(w[:, 1]), (unit * w).sum(axis=1)
    beyond_edge = np.maximum(cos * height - sin * x, 0)
    squared = np.where(cos * x + sin * height < 0, x**2 + height**2, beyond_edge**2)
    return np.where(i < 2, z**2 / 2 + z, squared / 2 - slope * x)


@dataclass(frozen=True, eq=False)
class Cones(Objective):
    directions: Array  # of the two rows, and then of each cone's upper edge

    @property
    def n(self) -> int:
        return 1 << len(self.directions) - 1

    @cached_property
    def kinds(self) -> tuple[Array, Array]:
        first = np.append(0, 2.0 ** np.arange(len(self.directions) - 1))
        shares = np.maximum(first, 1) / float(self.n)
        return first.astype(int) if self.n <= _MOST_COMPONENTS else first, shares

    @property
    def slope(self) -> float:
        return float(2 * self.directions[0, 0] / (self.n - 2))

    @property
    def data(self) -> tuple[Any, ...]:
        return self.directions, self.slope

    @property
    def accumulate(self) -> Part:
        return accumulate

    @property
    def evaluate(self) -> Part:
        return evaluate

    @property
    def plain(self) -> Plain:
        numbers = {"directions": self.directions, "slope": self.slope}
        return Plain(cone_gradient, cone_value, numbers)

    def values(self, points: Array) -> Array:
        return self._mean(cone_value, points).reshape(points.shape[:-1])

    def gradients(self, points: Array) -> Array:
        return self._mean(cone_gradient, points).reshape(points.shape)

    def _mean(self, of: Part, points: Array) -> Array:
        rows, kinds = points.reshape(-1, 2), zip(*self.kinds, strict=True)
        return np.asarray(sum(p * of(rows, np.full(len(rows), i), *self.data) for i, p in kinds))


def is_beyond_the_engine(problem: Problem) -> bool:
    return isinstance(problem.objective, Cones) and problem.objective.n > _MOST_COMPONENTS


def require_within_the_engine(problem: Problem) -> None:
    if is_beyond_the_engine(problem):
        raise InputError(
            f"{problem.name} has more than {_MOST_COMPONENTS:,} components, which is too many to "
            "run update by update. Take fewer cones, or make them a case of a claim about SGD"
        )


def cones(count: int = 6, tilt: float = 0.3, angle: float = 0.4) -> Problem:
    """Return so many cones, with half-angles evenly spaced up to `angle`, started at the minimiser.

    The rows are (tilt, +-sqrt(1 - tilt^2)).
    """
    if not (count in range(1, _MOST_CONES + 1) and 0 < tilt < 1 and 0 < angle < np.pi / 2):
        raise InputError(
            f"the cones need a count from 1 to {_MOST_CONES}, a tilt between 0 and 1, and an angle "
            "between 0 and pi/2"
        )
    rows = np.array([[tilt, sign * np.sqrt(1 - tilt**2)] for sign in (1, -1)])
    angles = angle * np.arange(1, count + 1) / count
    objective = Cones(np.vstack([rows, np.column_stack([np.cos(angles), np.sin(angles)])]))
    indices, shares = objective.kinds
    at_minimiser = cone_gradient(np.zeros((len(indices), 2)), indices, *objective.data)
    # Inside every cone only the rows curve. Behind the apex each cone adds the identity.
    least, largest = np.linalg.eigvalsh(shares[0] * rows.T @ rows).tolist()
    smoothness = squared_norms(objective.directions)
    constants = Constants(
        L_max=float(smoothness.max()),
        L_mean=float(shares @ smoothness),
        L_F=largest + float(shares[2:].sum()),
        mu=least,
        mu_min=0.0,
        mu_PL=least,
        sigma2=float(shares @ squared_norms(at_minimiser)),
        F_star=0.0,
    )
    return Problem(
        name="cones",
        objective=objective,
        start=np.zeros(2),
        minimiser=np.zeros(2),
        constants=constants,
        assumptions=frozenset(
            {
                Assumption.SMOOTH,
                Assumption.BOUNDED_BELOW,
                Assumption.MINIMISER,
                Assumption.CONVEX,
                Assumption.STRONGLY_CONVEX,
                Assumption.SMOOTH_CONVEX_COMPONENTS,
                Assumption.POLYAK_LOJASIEWICZ,
            }
        ),
    )
