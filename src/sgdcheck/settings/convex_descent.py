"""Whether gradient descent with a fixed step comes to rest on a smooth convex function."""

from collections.abc import Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import log_times
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.problems.landscapes import soft_norm
from sgdcheck.problems.losses import LOGISTIC
from sgdcheck.problems.parabolas import parabola
from sgdcheck.problems.regression import regression
from sgdcheck.settings.shared import gradients, suites
from sgdcheck.settings.shared.sketches import sketch

_HORIZON = 10_000


def cases(context: Context) -> Iterator[Case]:
    softplus = regression("log(1 + exp(-w))", [[1.0]], [1.0], LOGISTIC)
    members = [
        (parabola(1.0), Role.TIGHT, 3.0, 2),
        (softplus, Role.SYNTHETIC, 1.0, _HORIZON),
        (parabola(1.0), Role.TIGHT, 1.99, _HORIZON),
        (soft_norm([10.0, 5.0]), Role.SYNTHETIC, 1.0, _HORIZON),
        (suites.gaussian(context), Role.SYNTHETIC, 1.9, _HORIZON),
        (suites.diabetes(), Role.REAL, 1.9, _HORIZON),
        (suites.breast_cancer(), Role.REAL, 1.0, _HORIZON),
    ]
    for problem, role, share, last in members:
        parameters = {"eta": share / problem.constants.L_F, "last": last}
        yield Case(f"{problem.name}, ηL = {share:g}", role, problem, parameters)
    if context.is_paper:
        yield sketch(
            "sketch, parabola", parabola(1.0), gradient_descent(3.0), "GD", 3, span=(-8.4, 8.4)
        )
        yield sketch(
            "sketch, softplus", softplus, gradient_descent(4.0), "GD", 25, span=(-0.5, 5.5)
        )


def plan(case: Case, context: Context) -> Plan:
    problem, eta = case.problem, case["eta"]
    halves = log_times(case["last"] // 2, 30)
    times = np.union1d(halves, 2 * halves)
    stride = eta * np.sqrt(problem.start_gradient)
    symbols = gradients.problem_symbols(problem) | {
        "eta": eta,
        "eps0": problem.eps0,
        "stride": stride,
    }

    def observe(results: Results) -> Iterator[Observation]:
        iterates = results["run"]["iterate"][:, 0]
        early, late = (iterates[np.searchsorted(times, t)] for t in (halves, 2 * halves))
        drift = np.linalg.norm(late - early, axis=1)
        at_times = symbols | {"T": 2 * halves, "last": case["last"]}
        yield Observation("drift", drift, at_times, updates=2 * halves, floor=1e-9 * stride)
        excess = results["run"]["excess"][:, 0]
        yield Observation(
            "excess", excess, symbols | {"T": times}, updates=times, floor=1e-10 * problem.Delta
        )

    return Plan(observe, {"run": Run(problem, gradient_descent(eta), times, ("iterate", "excess"))})


SETTING = Setting(
    method="gradient descent with the fixed step eta",
    symbols={
        "eta": "the step size",
        "eps0": "the squared distance from the start to a minimiser",
        "stride": "the length of the first update",
        "last": "the length of the run",
        **gradients.SYMBOLS,
    },
    quantities={
        "drift": Quantity(r"\|w_T-w_{T/2}\|", "how far the second half of the run moves"),
        "excess": Quantity(r"F(w_T)-F^*", "the excess loss"),
    },
    cases=cases,
    plan=plan,
    horizon="T",
)
