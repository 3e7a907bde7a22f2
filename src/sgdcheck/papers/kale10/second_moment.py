"""The second moment of a stochastic gradient."""

import sgdcheck
from sgdcheck import Erratum

from ..ward2022.gradient_noise import EXPERIMENT

CHAPTER = "noise"

SECOND_MOMENT = sgdcheck.claim(
    "The mean squared norm of a stochastic gradient is the gradient's squared norm plus the "
    "variance.",
    id="second-moment",
    source="Kale, section 3",
    title="The second moment is the squared gradient plus the variance",
    caption="Near the minimiser the true gradient vanishes, but the stochastic gradient g does "
    "not, because its variance remains.",
    experiment=EXPERIMENT,
    quantity="second-moment",
    relation="==",
    bound="grad**2 + var",
)


SECOND_MOMENT_PRINTED = sgdcheck.claim(
    "Every draw's squared norm is at most the gradient's squared norm plus the variance.",
    id="second-moment-printed",
    source="Kale, section 3, as printed",
    quote=(
        r"Also, $\|\nabla g(x_t, \xi_t)\|^2$ is smaller than $\|\nabla f(x_t)\|^2 + \sigma^2$ "
        r"which is smaller than $L^2 + \sigma^2$."
    ),
    experiment=EXPERIMENT,
    quantity="largest",
    bound=SECOND_MOMENT.statement.bound,
    correction=Erratum(
        "That is true of its conditional expectation, which is all that the proof uses.",
        place="The lecture's scribe note, section 3",
        printed="As written, this bounds every single draw.",
        corrected_by=SECOND_MOMENT.id,
        fault="informal wording",
    ),
)
