"""AdaGrad-Norm (Ward, Algorithms 3 and 4)."""

from math import sqrt

from sgdcheck.core.arrays import Array
from sgdcheck.methods.method import Draw, Method, Rule
from sgdcheck.methods.samplers import Sampler, Uniform
from sgdcheck.methods.schedules import Step, as_schedule


def adagrad_step(eta: float, draw: Draw, b2: Array) -> float:
    b2[0] += draw.gradient_norm2
    return eta / sqrt(b2[0])


def adagrad_norm(eta: Step, b0: float, sampler: Sampler | None = None) -> Method:
    """b_t^2 = b_(t-1)^2 + |g_t|^2, then w <- w - (eta/b_t) g_t."""
    return Method(Rule(adagrad_step, state=(b0**2,)), as_schedule(eta), sampler or Uniform())
