"""A problem: an objective, a start, its constants and the hypotheses that it meets."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from functools import cached_property
from math import nan
from typing import Any, Protocol

import numpy as np

from sgdcheck.core.arrays import Array, Part, squared_norms
from sgdcheck.problems.domains import Domain


class Fact(StrEnum):
    """A hypothesis about a problem or a run that is not a comparison of numbers."""

    SMOOTH = "F is L-smooth"
    BOUNDED_BELOW = "F is bounded below"
    MINIMISER = "F has a minimiser"
    CONVEX = "F is convex"
    STRONGLY_CONVEX = "F is strongly convex"
    SMOOTH_CONVEX_COMPONENTS = "each component is convex and L-smooth"
    BOUNDED_GRADIENT = "the gradient of F is bounded"
    BOUNDED_VARIANCE = "the gradient noise has bounded variance"
    CONSISTENT = "the system is consistent"
    INDEPENDENT_DRAWS = "the indices are drawn independently"


class Objective(Protocol):
    """F(w) = mean of n components + ridge |w|^2/2.

    `accumulate(data, i, w, weight, out)` adds weight x the gradient of component i, without the
    ridge, to `out`. It is compiled into the engine's loop, and `data` is passed to it there.
    """

    @property
    def n(self) -> int: ...
    @property
    def ridge(self) -> float: ...
    @property
    def data(self) -> tuple[Any, ...]: ...
    @property
    def accumulate(self) -> Part: ...
    def values(self, points: Array) -> Array: ...
    def gradients(self, points: Array) -> Array: ...


def gradients_by_parts(objective: Objective, points: Array) -> Array:
    """The gradient of F at each point, by running `accumulate` uncompiled."""
    data, out = objective.data, objective.ridge * points
    for index in np.ndindex(points.shape[:-1]):
        for i in range(objective.n):
            objective.accumulate(data, i, points[index], 1 / objective.n, out[index])
    return out


@dataclass(frozen=True, kw_only=True)
class Constants:
    """What theorems ask of a problem. NaN marks a constant that does not exist."""

    L_max: float = nan  # the largest smoothness constant of a component
    L_mean: float = nan  # their mean
    L_F: float = nan  # the smoothness constant of F
    mu: float = 0.0  # the strong convexity of F
    sigma2: float = nan  # the mean squared component gradient at the minimiser
    sigma: float = nan  # a bound on the gradient noise's standard deviation, at every point
    gradient_bound: float = nan  # a bound on the norm of the gradient of F, at every point
    F_star: float = nan  # the infimum of F; a lower bound where F has no known minimiser


@dataclass(frozen=True)
class Noise:
    """Noise added to an exact gradient, with E|noise|^2 = sigma^2.

    It is Gaussian, or else +-sigma along `direction`, whose two outcomes can be enumerated.
    """

    sigma: float
    direction: Array | None = None

    @property
    def outcomes(self) -> Array | None:
        if self.direction is None:
            return None
        return np.stack([self.sigma * self.direction, -self.sigma * self.direction])


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    name: str
    objective: Objective
    start: Array
    constants: Constants = field(default_factory=Constants)
    facts: frozenset[Fact] = frozenset()
    minimiser: Array | None = None
    spread: float = 0.0  # the standard deviation of each coordinate of a random start
    noise: Noise | None = None
    domain: Domain | None = None

    @property
    def n(self) -> int:
        """How many outcomes a sampler chooses from."""
        outcomes = self.noise.outcomes if self.noise else None
        return self.objective.n if outcomes is None else len(outcomes)

    @property
    def d(self) -> int:
        return len(self.start)

    @property
    def w_star(self) -> Array:
        if self.minimiser is None:
            raise ValueError(f"{self.name} has no known minimiser")
        return self.minimiser

    @cached_property
    def eps0(self) -> float:
        """E|w0 - w*|^2."""
        if self.minimiser is None:
            return nan
        return float(squared_norms(self.start - self.minimiser)) + self.d * self.spread**2

    @cached_property
    def Delta(self) -> float:
        """F(w0) - F*. For a random start it is the expectation, exactly so where F is quadratic."""
        starts = self.start
        if self.spread:
            shifts = self.spread * np.sqrt(self.d) * np.eye(self.d)
            starts = starts + np.vstack([shifts, -shifts])
        return float(self.objective.values(starts).mean()) - self.constants.F_star

    @property
    def summary(self) -> dict[str, float]:
        """Its size, and those of its constants that exist."""
        known = {"n": self.objective.n, "d": self.d, **asdict(self.constants), "Delta": self.Delta}
        return {name: float(value) for name, value in known.items() if np.isfinite(value)}

    @cached_property
    def start_gradient(self) -> float:
        """The squared norm of the gradient at the start."""
        return float(squared_norms(self.objective.gradients(self.start)))
