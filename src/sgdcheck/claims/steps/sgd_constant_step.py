"""Theorem 1, with the step condition that its proof needs."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import HALVED, rate_and_floor
from sgdcheck.settings.constant_step import SETTING
from sgdcheck.settings.shared.errors import THEOREM_1

RATE = "(1 - 2*eta*mu*(1 - eta*L))"
FLOOR = "eta*sigma2/(mu*(1 - eta*L))"

CLAIM = Claim(
    id="sgd-constant-step",
    setting=SETTING,
    source="Ward, Theorem 1",
    says="With a constant step below 1/L, the expected error falls linearly onto a floor.",
    statement=Statement(
        "distance", "<=", f"{RATE}**t*eps0 + {FLOOR}", when=("eta < 1/L",), assumes=THEOREM_1
    ),
    regime=HALVED,
    parts=rate_and_floor(f"{RATE}**t*eps0", FLOOR),
    figure=Figure(
        "A shorter step falls more slowly, onto a lower floor",
        (
            Curves("Rare curvature, a hard problem", "rare curvature, η*"),
            Curves("Diabetes, a typical one", "diabetes, *"),
            Curves(
                "How much of the floor is reached",
                ("rare curvature, η*", "two hinges, ηL = 0.5"),
                x="eta*mu*t",
                per=FLOOR,
                bound=False,
                only=("eta*mu*t > 1", f"{RATE}**t*eps0 < {FLOOR}/20"),
                guides={"Theorem 1's floor": FLOOR},
                y_label="error / floor",
            ),
            Curves(
                "The worst problem that the search found",
                "tightest",
                only=("eta*mu*t < 6",),
                x="eta*mu*t",
                log="y",
            ),
            Curves("Many components outdo PEPit's worst two", "σ = 0: *", log=""),
            Margins(),
        ),
    ),
)
