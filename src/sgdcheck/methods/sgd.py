"""Stochastic gradient descent (Ward, Algorithm 1), and gradient descent (Ward, (1.3))."""

from sgdcheck.core.arrays import Array
from sgdcheck.methods.method import Draw, Method, Rule
from sgdcheck.methods.samplers import FullBatch, Sampler, Uniform
from sgdcheck.methods.schedules import Step, as_schedule


def scheduled_step(eta: float, draw: Draw, state: Array) -> float:
    return eta


def sgd(step: Step, sampler: Sampler | None = None) -> Method:
    """w <- w - eta_t g_t, followed by the projection where the problem has a domain."""
    return Method(Rule(scheduled_step), as_schedule(step), sampler or Uniform())


def gradient_descent(step: Step) -> Method:
    return sgd(step, FullBatch())
