"""Theorem 1, with the step condition that its proof needs."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.regimes import HALVED, rate_and_floor
from sgdcheck.settings.constant_step import SETTING
from sgdcheck.settings.shared.errors import THEOREM_1

RATE = "(1 - 2*eta*mu*(1 - eta*L))"
FLOOR = "eta*sigma2/(mu*(1 - eta*L))"

CLAIM = Claim(
    id="sgd-constant-step",
    setting=SETTING,
    source="Ward, Theorem 1",
    says=(
        "With a constant step size below 1/L, the expected error falls linearly to a noise floor."
    ),
    statement=Statement(
        "distance", "<=", f"{RATE}**t*eps0 + {FLOOR}", when=("eta < 1/L",), assumes=THEOREM_1
    ),
    regime=HALVED,
    parts=rate_and_floor(f"{RATE}**t*eps0", FLOOR),
    figure=Figure(
        "A shorter step size converges more slowly, to a lower noise floor",
        "The exact expected squared error of SGD at three step sizes, each under its own bound. "
        "Rare curvature follows the bound's rate. On the diabetes data the floor lies far below "
        "the bound's.",
        (
            Curves("Rare curvature, a hard problem", "rare curvature, η*"),
            Curves("Diabetes, a typical one", "diabetes, *"),
        ),
        "SGD",
        "Theorem 1",
    ),
)
