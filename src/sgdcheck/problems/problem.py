"""A problem: an objective, a start, its constants and the hypotheses that it meets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from math import isfinite, nan
from typing import Any, NamedTuple

import numpy as np

from sgdcheck.core.arrays import Array, Matrix, Part, squared_norms
from sgdcheck.core.errors import InputError
from sgdcheck.problems.domains import PLAIN_PROJECTIONS, Domain


class Assumption(StrEnum):
    """A hypothesis about a problem or a run that is not a comparison of numbers.

    A claim judges only the cases that meet all of its assumptions.

    Examples
    --------
    >>> sgdcheck.Assumption.CONVEX in sgdcheck.bundled_problem("log wells").assumptions
    False
    """

    SMOOTH = "F is L-smooth"
    BOUNDED_BELOW = "F is bounded below"
    MINIMISER = "F has a minimiser"
    CONVEX = "F is convex"
    STRONGLY_CONVEX = "F is strongly convex"
    SMOOTH_CONVEX_COMPONENTS = "each component is convex and L-smooth"
    STRONGLY_CONVEX_COMPONENTS = "each component is strongly convex"
    POLYAK_LOJASIEWICZ = "F meets the Polyak-Lojasiewicz inequality"
    QUADRATIC = "each component is quadratic"
    NONNEGATIVE = "no component is negative"
    AFFINE_VARIANCE = "the gradient noise has affine variance"
    BOUNDED_GRADIENT = "the gradient of F is bounded"
    BOUNDED_VARIANCE = "the gradient noise has bounded variance"
    CONSISTENT = "the system is consistent"
    INDEPENDENT_DRAWS = "the indices are drawn independently"


class Plain(NamedTuple):
    """Components in NumPy alone: `gradient(w, i, **numbers)` has a row for each row of w and i."""

    gradient: Part
    value: Part
    numbers: Mapping[str, Any]


class Objective:
    """F(w) = mean of n components + ridge |w|^2/2.

    `accumulate(data, i, w, weight, out)` adds weight x the gradient of component i to `out`, and
    `evaluate(data, i, w)` is its value, both without the ridge. They are compiled into the engine's
    loop, and `data` is passed to them there.
    """

    @property
    def n(self) -> int:
        return 1

    @property
    def ridge(self) -> float:
        return 0.0

    @property
    def kinds(self) -> tuple[Array, Array]:
        """One index for each distinct component, and the share of those that equal it."""
        return np.arange(self.n), np.full(self.n, 1 / self.n)

    @property
    def whole(self) -> tuple[Array, Array]:
        """The indices and weights from which the compiled loop makes up F."""
        return self.kinds

    @property
    def is_quadratic(self) -> bool:
        return False

    @property
    def data(self) -> tuple[Any, ...]:
        return ()

    @property
    def accumulate(self) -> Part | None:
        return None

    @property
    def evaluate(self) -> Part | None:
        return None

    @property
    def plain(self) -> Plain | None:
        return None

    def values(self, points: Array) -> Array:
        raise NotImplementedError

    def gradients(self, points: Array) -> Array:
        raise NotImplementedError


def gradients_by_parts(objective: Objective, points: Array) -> Array:
    """Return the gradient of F at each point, by running `accumulate` uncompiled."""
    assert objective.accumulate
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
    mu_min: float = nan  # the least of a component
    mu_PL: float = nan  # F's constant in the Polyak-Lojasiewicz inequality
    sigma2: float = nan  # the mean squared component gradient at the minimiser
    sigma: float = nan  # a bound on the gradient noise's standard deviation, at every point
    sigma1: float = nan  # where the variance is only at most sigma^2 + sigma1^2 |grad F|^2
    gradient_bound: float = nan  # a bound on the norm of the gradient of F, at every point
    component_bound: float = nan  # the same for each component
    F_star: float = nan  # the infimum of F; a lower bound where F has no known minimiser


@dataclass(frozen=True)
class Noise:
    """Noise added to an exact gradient, with E|noise|^2 = sigma^2.

    It is Gaussian, or else has two values along `direction`, which can be enumerated: a push
    forward, and `odds` times as often a smaller one back.
    """

    sigma: float
    direction: Array | None = None
    odds: int = 1

    @property
    def outcomes(self) -> Array | None:
        if self.direction is None:
            return None
        sizes = np.repeat([self.odds**0.5, -(self.odds**-0.5)], [1, self.odds])
        return np.outer(self.sigma * sizes, self.direction)


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """A function with a start. `problem`, `bundled_problem` and `load_problem` make one.

    Attributes
    ----------
    name, start, minimiser, n, d
        The minimiser is None where it is unknown. There are n components in d dimensions.
    constants, assumptions
        Its smoothness, curvature and noise, and the hypotheses that it meets. Both are computed.
    eps0, Delta, start_gradient
        At the start: the squared distance, the excess loss and the squared gradient norm.

    Examples
    --------
    >>> parabola = sgdcheck.problem([[2.0]], [2.0])
    >>> float(parabola.constants.L_F), float(parabola.Delta), parabola.gradients(parabola.start)
    (4.0, 2.0, array([-4.]))
    """

    name: str
    objective: Objective
    start: Array
    constants: Constants = field(default_factory=Constants)
    assumptions: frozenset[Assumption] = frozenset()
    minimiser: Array | None = None
    spread: float = 0.0  # the standard deviation of each coordinate of a random start
    noise: Noise | None = None
    domain: Domain | None = None
    penalty: float = 0.0  # the regulariser is penalty x |w|_1, and counts towards F*

    @property
    def kinds(self) -> tuple[Array, Array]:
        """One index for each distinct outcome of a draw, and its probability."""
        if self.noise is None or self.noise.direction is None:
            return self.objective.kinds
        return np.arange(2), np.array([1, self.noise.odds]) / self.n

    @property
    def smoothness(self) -> Array:
        """Of each component, or else a bound on it."""
        return np.asarray(getattr(self.objective, "smoothness", [self.constants.L_max] * self.n))

    @property
    def rows(self) -> Matrix:
        """The matrix of a linear model."""
        return self._of_a_linear_model("rows")

    @property
    def targets(self) -> Array:
        return np.asarray(self._of_a_linear_model("targets"))

    def _of_a_linear_model(self, part: str) -> Any:
        if not hasattr(self.objective, part):
            raise InputError(f"{self.name} is no linear model, and has no {part}")
        return getattr(self.objective, part)

    def values(self, points: Array) -> Array:
        """Return F, without any regulariser, at each point along the last axis."""
        return self.objective.values(points)

    def gradients(self, points: Array) -> Array:
        return self.objective.gradients(points)

    def predictions(self, w: Array) -> Array:
        """Return the output of a linear model or a network on each of its rows."""
        return np.asarray(self._of_a_linear_model("predictions")(w))

    def squared_gradients(self, w: Array) -> Array:
        """Return the squared norm of each component's gradient."""
        return np.asarray(self._of_a_linear_model("component_gradient_norms2")(w))

    def with_noise(self, sigma: float, *, signs: bool = False, odds: int = 1) -> "Problem":
        """Add noise of variance sigma^2 to the gradient.

        It is Gaussian or, with `signs`, has two values along the first axis.
        """
        noise = Noise(sigma, np.eye(1, self.d)[0] if signs else None, odds) if sigma > 0 else None
        return replace(self, noise=noise, constants=replace(self.constants, sigma=sigma))

    def onto_domain(self, points: Array) -> Array:
        """Project each row onto the domain."""
        domain = self.domain
        return PLAIN_PROJECTIONS[domain.project](points, domain.size) if domain else points

    def excess(self, points: Array) -> Array:
        regulariser = self.penalty and self.penalty * np.abs(points).sum(axis=-1)
        return np.asarray(self.objective.values(points) + regulariser - self.constants.F_star)

    @property
    def n(self) -> int:
        """How many outcomes a sampler chooses from."""
        is_listed = self.noise is not None and self.noise.direction is not None
        return self.noise.odds + 1 if self.noise and is_listed else self.objective.n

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
        return float(self.excess(self._starts).mean())

    @property
    def _starts(self) -> Array:
        """Points with the mean and the covariance of the start."""
        if not self.spread:
            return self.start
        shifts = self.spread * np.sqrt(self.d) * np.eye(self.d)
        return np.asarray(self.start + np.vstack([shifts, -shifts]))

    @property
    def summary(self) -> dict[str, float]:
        """Its size, and those of its main constants that exist."""
        shown = ("L_max", "L_mean", "L_F", "mu", "sigma2", "sigma", "gradient_bound", "F_star")
        constants = {name: getattr(self.constants, name) for name in shown}
        known = {"n": self.objective.n, "d": self.d, **constants, "Delta": self.Delta}
        return {name: float(value) for name, value in known.items() if isfinite(value)}

    @cached_property
    def curvature(self) -> float:
        """The largest eigenvalue of the Hessian at the minimiser, by central differences."""
        h, gradients = 1e-5, self.objective.gradients
        shifts = h * np.eye(self.d)
        hessian = (gradients(self.w_star + shifts) - gradients(self.w_star - shifts)) / (2 * h)
        return float(np.linalg.eigvalsh(hessian)[-1])

    @cached_property
    def start_gradient(self) -> float:
        """The squared norm of the gradient at the start, in expectation as `Delta` is."""
        return float(np.mean(squared_norms(self.objective.gradients(self._starts))))
