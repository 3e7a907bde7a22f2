"""What can be recorded, from the state of a block of replicates after t updates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdcheck.core.arrays import Array, squared_norms
from sgdcheck.engine.compiler import compiled
from sgdcheck.engine.loops import LEAST, STEPS, TOTAL
from sgdcheck.problems.problem import Problem


@dataclass
class State:
    problem: Problem
    iterates: Array
    sums: Array
    memory: Array
    tallies: Array
    average_from: int
    t: int = 0

    @property
    def average(self) -> Array:
        """The mean of the iterates before the current one."""
        count = self.t - self.average_from
        return self.sums / count if count > 0 else self.iterates

    def distance(self, points: Array) -> Array:
        out = np.empty(len(points))
        compiled(_distances)(np.ascontiguousarray(points), self.problem.w_star, out)
        return out

    def excess(self, points: Array) -> Array:
        return self.problem.objective.values(points) - self.problem.constants.F_star


def _distances(points: Array, centre: Array, out: Array) -> None:
    """In one pass, since on sparse data a record can cost as much as hundreds of updates."""
    for r in range(len(points)):
        total = 0.0
        for j in range(len(centre)):
            total += (points[r, j] - centre[j]) ** 2
        out[r] = total


RECORDERS: dict[str, Callable[[State], Array]] = {
    "iterate": lambda state: state.iterates,
    "average": lambda state: state.average,
    "distance": lambda state: state.distance(state.iterates),
    "excess": lambda state: state.excess(state.iterates),
    "average-distance": lambda state: state.distance(state.average),
    "average-excess": lambda state: state.excess(state.average),
    "gradient": lambda state: squared_norms(state.problem.objective.gradients(state.iterates)),
    "b": lambda state: np.sqrt(state.memory[:, 0, 0]),
    "least-gradient": lambda state: state.tallies[:, LEAST],
    "mean-gradient": lambda state: state.tallies[:, TOTAL] / max(state.t, 1),
    "steps": lambda state: state.tallies[:, STEPS],
}
# These follow the exact gradient at every update, which is dear where gradients are sampled.
TALLIED = frozenset({"least-gradient", "mean-gradient", "steps"})
