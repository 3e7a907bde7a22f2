"""A method is an update rule, a schedule of steps and a sampler."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sgdcheck.core.arrays import Part
from sgdcheck.core.errors import InputError
from sgdcheck.methods.samplers import Sampler, Uniform
from sgdcheck.methods.schedules import Schedule


class Draw(NamedTuple):
    """What a rule may know about the stochastic gradient g of update t.

    The last three describe the sampled row of a linear model, and are NaN for any other gradient.
    """

    t: int
    gradient_norm2: float
    row_norm2: float
    prediction: float
    target: float


@dataclass(frozen=True)
class Rule:
    """One update, as a plain function that the engine compiles. `eta` is the scheduled step.

    `update(eta, draw, state)` returns a step s, and the engine sets w <- w - s g. With
    `coordinatewise`, `update(eta, g_j, state_j)` returns the amount to subtract from w_j.
    `state` gives the starting values of the rule's memory, an array that it may change.
    """

    update: Part
    state: tuple[float, ...] = ()
    coordinatewise: bool = False


@dataclass(frozen=True)
class Method:
    rule: Rule
    schedule: Schedule
    sampler: Sampler = field(default_factory=Uniform)

    def __post_init__(self) -> None:
        if not isinstance(self.sampler, Sampler):
            raise InputError(f"{self.sampler!r} is not a sampler, such as sgdcheck.Uniform()")
