"""Ghadimi and Lan's Corollary 2.2, with the minimum over t = 0..T-1."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import WITH_NOISE, start_and_noise
from sgdcheck.settings.ghadimi_lan import SETTING
from sgdcheck.settings.shared.noisy_suite import BOUNDED_NOISE

_START, _NOISE = "2*L*Delta/(T*delta)", "(L + 2*Delta)*sigma/(delta*sqrt(T))"

CLAIM = Claim(
    id="ghadimi-lan",
    setting=SETTING,
    source="Ward, after Theorem 3",
    says="With a step that knows L, σ and T, the least squared gradient falls like 1/√T.",
    statement=Statement(
        "least-gradient",
        "<=",
        f"{_START} + {_NOISE}",
        assumes=BOUNDED_NOISE,
        failure="delta",
    ),
    regime=WITH_NOISE,
    parts=start_and_noise(_START, _NOISE),
    credit="The bound is Ghadimi and Lan's Corollary 2.2, as Ward restates it.",
    figure=Figure(
        "The minimum rewards luck in low dimension; the time average shows the rate",
        (
            Curves(
                "The minimum, on log wells (δ = 1/2)", "d = *", only=("delta == 0.5",), rates=True
            ),
            Curves(
                "The time average",
                "d = *",
                quantity="mean-gradient",
                only=("delta == 0.5",),
                rates=True,
            ),
            Margins(),
        ),
    ),
)
