"""Carries out an experiment's plans."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import shorten

import numpy as np

from sgdcheck.checks.experiment import COMMON_DRAWS, Case, Context, Experiment, Role
from sgdcheck.checks.observation import Observation
from sgdcheck.core.cores import shared_out
from sgdcheck.core.seeds import derive
from sgdcheck.problems.problem import Assumption
from sgdcheck.solvers import agreement, replay
from sgdcheck.solvers.run import Records, Run, blocks, joined

# The name of the searched case that gives a bound its tightness.
TIGHTEST = "tightest"
# Such as the noise of a consistent system, which differs between processors.
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Origin:
    """The member of a family that a searched case is."""

    family: str
    parameters: Mapping[str, float]

    def __str__(self) -> str:
        return f"{self.family} ({', '.join(f'{k} = {v:g}' for k, v in self.parameters.items())})"


@dataclass(frozen=True, eq=False)
class Measured:
    """All that judging needs to know of a case."""

    name: str
    role: Role
    assumptions: frozenset[Assumption]
    observations: Sequence[Observation] = field(default_factory=tuple)
    origin: Origin | None = None
    problem: str = ""
    constants: Mapping[str, float] = field(default_factory=dict)


def ranges_of_constants(cases: Iterable[Measured]) -> dict[str, dict[str, list[float]]]:
    """Return the least and the largest value of each constant, by the problem's name.

    A user's problem may have the name of one of ours, and must not get its definition.
    """
    values: dict[str, dict[str, list[float]]] = {}
    for case in cases:
        # One component in n gives constants as small as 1/n, which are no rounding.
        least = _ROUNDING if case.constants.get("n", 1) < 1 / _ROUNDING else 0.0
        for name, value in case.constants.items() if case.role != Role.USER else ():
            seen = values.setdefault(case.problem, {}).setdefault(name, [np.inf, -np.inf])
            value = 0.0 if abs(value) < least else value
            seen[:] = min(seen[0], value), max(seen[1], value)
    return values


def measure(experiment: Experiment, case: Case, context: Context) -> Measured:
    plan = experiment.plan(case, context)
    is_thorough = case.role != Role.FOUND or context.is_confirming
    for run in plan.runs.values() if is_thorough else ():
        agreement.check_engine(run.problem, run.method, run.record)

    def part(item: tuple[Run, range]) -> Records:
        run, block = item
        name = "" if run.stream == COMMON_DRAWS else case.name
        return recorded(run, derive(context.seed, name), block)

    work = [(run, block) for run in plan.runs.values() for block in blocks(run)]
    parts = iter(shared_out(part, work) if is_thorough else map(part, work))
    results = {key: joined([next(parts) for _ in blocks(run)]) for key, run in plan.runs.items()}
    problem, observations = case.problem, tuple(plan.observe(results))
    constants = {} if case.role == Role.FOUND else problem.summary
    return Measured(
        case.name, Role(case.role), problem.assumptions, observations, None, problem.name, constants
    )


def measure_all(
    experiment: Experiment, cases: Sequence[Case], context: Context, report: Callable[[str], None]
) -> list[Measured]:
    method = shorten(experiment.method, 80, placeholder=" ...")

    def one(k: int) -> Measured:
        report(f"case {k + 1} of {len(cases)}: {method}")
        return measure(experiment, cases[k], context)

    return shared_out(one, range(len(cases)))


def recorded(run: Run, seed: int, block: range) -> Records:
    # Imported late: numba takes half a second to load.
    from sgdcheck.solvers.draws import Draws
    from sgdcheck.solvers.ensemble import simulate_block

    if run.problem.objective.accumulate:
        return simulate_block(run, seed, block)
    indices, _ = Draws(run, seed, block).chunk(np.arange(run.times[-1]))
    return replay.records(run, indices.swapaxes(0, 1))
