"""Ghadimi and Lan's Corollary 2.2, with the minimum over t = 0..T-1."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.regimes import WITH_NOISE, start_and_noise
from sgdcheck.settings.ghadimi_lan import SETTING
from sgdcheck.settings.shared.noisy_suite import BOUNDED_NOISE

_START, _NOISE = "2*L*Delta/(T*delta)", "(L + 2*Delta)*sigma/(delta*sqrt(T))"

CLAIM = Claim(
    id="ghadimi-lan",
    setting=SETTING,
    source="Ward, after Theorem 3",
    says=(
        "With a step size that knows L, σ and T, the least squared gradient norm falls like 1/√T."
    ),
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
        "The minimum rewards luck in low dimension; the mean shows the rate",
        "Median runs on the log wells in d dimensions, with noise σ = 1 and δ = 1/2. Each "
        "horizon has its own step size. The proof bounds the mean, which falls like 1/√T in "
        "every dimension. The minimum falls faster where noise alone can carry a run "
        "across a stationary point.",
        (
            Curves(
                "The minimum over the run", "d = *", only=("delta == 0.5",), y_limits=(1e-9, 100)
            ),
            Curves(
                "The mean over the run", "d = *", quantity="mean-gradient", only=("delta == 0.5",)
            ),
        ),
        "Ghadimi-Lan",
        "Ghadimi and Lan's bound",
    ),
)
