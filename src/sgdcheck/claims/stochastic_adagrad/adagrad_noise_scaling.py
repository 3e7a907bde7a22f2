"""The remark that AdaGrad's constant grows like sigma^2, and the tuned step's like sigma."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.stochastic_adagrad.adagrad_stochastic import CLAIM as THEOREM_3
from sgdcheck.claims.stochastic_adagrad.ghadimi_lan import CLAIM as GHADIMI_LAN
from sgdcheck.settings.noisy_race import SETTING

_BOUNDS = {
    "Theorem 3": THEOREM_3.statement.bound,
    "Ghadimi and Lan's bound": GHADIMI_LAN.statement.bound,
}

CLAIM = Claim(
    id="adagrad-noise-scaling",
    setting=SETTING,
    source="Ward, after Theorem 3",
    says=(
        "From σ = 1 to 10, AdaGrad's error grows at most like σ² and the tuned step's like σ, to "
        "within 1/4 in the exponent."
    ),
    statement=Statement("adagrad-growth", "<=", "2 + 1/4", failure="1/2"),
    also=(Statement("tuned-growth", "<=", "1 + 1/4", failure="1/2"),),
    kind="remark",
    figure=Figure(
        "The measured errors grow with σ no faster than the bounds do",
        tuple(
            Curves(
                name.capitalize(),
                name,
                x="sigma",
                quantity="mean-gradient",
                series="[AG]*",
                only=("T == last",),
                guides=_BOUNDS,
                rates=True,
            )
            for name in ("log wells", "soft norm")
        ),
    ),
)
