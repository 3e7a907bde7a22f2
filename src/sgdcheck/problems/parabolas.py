"""Sums of scalar parabolas, f_i(w) = h_i w^2/2 + s_i w, on which Theorem 1 is nearly tight.

A component of curvature 0 may still have a slope, which least squares cannot express.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array, Part
from sgdcheck.problems.problem import Constants, Fact, Problem


def _accumulate(data: Any, i: int, w: Array, weight: float, out: Array) -> None:
    curvatures, slopes = data
    out[0] += weight * (curvatures[i] * w[0] + slopes[i])


@dataclass(frozen=True, eq=False)
class Parabolas:
    curvatures: Array
    slopes: Array
    ridge: float = 0.0

    @property
    def n(self) -> int:
        return len(self.curvatures)

    @property
    def smoothness(self) -> Array:
        return self.curvatures

    def component_gradient_norms2(self, w: Array) -> Array:
        return np.asarray((self.curvatures * w + self.slopes) ** 2)

    @property
    def data(self) -> tuple[Any, ...]:
        return self.curvatures, self.slopes

    @property
    def accumulate(self) -> Part:
        return _accumulate

    def values(self, points: Array) -> Array:
        w = points[..., 0]
        return np.asarray(self.curvatures.mean() * w**2 / 2 + self.slopes.mean() * w)

    def gradients(self, points: Array) -> Array:
        return np.asarray(self.curvatures.mean() * points + self.slopes.mean())


def parabolas(name: str, curvatures: Any, slopes: Any, start: float) -> Problem:
    objective = Parabolas(np.array(curvatures, dtype=float), np.array(slopes, dtype=float))
    mu = float(objective.curvatures.mean())
    minimiser = np.array([-objective.slopes.mean() / mu])
    constants = Constants(
        L_max=float(objective.curvatures.max()),
        L_mean=mu,
        L_F=mu,
        mu=mu,
        sigma2=float(objective.component_gradient_norms2(minimiser).mean()),
        F_star=float(objective.values(minimiser)),
    )
    facts = {Fact.SMOOTH, Fact.BOUNDED_BELOW, Fact.MINIMISER, Fact.CONVEX}
    return Problem(
        name=name,
        objective=objective,
        start=np.array([start], dtype=float),
        constants=constants,
        facts=frozenset(facts | {Fact.STRONGLY_CONVEX, Fact.SMOOTH_CONVEX_COMPONENTS}),
        minimiser=minimiser,
    )


def parabola(start: float, name: str = "parabola") -> Problem:
    """w^2/2."""
    return parabolas(name, [1.0], [0.0], start)


def rare_curvature(
    kappa: int, sigma: float, start: float = 1.0, L: float = 1.0, name: str = "rare curvature"
) -> Problem:
    """Curvature L in one draw out of `kappa` and 0 otherwise, with independent noise +-sigma."""
    curvatures = np.zeros(2 * kappa)
    curvatures[:2] = L
    return parabolas(name, curvatures, sigma * np.tile([1.0, -1.0], kappa), start)
