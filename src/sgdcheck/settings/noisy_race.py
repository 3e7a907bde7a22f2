"""Mistuned SGD, Ghadimi and Lan's tuned step and stochastic AdaGrad, across T and sigma."""

from collections.abc import Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import log_times
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation, single
from sgdcheck.problems.landscapes import soft_norm, with_noise
from sgdcheck.problems.problem import Problem
from sgdcheck.settings.shared import gradients, suites
from sgdcheck.settings.shared.contenders import MISTUNING, contenders

_SIGMAS = (0.1, 0.3, 1.0, 3.0, 10.0)
_REPLICATES = 24
_RECORDED = ("least-gradient", "mean-gradient")


def cases(context: Context) -> Iterator[Case]:
    for problem in (suites.wells(), soft_norm(np.ones(5))):
        yield Case(problem.name, Role.SYNTHETIC, problem)


def plan(case: Case, context: Context) -> Plan:
    horizons = log_times(context.pick(3000, 10_000, 100_000), 5, first=100).tolist()
    grid = {(sigma, horizons[-1]) for sigma in _SIGMAS} | {(1.0, T) for T in horizons}
    noisy: dict[float, Problem] = {sigma: with_noise(case.problem, sigma) for sigma in _SIGMAS}
    runs = {
        (name, sigma, T): Run(noisy[sigma], method, [T], _RECORDED, _REPLICATES)
        for sigma, T in sorted(grid)
        for name, method in contenders(case.problem.constants.L_F, sigma, T).items()
    }

    def observe(results: Results) -> Iterator[Observation]:
        for name, sigma, T in runs:
            symbols = gradients.noise_symbols(noisy[sigma], context)
            symbols |= {"T": T, "last": horizons[-1], "eta": 1.0, "b0": 1.0, "delta": 0.5}
            for quantity in _RECORDED:
                values = results[name, sigma, T][quantity]
                # A long step in heavy noise crosses between the wells' slopes chaotically.
                yield Observation(quantity, values, symbols, name, unstable=name.endswith("long"))
        for quantity, name in (("adagrad-growth", "AdaGrad-Norm"), ("tuned-growth", "Ghadimi-Lan")):
            low, high = (
                results[name, sigma, horizons[-1]]["mean-gradient"][0] for sigma in (1.0, 10.0)
            )
            yield single(quantity, np.log10(high / low), {"T": horizons[-1]}, name)

    return Plan(observe, runs)


SETTING = Setting(
    method=(
        f"SGD with the step 1/L, the tuned step and 1/{MISTUNING} of it, and AdaGrad-Norm with "
        "eta = b0 = 1"
    ),
    symbols={"T": gradients.SYMBOLS["T"]},
    quantities={
        **gradients.QUANTITIES,
        "adagrad-growth": Quantity(
            r"\mathrm{AdaGrad's\ exponent\ in\ }\sigma",
            "how AdaGrad's mean squared gradient grows from sigma = 1 to 10",
        ),
        "tuned-growth": Quantity(
            r"\mathrm{the\ tuned\ step's\ exponent\ in\ }\sigma",
            "the same for Ghadimi and Lan's step",
        ),
    },
    cases=cases,
    plan=plan,
    horizon="T",
)
