"""Smooth problems with a bounded gradient and bounded noise, and small ones to search."""

import numpy as np

from sgdcheck.checking.family import Range, Shape
from sgdcheck.checking.setting import Role
from sgdcheck.problems.knots import huber
from sgdcheck.problems.landscapes import ripples, with_noise
from sgdcheck.problems.problem import Fact, Problem
from sgdcheck.settings.shared import gradients, suites
from sgdcheck.settings.shared.enumerating import needs_sampling

BOUNDED_NOISE = (*gradients.SMOOTH, Fact.BOUNDED_VARIANCE)
# A sampled case can confirm a failure rate of 0.1 with 192 replicates, and no smaller one.
SAMPLED_DELTAS = (0.1, 0.5)
EXACT_DELTAS = (0.01, 0.1, 0.49, 0.9, 0.999)


def deltas(problem: Problem) -> tuple[float, ...]:
    return SAMPLED_DELTAS if needs_sampling(problem) else EXACT_DELTAS


def noisy_suite() -> suites.Suite:
    """The last is least squares, whose gradient and noise are unbounded."""
    synthetic = (suites.wells(), ripples(np.linspace(0.5, 3, 10)))
    real = (
        suites.robust_diabetes(),
        suites.breast_cancer(0.0),
        suites.digits(0.0),
        suites.diabetes(),
    )
    return [
        *((with_noise(p, 1.0), Role.SYNTHETIC) for p in synthetic),
        *((p, Role.REAL) for p in real),
    ]


def _noisy_huber(L: float, width: float, start: float, sigma: float) -> Problem:
    return with_noise(huber(L, width, start), sigma, signs=True)


NOISY_HUBER: Shape = ("noisy Huber", _noisy_huber, {**gradients.HUBER[2], "sigma": Range(1e-3, 10)})
