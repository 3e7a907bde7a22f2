"""Exact second moments of SGD on a sum of quadratics.

With e = w - w*, an update is e <- e - eta (H_i e + g_i). The moments E e and E ee' therefore follow
an affine map, z <- z + (A0 + eta A1 + eta^2 A2) z, and repeated squaring reaches any time at once.
The map is kept as its difference from the identity, in the eigenvectors of the mean Hessian, so
that a slow mode is not rounded away.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import isfinite

import numpy as np

from sgdcheck.core.arrays import Array
from sgdcheck.methods.samplers import Sampler, Uniform, Weighted
from sgdcheck.methods.schedules import Piecewise, Schedule
from sgdcheck.problems.parabolas import Parabolas
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import is_least_squares, linear_part
from sgdcheck.problems.rows import dense

# The map has about d^2/2 rows, and squaring it costs their cube.
MOST_DIMENSIONS = 32
_ROWS_AT_ONCE = 4096
# The powers of earlier steps are kept while their maps together have this many entries.
_KEPT_ENTRIES = 300_000


@dataclass(frozen=True, eq=False)
class Quadratics:
    """Draw i, of probability p_i, has the gradient c_i ((a_i a_i' + ridge) e + g_i)."""

    rows: Array
    ridge: float
    offsets: Array
    probabilities: Array
    corrections: Array
    batch_factor: float
    error: Array  # the mean of e at the start
    spread: float


def has_exact_moments(problem: Problem, sampler: Sampler) -> bool:
    is_quadratic = is_least_squares(problem) or isinstance(problem.objective, Parabolas)
    is_unbiased = isinstance(sampler, Uniform) or (
        isinstance(sampler, Weighted) and sampler.corrected
    )
    is_plain = problem.domain is None and problem.noise is None
    return is_quadratic and is_unbiased and is_plain and problem.d <= MOST_DIMENSIONS


def quadratics(problem: Problem, sampler: Sampler) -> Quadratics:
    objective, w_star, n = problem.objective, problem.w_star, problem.n
    if isinstance(objective, Parabolas):
        rows = np.sqrt(objective.curvatures)[:, None]
        offsets = (objective.curvatures * w_star + objective.slopes)[:, None]
    else:
        model = linear_part(problem)
        rows = dense(model.rows)
        offsets = model.slopes(w_star)[:, None] * rows + model.ridge * w_star
    return Quadratics(
        rows=rows,
        ridge=objective.ridge,
        offsets=offsets,
        probabilities=sampler.probabilities if isinstance(sampler, Weighted) else np.full(n, 1 / n),
        corrections=sampler.corrections(n),
        batch_factor=sampler.variance_factor(n) if isinstance(sampler, Uniform) else 1.0,
        error=problem.start - w_star,
        spread=problem.spread,
    )


class Moments:
    """The state z holds 1, E e and the upper triangle of E ee'.

    With `averaged` it goes on with E ue', E|u|^2 and E u'Hu, where u is the sum of the earlier e.
    """

    def __init__(self, system: Quadratics, *, averaged: bool = False) -> None:
        weights = np.sqrt(system.probabilities * system.corrections)
        _, singular, right = np.linalg.svd(np.linalg.qr(weights[:, None] * system.rows, mode="r"))
        d = len(system.error)
        self.curvatures = np.pad(singular**2, (0, d - len(singular))) + system.ridge
        self.pack = _packing(d)
        self.first, self.second = slice(1, 1 + d), slice(1 + d, 1 + d + len(self.pack))
        size = self.second.stop + (d * d + 2) * averaged
        self.maps = np.zeros((3, size, size))
        self._powers: dict[float, list[Array]] = {}
        self._add_mean_gradient()
        self._add_gradient_noise(system, right.T)
        if averaged:
            self._add_running_sum()
        error = right @ system.error
        second = np.outer(error, error) + system.spread**2 * np.eye(d)
        self.start = np.zeros(size)
        self.start[: self.second.stop] = [1.0, *error, *(self.pack @ second.ravel())]

    def expected(self, schedule: Schedule, times: Array) -> dict[str, Array]:
        """Each quantity after the given numbers of updates; infinity once it has overflowed."""
        with np.errstate(all="ignore"):
            jump = isinstance(schedule, Piecewise)
            states = self._jump(schedule, times) if jump else self._walk(schedule, times)
            diagonal = self._diagonal(states)
            values = {"distance": diagonal.sum(axis=1), "excess": diagonal @ self.curvatures / 2}
            if len(self.start) > self.second.stop:
                for name, sums in (("distance", states[:, -2]), ("excess", states[:, -1] / 2)):
                    values[f"average-{name}"] = np.where(
                        times > 0, sums / (1.0 * times) ** 2, values[name]
                    )
        return {name: np.where(np.isnan(value), np.inf, value) for name, value in values.items()}

    def hitting_time(self, schedule: Piecewise, target: float, limit: int) -> float:
        return float(self.hitting_times(schedule, [target], limit)[0])

    def hitting_times(self, schedule: Piecewise, targets: Sequence[float], limit: int) -> Array:
        """When E|e|^2 is first at most each of the falling targets; infinity if not by `limit`.

        Times at most 25% apart are tried, and each first crossing is narrowed down to one update.
        """
        found, reached = np.full(len(targets), np.inf), 0
        state, now, ceiling = self.start, 0, limit.bit_length()
        trace = self._diagonal(np.eye(len(state))).sum(axis=1)
        with np.errstate(all="ignore"):
            for eta, change in zip(
                schedule.steps, [*schedule.changes.tolist(), limit], strict=True
            ):
                while reached < len(targets) and (left := min(change, limit) - now) > 0:
                    bit = min(max(now.bit_length() - 3, 0), left.bit_length() - 1, ceiling)
                    later = state + self._power(eta, bit) @ state
                    if not isfinite(distance := trace @ later):
                        return found
                    if bit and distance <= targets[reached]:
                        ceiling = bit - 1
                        continue
                    state, now, ceiling = later, now + 2**bit, ceiling + 1
                    while reached < len(targets) and distance <= targets[reached]:
                        found[reached], reached = now, reached + 1
        return found

    def _diagonal(self, states: Array) -> Array:
        d = len(self.curvatures)
        return states[..., self.second] @ self.pack[:, :: d + 1]

    def _increment(self, eta: float) -> Array:
        return np.asarray(self.maps[0] + eta * self.maps[1] + eta * eta * self.maps[2])

    def _power(self, eta: float, bit: int) -> Array:
        """The increment of 2^bit updates."""
        if eta not in self._powers:
            while len(self._powers) * self.maps[0].size > _KEPT_ENTRIES:
                del self._powers[next(iter(self._powers))]
            self._powers[eta] = [self._increment(eta)]
        doubled = self._powers[eta]
        while len(doubled) <= bit:
            doubled.append(2 * doubled[-1] + doubled[-1] @ doubled[-1])
        return doubled[bit]

    def _jump(self, schedule: Schedule, times: Array) -> Array:
        assert isinstance(schedule, Piecewise)
        states, state, now = [], self.start, 0
        for time in times.tolist():
            for eta, change in zip(schedule.steps, [*schedule.changes.tolist(), time], strict=True):
                count = max(min(change, time) - now, 0)
                for bit in range(count.bit_length()):
                    if count >> bit & 1:
                        state = state + self._power(eta, bit) @ state
                now += count
            states.append(state)
        return np.array(states)

    def _walk(self, schedule: Schedule, times: Array) -> Array:
        """A step that changes at every update. Small maps are multiplied in pairs, all at once."""
        steps = schedule(np.arange(times[-1]))
        terms = np.column_stack([np.ones(len(steps)), steps, steps**2])
        states, state, size = [], self.start, len(self.start)
        for segment in np.split(terms, times[:-1]):
            if size > 16:
                for term in segment:
                    state = state + term @ (self.maps @ state)
            else:
                stack = (segment @ self.maps.reshape(3, -1)).reshape(-1, size, size)
                while len(stack):
                    if len(stack) % 2:
                        state, stack = state + stack[0] @ state, stack[1:]
                    stack = stack[::2] + stack[1::2] + stack[1::2] @ stack[::2]
            states.append(state)
        return np.array(states)

    def _add_mean_gradient(self) -> None:
        h = self.curvatures
        self.maps[1][self.first, self.first] = -np.diag(h)
        self.maps[1][self.second, self.second] = -self._entrywise(np.add.outer(h, h))
        self.maps[2][self.second, self.second] = self._entrywise(np.outer(h, h))

    def _add_gradient_noise(self, system: Quadratics, basis: Array) -> None:
        """The covariance of one draw's gradient, E (H_i e + g_i)(H_i e + g_i)' - H E[ee'] H."""
        rows, offsets, ridge = system.rows @ basis, system.offsets @ basis, system.ridge
        weights = system.probabilities * system.corrections**2
        d = len(basis)
        quadratic = -self._entrywise(np.outer(self.curvatures, self.curvatures))
        linear = np.zeros((len(self.pack), d))
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            a, g, p = (x[first : first + _ROWS_AT_ONCE] for x in (rows, offsets, weights))
            squares = _outers(a, a) @ self.pack.T
            quadratic += (squares.T * p) @ squares
            linear += 2 * self.pack @ ((_outers(a, g).T * p) @ a)
        if ridge:
            gram, identity = (rows.T * weights) @ rows, np.eye(d)
            quadratic += 2 * ridge * self.pack @ np.kron(gram, identity) @ self.pack.T
            quadratic += ridge**2 * weights.sum() * np.eye(len(self.pack))
            linear += 2 * ridge * self.pack @ np.kron((weights @ offsets)[:, None], identity)
        constant = self.pack @ ((offsets.T * weights) @ offsets).ravel()
        covariance = np.column_stack([constant, linear, quadratic])
        self.maps[2][self.second, : self.second.stop] += system.batch_factor * covariance

    def _add_running_sum(self) -> None:
        """u <- u + e, so E ue' <- (E ue' + E ee')(I - eta H) and E uu' gains the cross terms."""
        h, d = self.curvatures, len(self.curvatures)
        cross = slice(self.second.stop, self.second.stop + d * d)
        on_the_right = np.tile(h, d)
        self.maps[0][cross, self.second] = self.pack.T
        self.maps[1][cross, self.second] = -on_the_right[:, None] * self.pack.T
        self.maps[1][cross, cross] = -np.diag(on_the_right)
        for row, metric in ((-2, np.eye(d).ravel()), (-1, np.diag(h).ravel())):
            self.maps[0][row, cross] = 2 * metric
            self.maps[0][row, self.second] = self.pack @ metric

    def _entrywise(self, factors: Array) -> Array:
        return np.diag(self.pack**2 @ factors.ravel())


@cache
def _packing(d: int) -> Array:
    """The isometry from a flattened symmetric matrix to its upper triangle."""
    i, j = np.triu_indices(d)
    pack = np.zeros((len(i), d * d))
    pack[np.arange(len(i)), i * d + j] = pack[np.arange(len(i)), j * d + i] = 1.0
    return np.asarray(pack / np.linalg.norm(pack, axis=1, keepdims=True))


def _outers(left: Array, right: Array) -> Array:
    return np.asarray((left[:, :, None] * right[:, None, :]).reshape(len(left), -1))
