"""Theorem 1 for reweighted components, after Needell, Srebro and Ward."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.regimes import HALVED, rate_and_floor
from sgdcheck.settings.importance import SETTING
from sgdcheck.settings.shared.errors import THEOREM_1

_RATE = "(1 - 2*eta*mu*(1 - 2*eta*L_mean))**t*eps0"
_FLOOR = "2*eta*sigma2/(mu*(1 - 2*eta*L_mean))"

CLAIM = Claim(
    id="importance-sampling",
    setting=SETTING,
    source="Ward, section 1.1.2",
    says=(
        "Sampling partly by smoothness puts twice the mean L in the place of the largest, and at "
        "most doubles σ²."
    ),
    statement=Statement(
        "distance",
        "<=",
        f"{_RATE} + {_FLOOR}",
        when=("eta < 1/(2*L_mean)",),
        assumes=THEOREM_1,
    ),
    also=(
        Statement("smoothness", "<=", "2*L_mean", assumes=THEOREM_1),
        Statement("noise", "<=", "2*sigma2", assumes=THEOREM_1),
    ),
    regime=HALVED,
    parts=rate_and_floor(_RATE, _FLOOR),
    credit="Ward gives no formula: this is Theorem 1 with the weights of Needell, Srebro and Ward.",
    figure=Figure(
        "Importance sampling allows a step size set by the mean smoothness",
        "The exact expected squared error with importance sampling at η = 1/(4 L̄), where L̄ is "
        "the components' mean smoothness, and with uniform sampling at η = 1/(2L). The gain is "
        "large only where a few rows are much longer than the rest.",
        tuple(
            Curves(name.capitalize(), name, also="trajectory")
            for name in ("uneven rows", "diabetes")
        ),
        "SGD, importance",
        "Theorem 1, for importance sampling",
        {"importance": "SGD, importance", "uniform*": "SGD, uniform"},
        shared=False,
    ),
)
