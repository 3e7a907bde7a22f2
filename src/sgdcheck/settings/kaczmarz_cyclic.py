"""The cyclic Kaczmarz method, and randomized Kaczmarz beside the SGD that it is said to be."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sgdcheck.checking.setting import (
    Case,
    Context,
    Plan,
    Quantity,
    Results,
    Role,
    Setting,
    combined,
)
from sgdcheck.core.arrays import log_times, squared_norms
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import ITERATE_FLOOR, Observation
from sgdcheck.methods.kaczmarz import by_squared_norm, kaczmarz
from sgdcheck.methods.samplers import Cyclic
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import linear_part, regression
from sgdcheck.problems.systems import fan
from sgdcheck.settings.shared import errors, suites
from sgdcheck.settings.shared.linear_systems import consistent_suite

_SWEEPS, _COMPARED = 1000, 300


def cases(context: Context) -> Iterator[Case]:
    for problem, role in [
        (fan(50), Role.TIGHT),
        *consistent_suite(context),
        (suites.diabetes(), Role.REAL),
    ]:
        yield Case(problem.name, role, problem)
    yield Case(
        "overshooting", Role.CONTROL, suites.gaussian(context, noise=0.0), {"relaxation": 2.1}
    )


def plan(case: Case, context: Context) -> Plan:
    relaxation = case.get("relaxation", 1.0)
    return combined(_cyclic(case.problem, relaxation), _beside_sgd(case.problem, relaxation))


def _cyclic(problem: Problem, relaxation: float) -> Plan:
    """Every update of the first two sweeps, and then a thinning sequence of them."""
    last = problem.n * (_SWEEPS if relaxation == 1 else 1)
    times = np.union1d(np.arange(min(2 * problem.n, last) + 1), log_times(last, 60))

    def observe(results: Results) -> Iterator[Observation]:
        distance = results["run"]["distance"][:, 0]
        symbols = {"t": times[1:], "n": problem.n, "before": distance[:-1], "eps0": problem.eps0}
        yield Observation(
            "distance", distance[1:], symbols, updates=times[1:], floor=ITERATE_FLOOR * problem.eps0
        )

    return Plan(observe, {"run": Run(problem, kaczmarz(Cyclic(), relaxation), times)})


def _beside_sgd(problem: Problem, relaxation: float) -> Plan:
    model, n = linear_part(problem), problem.n
    sampler = by_squared_norm(model.norms2)
    # The paper's components are n (a_i.w - b_i)^2. Its step gamma/|a_i|^2 is a constant one on
    # gradients that are divided by n p_i.
    scaled = regression(
        "scaled", model.rows * np.sqrt(2 * n), model.targets * np.sqrt(2 * n), start=problem.start
    )
    gamma = relaxation / (2 * n)
    descent = sgd(gamma * n / model.norms2.sum(), replace(sampler, corrected=True))
    times = np.arange(1, _COMPARED + 1)
    runs = {
        "Kaczmarz": Run(problem, kaczmarz(sampler), times, ("iterate", "distance")),
        "SGD": Run(scaled, descent, times, ("iterate", "distance")),
    }

    def observe(results: Results) -> Iterator[Observation]:
        gap = squared_norms(results["Kaczmarz"]["iterate"] - results["SGD"]["iterate"])[:, 0]
        floor = ITERATE_FLOOR * problem.eps0
        yield Observation("gap", gap, {"t": times}, updates=times, floor=floor)
        for name in runs:
            yield Observation(
                "both", results[name]["distance"][:, 0], {"t": times}, name, floor=floor
            )

    return Plan(observe, runs)


_DISTANCE = r"\|w_t-w^*\|^2"
SETTING = Setting(
    method="the Kaczmarz method in cyclic order; and at random, beside SGD with the same indices",
    symbols={
        "before": "the squared distance at the record before",
        **{name: errors.SYMBOLS[name] for name in ("eps0", "n", "t")},
    },
    quantities={
        "distance": Quantity(_DISTANCE, "the squared distance to the solution"),
        "both": Quantity(_DISTANCE, "the same, for one random run of each method"),
        "gap": Quantity(
            r"\|w_t^{\mathrm{Kaczmarz}}-w_t^{\mathrm{SGD}}\|^2",
            "the squared distance between their iterates",
        ),
    },
    cases=cases,
    plan=plan,
)
