"""Where an experiment is searched: its own families, its class's, and PEPit's worst functions."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from functools import partial
from math import isnan, sqrt
from typing import Any, TypeAlias

import numpy as np

from sgdcheck.checks.experiment import STEP_RANGES, Case, Context, Experiment, Role
from sgdcheck.checks.solve import recorded
from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.problems.classes import FunctionClass, Word
from sgdcheck.problems.family import Family, Shape, families, length_among
from sgdcheck.problems.knots import knotted
from sgdcheck.problems.members import FITTED, members
from sgdcheck.problems.parabolas import parabola
from sgdcheck.problems.problem import Assumption, Constants, Problem
from sgdcheck.solvers import pep
from sgdcheck.solvers.run import Run
from sgdcheck.solvers.schedules import steps_at

# The numbers of updates that PEPit is asked about, with one component and with two.
PEP_UPDATES = {1: (1, 2, 4, 7), 2: (2, 3)}
# PEPit's strongly convex class needs mu < L.
_ROUNDEST = 0.99

Member: TypeAlias = tuple[Problem, Mapping[str, Any]]


def searched_families(experiment: Experiment, context: Context) -> dict[str, Family]:
    """Return the class's families and the experiment's own, which replace any of the same name."""
    extra = context.step_ranges
    idle = {"eta": 1.0} if context.replaces_eta else {}

    def with_users_step(family: Family, unused: Container[str] = ()) -> Family:
        fixed = {name: value for name, value in idle.items() if name in family.ranges}

        def member(**parameters: Any) -> Any:
            return family.build(**fixed, **{k: v for k, v in parameters.items() if k not in unused})

        ranges = {name: span for name, span in family.ranges.items() if name not in idle}
        return Family(family.name, ranges | extra, member)

    in_probability = "delta" in experiment.symbols and not context.in_expectation
    shapes = members(experiment.on, in_probability=in_probability) if experiment.on else ()
    searched = {family.name: with_users_step(family, extra) for family in experiment.families}
    for shape in shapes:
        searched.setdefault(shape[0], with_users_step(_with_runs(shape, experiment, context)))
    return searched


def _with_runs(shape: Shape, experiment: Experiment, context: Context) -> Family:
    """Cross a shape with the parameters of the runs, and let it follow their delta or steps."""
    (name, build, ranges), varied = shape, dict(experiment.varied)
    if "delta" in ranges and "delta" in varied:
        ranges = {**ranges, "delta": varied.pop("delta")}

    def family(**more: Any) -> Family:
        return families([(name, partial(build, **more), ranges)], **varied)[0]

    def member(**parameters: Any) -> Member:
        problem, runs = unfitted.build(**parameters)
        if name in FITTED:
            steps = _step_sizes(experiment, context, Case(problem, runs, name, Role.FOUND))
            problem, runs = family(steps=steps).build(**parameters)
        return problem, {**runs, "deltas": (runs["delta"],)} if "delta" in ranges else runs

    unfitted = family()
    return replace(unfitted, build=member)


def _step_sizes(experiment: Experiment, context: Context, case: Case) -> Array:
    """Measure the step sizes that the case's method takes down a straight slope.

    The slope is as steep as the case's start. This serves adaptive methods and momentum too.
    """
    subject, slope = experiment.plan(case, context).subject, sqrt(case.problem.start_gradient)
    if subject is None:
        raise InputError("the method cannot be made for it")
    last = case[length_among(experiment.varied)]
    line = knotted("straight slope", [0, 1], [-slope, -slope], start=0.0)
    run = Run(line, replace(subject.method, measures={}), np.arange(last + 1), ("iterate",))
    iterates = recorded(run, 0, range(1))["iterate"].ravel()
    if not np.isfinite(iterates).all():
        raise InputError("the method overflows on a straight slope")
    return np.asarray(np.maximum(np.diff(iterates), 0) / slope)


def pep_questions(experiment: Experiment, case: Case) -> Iterator[dict[str, Any]]:
    """Yield the parameters of worst functions that share this case's constants and run."""
    of, problem = experiment.on, case.problem
    assert of
    constants, is_sum = problem.constants, Word.FINITE_SUM in of
    if Word.SMOOTH in of:
        L = constants.L_max if is_sum else constants.L_F
        mu = min(of.values(problem).get("mu", 0.0), _ROUNDEST * L)
        extent = {"L": L, "mu": -L if Word.NONCONVEX in of else mu}
    else:
        extent = {"G": of.values(problem)["G"]}
    extent["start"] = problem.Delta if Word.NONCONVEX in of else problem.eps0
    runs = {
        name: case[name] for name in (*experiment.varied, *STEP_RANGES) if name in case.parameters
    }
    is_noisy = is_sum and Word.SMOOTH in of and of.is_convex and constants.sigma2 > 0
    for count in (1, 2) if is_noisy else (1,):
        noise = {"components": 2, "sigma2": constants.sigma2} if count > 1 else {}
        for last in PEP_UPDATES[count] if extent["start"] > 0 or noise else ():
            yield (
                {f"its {name}": value for name, value in (extent | noise).items()}
                | runs
                | {length_among(experiment.varied): last}
            )


def pep_refusal(of: FunctionClass) -> str | None:
    is_mixed = {Word.SMOOTH, Word.LIPSCHITZ} <= of.words
    if (
        is_mixed
        or of.words & {Word.QUADRATIC, Word.NONNEGATIVE}
        or (Word.SMOOTH not in of and Word.CONVEX not in of)
    ):
        return "its worst functions would lie outside this class"
    return None


def worst_function(
    experiment: Experiment, context: Context, parameters: Mapping[str, Any]
) -> Problem:
    """Ask PEPit for a worst function. The method is made for a stand-in with its constants."""
    extent = pep.Extent(
        **{name[4:]: x for name, x in parameters.items() if name.startswith("its ")}
    )
    L, mu = extent.L, max(extent.mu, 0.0)
    constants = Constants(
        L_max=L,
        L_mean=L,
        L_F=L,
        mu=mu,
        mu_min=mu,
        mu_PL=mu,
        sigma2=extent.sigma2,
        sigma=0.0,
        sigma1=0.0,
        gradient_bound=extent.G,
        component_bound=extent.G,
        F_star=0.0,
    )
    start = (extent.start * (2 if extent.mu < 0 else 1)) ** 0.5
    stand_in = replace(parabola(start), constants=constants, assumptions=frozenset(Assumption))
    subject = experiment.plan(Case(stand_in, parameters, pep.NAME, Role.FOUND), context).subject
    if subject is None or subject.updates > max(PEP_UPDATES[extent.components]):
        raise InputError("the run is too long for it")
    # The stand-in has no domain, so a step size that uses the diameter is refused here.
    steps_at(subject.method.schedule, np.arange(subject.updates))
    if reason := pep.refusal(subject.method, subject.quantity, extent.components):
        raise InputError(reason)
    if isnan((worst := pep.WorstCase(extent, *subject)).value):
        raise InputError("its solver did not reach its accuracy")
    return worst.function()
