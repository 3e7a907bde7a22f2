"""Strohmer and Vershynin's rate, with the floor that an inconsistent system adds."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import HALVED, rate_and_floor
from sgdcheck.settings.kaczmarz_random import SETTING

_RATE, _FLOOR = "(1 - smin**2/fro**2)**t*eps0", "residual**2/smin**2"

CLAIM = Claim(
    id="kaczmarz-randomized",
    setting=SETTING,
    source="Ward, Algorithm 2",
    says="The expected error falls linearly, onto a floor set by the least residual.",
    statement=Statement("distance", "<=", f"{_RATE} + {_FLOOR}"),
    regime=HALVED,
    parts=rate_and_floor(_RATE, _FLOOR),
    credit=(
        "Ward gives no formula. The rate is Strohmer and Vershynin's, and the floor Zouzias and"
        " Freris's."
    ),
    figure=Figure(
        "Randomized Kaczmarz meets its rate exactly on the identity",
        (
            Curves(
                "Consistent systems",
                ("identity", "sparse*", "diabetes consistent"),
                x="t*smin**2/fro**2",
                per="eps0",
                log="y",
                x_label=r"$t\,s_{\min}^2/\|A\|_F^2$",
                y_limits=(1e-9, 3),
                y_label=r"error / $\epsilon_0$",
            ),
            Curves("Inconsistent systems", ("Gaussian", "diabetes", "two parallel lines")),
            Margins(),
        ),
    ),
)
