"""Paths in the plane: the pictures that a lecturer would draw."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Results, Role, Setting
from sgdcheck.core.arrays import Array
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation, curve
from sgdcheck.methods.kaczmarz import kaczmarz
from sgdcheck.methods.samplers import Cyclic, Uniform
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.constrained import max_of_linear
from sgdcheck.problems.domains import Domain, ball
from sgdcheck.problems.landscapes import with_noise
from sgdcheck.problems.regression import linear_part
from sgdcheck.problems.systems import fan, gaussian_system

_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 61))


def cases(context: Context) -> Iterator[Case]:
    noisy = gaussian_system("confusion", 50, 2, context.rng("plane"), noise=1.0)
    noisy = replace(noisy, start=noisy.w_star + np.array([-2.0, 1.5]))
    for step in (0.16, 0.04, 0.01):
        parameters = {"method": sgd(step), "last": 900, "series": "SGD"}
        yield Case(f"confusion, η = {step}", Role.ILLUSTRATION, noisy, parameters)
    for name, sampler in (("cyclic", Cyclic()), ("uniform", Uniform())):
        parameters = {"method": kaczmarz(sampler), "last": 12, "series": name}
        yield Case(f"projections, {name}", Role.ILLUSTRATION, fan(12), parameters)
    slope = np.array([-0.6, -0.8])
    tilt = with_noise(max_of_linear("tilt", [slope], Domain(ball), [-0.8, -0.3], -slope), 1.5)
    for step in (0.3, 0.06):
        parameters = {"method": sgd(step), "last": 150, "series": "SGD"}
        yield Case(f"projected, η = {step}", Role.ILLUSTRATION, tilt, parameters)


def plan(case: Case, context: Context) -> Plan:
    problem = case.problem

    def path(points: Array, series: str) -> Observation:
        return curve("path", points[:, 0].round(9), points[:, 1].round(9), series)

    def observe(results: Results) -> Iterator[Observation]:
        if problem.domain:
            yield curve("path", _CIRCLE.real.round(9), _CIRCLE.imag.round(9), "_ball")
        elif problem.name == "fan":
            for k, (a, b) in enumerate(linear_part(problem).rows):
                yield path(1.1 * np.array([[b, -a], [-b, a]]), f"_line {k}")
        yield path(results["run"]["iterate"][:, 0], case["series"])
        if problem.domain:
            yield path(results["run"]["average"][:, 0], "running mean")
        yield path(problem.w_star[None], "minimiser")

    return Plan(
        observe,
        {"run": Run(problem, case["method"], np.arange(case["last"] + 1), ("iterate", "average"))},
    )


SETTING = Setting(
    method="single runs in two dimensions",
    symbols={},
    quantities={},
    cases=cases,
    plan=plan,
    horizon="x",
)
