"""Strohmer and Vershynin's rate, with the floor that an inconsistent system adds."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.regimes import HALVED, rate_and_floor
from sgdcheck.settings.kaczmarz_random import SETTING

_RATE, _FLOOR = "(1 - smin**2/fro**2)**t*eps0", "residual**2/smin**2"

CLAIM = Claim(
    id="kaczmarz-randomized",
    setting=SETTING,
    source="Ward, Algorithm 2",
    says=("The expected error falls linearly, down to a noise floor that the least residual sets."),
    statement=Statement("distance", "<=", f"{_RATE} + {_FLOOR}"),
    regime=HALVED,
    parts=rate_and_floor(_RATE, _FLOOR),
    credit=(
        "Ward gives no formula. The rate is Strohmer and Vershynin's, and the floor Zouzias and"
        " Freris's."
    ),
    figure=Figure(
        "Randomized Kaczmarz meets its rate exactly on the identity",
        "The exact expected squared error. On real data it falls faster than the bound, most of "
        "all at first, while the large singular values act. An inconsistent system leaves a noise "
        "floor.",
        tuple(
            Curves(
                name.capitalize(),
                name,
                per="eps0",
                log="y",
                y_label=r"$\mathbb{E}\|w_t-w^*\|^2/\epsilon_0$",
            )
            for name in ("identity", "diabetes consistent", "Gaussian")
        ),
        "randomized Kaczmarz",
        "Strohmer and Vershynin's bound, with a noise floor",
        {"*": "randomized Kaczmarz"},
    ),
)
