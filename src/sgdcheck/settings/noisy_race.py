"""Ghadimi and Lan's step and stochastic AdaGrad, as the noise grows."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import Real
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation, single
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.prescriptions import ghadimi_lan_step
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.landscapes import soft_norm, with_noise
from sgdcheck.settings.shared import gradients, suites

_SIGMAS = (0.1, 0.3, 1.0, 3.0, 10.0)
# Where sigma dwarfs the other constants, so that a bound shows its power of sigma.
_LARGE_SIGMAS = np.array([1e2, 1e3, 1e4])
_REPLICATES = 48
_RECORDED = ("least-gradient", "mean-gradient")


def cases(context: Context) -> Iterator[Case]:
    for problem in (suites.wells(), soft_norm(np.full(50, 0.3))):
        yield Case(problem.name, Role.SYNTHETIC, problem)


def plan(case: Case, context: Context) -> Plan:
    T, L = context.pick(10_000, 10_000, 100_000), case.problem.constants.L_F
    noisy = {sigma: with_noise(case.problem, sigma) for sigma in _SIGMAS}
    runs = {
        (name, sigma): Run(noisy[sigma], method, [T], _RECORDED, _REPLICATES)
        for sigma in _SIGMAS
        for name, method in (
            ("Ghadimi-Lan", sgd(ghadimi_lan_step(L, sigma, T))),
            ("AdaGrad-Norm", adagrad_norm(1.0, 1.0)),
        )
    }

    def symbols(sigma: Real) -> dict[str, Real]:
        own = {"sigma": sigma, "T": T, "eta": 1.0, "b0": 1.0, "delta": 0.5}
        return gradients.noise_symbols(case.problem, context) | own

    def observe(results: Results) -> Iterator[Observation]:
        for (name, sigma), quantity in product(runs, _RECORDED):
            yield Observation(quantity, results[name, sigma][quantity], symbols(sigma), name)
        for quantity, name in (("adagrad-growth", "AdaGrad-Norm"), ("tuned-growth", "Ghadimi-Lan")):
            low, high = (results[name, sigma]["least-gradient"][0] for sigma in (1.0, 10.0))
            yield single(quantity, np.log10(high / low), {"T": T}, name)
        yield Observation("noise", _LARGE_SIGMAS, symbols(_LARGE_SIGMAS))

    return Plan(observe, runs)


SETTING = Setting(
    method="SGD with Ghadimi and Lan's step, and AdaGrad-Norm with eta = b0 = 1, in 50 dimensions",
    symbols={
        "eta": "AdaGrad's numerator",
        "b0": "its first denominator",
        **gradients.SYMBOLS,
        **gradients.NOISE_SYMBOLS,
    },
    quantities={
        **gradients.QUANTITIES,
        "adagrad-growth": Quantity(
            r"\mathrm{AdaGrad's\ measured\ exponent\ in\ }\sigma",
            "how AdaGrad's least squared gradient grows from sigma = 1 to 10",
        ),
        "tuned-growth": Quantity(
            r"\mathrm{the\ tuned\ step's\ measured\ exponent\ in\ }\sigma",
            "the same for Ghadimi and Lan's step",
        ),
        "noise": Quantity(r"\sigma", "the noise at which the bounds are compared"),
    },
    cases=cases,
    plan=plan,
    horizon="T",
)
