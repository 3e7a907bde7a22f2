"""SGD with a constant step on a strongly convex sum."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sgdcheck.checking.family import Range, families
from sgdcheck.checking.setting import Case, Context, Plan, Role, Setting, known
from sgdcheck.core.arrays import log_times
from sgdcheck.evidence import worst_case
from sgdcheck.evidence.observation import WARM_UP
from sgdcheck.methods.samplers import Uniform
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.hinges import two_hinges
from sgdcheck.problems.parabolas import rare_curvature
from sgdcheck.problems.problem import Problem
from sgdcheck.settings.shared import errors, suites
from sgdcheck.settings.shared.horizons import until_settled
from sgdcheck.settings.shared.quadratic_families import QUADRATICS, two_parabolas
from sgdcheck.settings.terms import strongly_convex


def adopt(problem: Problem, role: Role, context: Context) -> Iterator[Case]:
    for share in (0.5, 0.1, 0.02):
        series = f"ηL = {share:g}"
        parameters = {"eta": share / problem.constants.L_max, "series": series}
        yield Case(f"{problem.name}, {series}", role, problem, parameters)


def cases(context: Context) -> Iterator[Case]:
    yield from adopt(rare_curvature(10, sigma=0.1), Role.TIGHT, context)
    yield from suites.adopted(adopt, suites.strongly_convex(context), context)
    if context.batch == 1:
        for eta in (0.5, 0.45, 0.25):
            parameters = {"eta": eta, "times": log_times(WARM_UP, 6), "enumerated": True}
            yield Case(f"two hinges, ηL = {eta}", Role.TIGHT, two_hinges(), parameters)
    if context.is_paper:
        yield from strongly_convex.cases()
        for eta in np.linspace(0.025, 1, 40):
            if not np.isclose(eta, 0.5):  # the bound's pole
                swept = {"eta": eta, "times": np.array([1]), "series": "SGD"}
                yield Case(
                    f"sweep, η = {eta:g}", Role.ILLUSTRATION, two_parabolas(2, 0, 1, 0), swept
                )
        for sigma in (0, 1):
            problem, small = rare_curvature(10, sigma), {"eta": 0.5, "times": np.arange(1, 5)}
            yield Case(
                f"σ = {sigma}: worst of two components",
                Role.WORST_CASE,
                problem,
                small | {"series": "worst of two components"},
            )
            yield Case(
                f"σ = {sigma}: rare curvature",
                Role.TIGHT,
                problem,
                small | {"series": "rare curvature"},
            )


def plan(case: Case, context: Context) -> Plan:
    problem, eta = case.problem, case["eta"]
    if not errors.is_covered(problem):
        return errors.uncovered(context)
    symbols = errors.problem_symbols(problem, context) | {"eta": eta}
    times, note = case.get("times"), ""
    if times is None:
        at_least = 10**5 if case.role == Role.FOUND else 100
        times, note = until_settled(problem, eta, context, at_least)
    if case.role == Role.WORST_CASE:
        solve = partial(worst_case.sgd, *errors.constants_of(problem), eta)
        symbols |= {"n": 2, "L_F": np.nan, "Delta": np.nan}
        return known(
            worst_case.observed(
                "distance", solve, "t", times, symbols, series=case["series"], underestimate=True
            )
        )
    method = sgd(eta, Uniform(context.batch))
    leg = errors.Leg(method.schedule, times, symbols, case.get("series", ""), note)
    return errors.error_plan(case, context, method, [leg])


SETTING = Setting(
    method="SGD with the constant step eta, drawing components uniformly with replacement",
    symbols={"eta": "the step size", **errors.SYMBOLS},
    quantities=errors.QUANTITIES,
    cases=cases,
    plan=plan,
    adopt=adopt,
    families=families(QUADRATICS, eta=Range(1e-4, 4)),
    options=frozenset({"step", "batch"}),
)
