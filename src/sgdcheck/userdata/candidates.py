"""The schedules that are tried on a user's problem."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sgdcheck.checks import distances
from sgdcheck.checks.comparisons import method_of, prescribed_schedules
from sgdcheck.checks.experiment import Case, Context, scheduled
from sgdcheck.core.arrays import Array
from sgdcheck.core.grammar import listing, require_known
from sgdcheck.problems.classes import function_class
from sgdcheck.problems.problem import Assumption, Problem
from sgdcheck.problems.regression import is_least_squares, linear_part
from sgdcheck.solvers.run import Run
from sgdcheck.solvers.samplers import Reshuffled, Uniform
from sgdcheck.solvers.schedules import Decay, Schedule, constant, halving

BASELINE, OWN = "scikit-learn's default schedule", "your own"
_STAGES = 8
# A user's step may use the symbols of this class, and these.
_CLASS = function_class("smooth, strongly convex, finite sum")
_MEANINGS = {"B": "the batch size", "t": "the number of updates", "T": "the budget"}


@dataclass(frozen=True)
class Candidate:
    family: str
    schedule: Schedule
    recipe: str
    guarantee: str = ""
    is_averaged: bool = False  # whether the answer is the mean of the run's second half
    is_reshuffled: bool = False
    b0: float | None = None  # of AdaGrad-Norm, whose eta is the schedule

    @property
    def name(self) -> str:
        return self.family + ", reshuffled" * (self.is_reshuffled and self.family != BASELINE)

    def reshuffled(self) -> "Candidate":
        return replace(self, is_reshuffled=True, guarantee="")

    def run(self, problem: Problem, batch: int, times: Array, replicates: int) -> Run:
        sampler = Reshuffled(batch) if self.is_reshuffled else Uniform(batch)
        method = method_of([self.schedule, self.b0] if self.b0 else [self.schedule], sampler)
        record = "average-excess" if self.is_averaged else "excess"
        return Run(problem, method, times, (record,), replicates, average_from=int(times[-1]) // 2)


Family = Callable[[float], Candidate]  # of its first step


def as_printed(value: float) -> float:
    """So that what is run is what the user reads."""
    return float(f"{value:.3g}")


def families(problem: Problem, T: int) -> list[Family]:
    """Of those that have one name, only the best is ranked."""
    is_covered = distances.is_covered(problem)
    b0 = as_printed(np.sqrt(problem.start_gradient))

    def fixed(step: float) -> Candidate:
        is_safe = is_covered and step < 1 / problem.constants.L_max
        guarantee = "Theorem 1, down to its floor" if is_safe else ""
        return Candidate("best constant", constant(step), f"{step:g}", guarantee)

    def piecewise(step: float) -> Candidate:
        schedule = halving(step, _STAGES, T)
        recipe = f"{step:g}, halved every {schedule.lengths[0]} updates"
        return Candidate("piecewise", schedule, recipe)

    def decaying(step: float, t0: int) -> Candidate:
        c, guarantee = as_printed(step * t0), "Robbins and Monro, in the limit" * is_covered
        return Candidate("1/t", Decay(c, t0), f"{c:g}/(t + {t0})", guarantee)

    def averaged(step: float) -> Candidate:
        recipe = f"{step:g}, averaging the second half"
        return Candidate("tail average", constant(step), recipe, is_averaged=True)

    def adagrad(step: float) -> Candidate:
        eta = as_printed(4 * step * b0)
        guarantee = "Theorem 3" * (Assumption.BOUNDED_GRADIENT in problem.assumptions)
        recipe = f"eta = {eta:g}, b0 = {b0:g}"
        return Candidate("AdaGrad-Norm", constant(eta), recipe, guarantee, b0=b0)

    slow, fast = (partial(decaying, t0=max(T // parts, 1)) for parts in (10, 300))
    return [fixed, piecewise, slow, fast, averaged, adagrad]


def baseline(problem: Problem) -> Candidate:
    """Return the steps of scikit-learn's SGDRegressor or SGDClassifier, with the ridge as alpha."""
    if is_least_squares(problem):
        schedule, recipe = Decay(0.01, 1.0, 0.25), "0.01/(t + 1)^0.25"
    else:
        alpha = linear_part(problem).ridge or 1e-4
        schedule = Decay(1 / alpha, alpha**-0.75)
        recipe = f"{schedule.c:g}/(t + {schedule.t0:g})"
    return Candidate(BASELINE, schedule, recipe, is_reshuffled=True)


def prescribed(problem: Problem, context: Context, T: int) -> Iterator[Candidate]:
    if not distances.is_covered(problem):
        return
    fixed, staged = prescribed_schedules(problem, context.eps).values()
    guarantee = f"Corollary 1.1, after {fixed.lengths[0]:.3g} updates"
    yield Candidate("prescribed constant", fixed.capped(T), f"{fixed.steps[0]:.3g}", guarantee)
    recipe = f"{staged.steps[0]:.3g} to {staged.steps[-1]:.3g} in {len(staged.steps)} levels"
    guarantee = f"Proposition 1.1, after {sum(staged.lengths):.3g} updates"
    yield Candidate("prescribed piecewise", staged.capped(T), recipe, guarantee)


def own(problem: Problem, context: Context, T: int) -> Iterator[Candidate]:
    symbols = _CLASS.values(problem) | {"B": context.batch}
    symbols |= {"T": T, "eps": context.eps * problem.eps0}
    for k, text in enumerate(dict.fromkeys(filter(None, context.own_steps))):
        stepped = replace(context, step=text)
        with listing(_CLASS.symbols | _MEANINGS | {"eps": "the target error"}):
            require_known(stepped.step_names, [*symbols, "t"], text)
        schedule, _ = scheduled(Case(problem), stepped, constant(0.0), symbols)
        yield Candidate(f"{OWN} {k + 1}" if k else OWN, schedule, " ".join(text.split()))
