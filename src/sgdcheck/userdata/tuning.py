"""Each family at its best step, chosen on random numbers that the ranking never sees."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from sgdcheck.checks.budget import is_small, larger_budgets
from sgdcheck.checks.experiment import Context
from sgdcheck.core.cores import shared_out
from sgdcheck.core.seeds import derive
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.ensemble import simulate
from sgdcheck.solvers.tuning import tune
from sgdcheck.userdata.candidates import Candidate, Family, as_printed, families

# The first steps that are tried, in powers of 2 about 1/L_mean.
_GRID, _COARSE_GRID = range(-12, 9, 2), (-8, -4, -2)
# A step is unstable if a run has this many times the starting loss after its first eighth.
_SWOLLEN = 10
# On noisy data these two keep gaining from more updates.
_PATIENT_FAMILIES = ("piecewise", "tail average")


def tuned(problem: Problem, context: Context, T: int) -> list[Candidate]:
    """Tune each family, both with replacement and reshuffled."""
    excess = cache(partial(_excess, problem, context, T, 8 if is_small(problem) else 3))
    unit = _unit(problem, context)

    def pair(family: Family) -> dict[Candidate, float]:
        step = _best_step(lambda step: excess(family(step)), unit, _GRID)
        other = _best_step(lambda step: excess(family(step).reshuffled()), step, [0])
        return {each: excess(each) for each in (family(step), family(other).reshuffled())}

    losses = {c: x for both in shared_out(pair, families(problem, T)) for c, x in both.items()}
    worst_first = sorted(losses, key=losses.__getitem__, reverse=True)
    return list({candidate.name: candidate for candidate in worst_first}.values())


def with_more_updates(problem: Problem, context: Context, target: float) -> dict[int, float]:
    """Return the excess loss at ever larger budgets, until it is below the target."""

    def reached(T: int, family: Family) -> float:
        excess = cache(lambda step: _excess(problem, context, T, 3, family(step).reshuffled()))
        return excess(_best_step(excess, _unit(problem, context), _COARSE_GRID))

    found = {}
    for T in larger_budgets(problem, context.budget or 0, context.batch):
        patient = [each for each in families(problem, T) if each(1.0).family in _PATIENT_FAMILIES]
        found[T] = min(shared_out(partial(reached, T), patient))
        if found[T] <= target:
            break
    return found


def _unit(problem: Problem, context: Context) -> float:
    return min(context.batch / problem.constants.L_mean, 4 / problem.constants.L_F)


def _best_step(excess: Callable[[float], float], unit: float, powers: Iterable[float]) -> float:
    grid = [(power,) for power in powers]
    (best,) = tune(lambda power: excess(as_printed(unit * 2.0 ** power[0])), grid, (1,), halvings=1)
    return as_printed(unit * 2.0**best)


def _excess(problem: Problem, context: Context, T: int, runs: int, candidate: Candidate) -> float:
    run = candidate.run(problem, context.batch, np.array([-(-T // 8), T]), runs)
    early, last = simulate(replace(run, stream="tuning"), derive(context.seed))[run.record[0]]
    is_stable = early.max() <= _SWOLLEN * (problem.Delta + problem.constants.F_star)
    return max(float(last.mean()), 0.0) if is_stable and np.isfinite(last).all() else np.inf
