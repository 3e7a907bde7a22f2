"""Schedules and noise in the plain form that a replay takes."""

import ast
from typing import Any

import numpy as np

from sgdcheck.core.grammar import names, parse
from sgdcheck.evidence.replays import Replay
from sgdcheck.methods.samplers import Uniform
from sgdcheck.methods.schedules import Schedule, Written, stages
from sgdcheck.problems.problem import Problem


def batch_kicks(problem: Problem, batch: int) -> list[float]:
    """The equally likely values of a batch's noise along the first axis."""
    if problem.noise is None or problem.noise.outcomes is None:
        return [0.0]
    batches, _ = Uniform(batch).outcomes(problem.n)
    return [float(kick) for kick in problem.noise.outcomes[batches, 0].mean(axis=1)]


def replay_of(function: Any, schedule: Schedule, updates: float, **arguments: Any) -> Replay:
    plain = {
        k: v.tolist() if isinstance(v, np.ndarray | np.generic) else v for k, v in arguments.items()
    }
    code = {}
    if isinstance(schedule, Written):
        tree = parse(schedule.text)
        bound = "".join(
            f", {name}={float(schedule.symbols[name])!r}" for name in sorted(names(tree) - {"t"})
        )
        code["stages"] = (
            f"[((lambda t{bound}: {ast.unparse(tree)})(t), 1) for t in range({int(updates)})]"
        )
    return Replay(function, {**plain, "stages": stages(schedule, int(updates))}, code)
