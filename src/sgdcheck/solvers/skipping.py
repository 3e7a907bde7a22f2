"""SGD with a constant step size on the cones, for far more updates than could be made one by one.

An update is idle if it draws a cone that holds the iterate. It then moves the iterate along the
axis by a fixed amount, which keeps it in that cone. So the number of idle updates in a row is
geometric, and they are made at once. The law of the iterates is that of SGD, up to rounding.
"""

from math import frexp
from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array
from sgdcheck.problems.cones import Cones, gradient_of_kind
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.samplers import Uniform
from sgdcheck.solvers.schedules import Piecewise
from sgdcheck.solvers.sgd import sgd

# An iterate can converge to a cone's edge. Within this angle of it an update is made and not
# skipped, which changes no law, and keeps rounding from deciding which draws a run gets.
_NEAR_THE_EDGE = 1e-9


def step_size(problem: Problem, method: Method) -> float | None:
    """Return the step size, if this is a run whose idle updates can be skipped."""
    is_sgd = method.algorithm is sgd(1.0).algorithm and method.sampler == Uniform()
    is_plain = not (problem.noise or problem.domain or problem.spread)
    steps = set(method.schedule.steps) if isinstance(method.schedule, Piecewise) else set()
    return float(*steps) if is_sgd and is_plain and len(steps) == 1 else None


def iterates(
    problem: Problem, eta: float, times: Array, runs: int, rng: np.random.Generator
) -> Array:
    """Return the iterates of independent runs, as (time, run, coordinate)."""
    from sgdcheck.solvers.compiler import compiled  # numba is slow to import

    cones = problem.objective
    assert isinstance(cones, Cones)
    with np.errstate(divide="ignore"):
        waits = -1 / np.log1p(-np.cumsum(cones.kinds[1]))
    points, recorded = np.tile(problem.start.astype(float), (runs, 1)), []
    for updates in np.diff(times, prepend=0.0):
        compiled(_advance)(cones.data, waits, points, eta, updates, rng)
        recorded.append(points.copy())
    return np.array(recorded)


def _is_outside(directions: Array, kind: int, x: float, y: float) -> Any:
    return directions[kind, 0] * abs(y) > (directions[kind, 1] - _NEAR_THE_EDGE) * x


def _advance(
    data: Any, waits: Array, points: Array, eta: float, updates: float, rng: np.random.Generator
) -> None:
    """`waits[k]` scales an exponential draw to the idle updates before a kind up to k is drawn."""
    directions, slope = data
    for run in range(len(points)):
        x, y, left = points[run, 0], points[run, 1], updates
        last_busy = 1  # of the kinds; the rows are never idle
        while left > 0:
            while last_busy + 1 < len(directions) and _is_outside(directions, last_busy + 1, x, y):
                last_busy += 1
            while last_busy > 1 and not _is_outside(directions, last_busy, x, y):
                last_busy -= 1
            idle = min(np.floor(rng.standard_exponential() * waits[last_busy]), left)
            x += idle * eta * slope
            if idle < left:
                # Each kind is as likely as all the earlier ones together.
                kind = max(last_busy + frexp(rng.random())[1], 0)
                along, across = gradient_of_kind(data, kind, x, y)
                x, y = x - eta * along, y - eta * across
            left -= idle + 1
        points[run, 0], points[run, 1] = x, y
