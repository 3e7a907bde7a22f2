"""How stochastic AdaGrad's step falls, and whether it converges where the noise is unbounded."""

from collections.abc import Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import ITERATE_FLOOR, Observation, single
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.problems.landscapes import soft_norm, with_noise
from sgdcheck.problems.problem import Fact
from sgdcheck.problems.regression import noise_at_start
from sgdcheck.settings.shared import gradients, suites

_TIMES = np.unique(np.rint(np.logspace(0, 5, 31)).astype(np.int64))


def cases(context: Context) -> Iterator[Case]:
    yield Case("additive noise", Role.SYNTHETIC, with_noise(soft_norm([3.0]), 1.0))
    for problem in (suites.gaussian(context), suites.gaussian(context, noise=0.0)):
        yield Case(problem.name, Role.SYNTHETIC, problem)
    yield Case("diabetes", Role.REAL, suites.diabetes())


def plan(case: Case, context: Context) -> Plan:
    problem = case.problem
    sigma = problem.constants.sigma
    if Fact.BOUNDED_VARIANCE not in problem.facts:
        # Least squares has no uniform bound: take its noise at the minimiser, or else at the start.
        vanishes = Fact.CONSISTENT in problem.facts
        sigma = noise_at_start(problem) if vanishes else np.sqrt(problem.constants.sigma2)

    def observe(results: Results) -> Iterator[Observation]:
        b, gradient = results["run"]["b"][1:], results["run"]["gradient"][:-1]
        symbols = {"sigma": sigma, "T": _TIMES}
        ratio = b / (sigma * np.sqrt(_TIMES))[:, None]
        yield Observation("ratio", ratio, symbols)
        yield single("factor", np.maximum(ratio, 1 / ratio)[-1], {"T": _TIMES[-1]})
        if Fact.BOUNDED_VARIANCE not in problem.facts:
            floor = ITERATE_FLOOR * problem.start_gradient
            least = np.minimum.accumulate(gradient, axis=0)
            yield Observation(
                "least-gradient",
                least,
                symbols | {"first": problem.start_gradient},
                floor=floor,
                overestimate=True,
            )

    method = adagrad_norm(1.0, 1.0)
    return Plan(observe, {"run": Run(problem, method, np.append(0, _TIMES), ("b", "gradient"), 32)})


SETTING = Setting(
    method="AdaGrad-Norm with stochastic gradients and eta = b0 = 1",
    symbols={
        "sigma": "the noise at the minimiser, or at the start if it vanishes there",
        **{name: gradients.SYMBOLS[name] for name in ("first", "T")},
    },
    quantities={
        "ratio": Quantity(
            r"b_T/(\sigma\sqrt{T})", "the step size's denominator over its predicted size"
        ),
        "factor": Quantity(
            r"\max\left(b_T/(\sigma\sqrt{T}),\ \sigma\sqrt{T}/b_T\right)",
            "the factor between them at the end",
        ),
        "least-gradient": gradients.QUANTITIES["least-gradient"],
    },
    cases=cases,
    plan=plan,
    horizon="T",
)
