"""Methods that keep a step of their own for each coordinate."""

from math import sqrt

from sgdcheck.core.arrays import Array, Part
from sgdcheck.methods.method import Method, Rule
from sgdcheck.methods.samplers import Sampler, Uniform
from sgdcheck.methods.schedules import Step, as_schedule

# The defaults that Hinton's lectures and Kingma and Ba give.
RMSPROP_DECAY = 0.9
BETA1, BETA2 = 0.9, 0.999
GUARD = 1e-8


def adagrad_move(eta: float, g: float, b2: Array) -> float:
    b2[0] += g * g
    return eta * g / sqrt(b2[0])


def rmsprop_move(eta: float, g: float, mean_square: Array) -> float:
    mean_square[0] = RMSPROP_DECAY * mean_square[0] + (1 - RMSPROP_DECAY) * g * g
    return eta * g / (sqrt(mean_square[0]) + GUARD)


def adam_move(eta: float, g: float, means: Array) -> float:
    """The running means of g and g^2, each beside that of 1, which corrects its bias."""
    means[0] = BETA1 * means[0] + (1 - BETA1) * g
    means[1] = BETA1 * means[1] + (1 - BETA1)
    means[2] = BETA2 * means[2] + (1 - BETA2) * g * g
    means[3] = BETA2 * means[3] + (1 - BETA2)
    return float(eta * (means[0] / means[1]) / (sqrt(means[2] / means[3]) + GUARD))


def coordinate_adagrad(eta: Step, b0: float, sampler: Sampler | None = None) -> Method:
    return _method(adagrad_move, (b0**2,), eta, sampler)


def rmsprop(eta: Step, sampler: Sampler | None = None) -> Method:
    return _method(rmsprop_move, (0.0,), eta, sampler)


def adam(eta: Step, sampler: Sampler | None = None) -> Method:
    return _method(adam_move, (0.0,) * 4, eta, sampler)


def _method(move: Part, state: tuple[float, ...], eta: Step, sampler: Sampler | None) -> Method:
    return Method(Rule(move, state, coordinatewise=True), as_schedule(eta), sampler or Uniform())
