"""Theorem 3."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.shared.noisy_suite import BOUNDED_NOISE
from sgdcheck.settings.stochastic_adagrad import SETTING

Q = "(Delta/eta + (4*sigma + eta*L)/2*log(20*T*(gamma**2 + sigma**2)/b0**2 + 10))"
HALF = ("delta == 0.5",)

CLAIM = Claim(
    id="adagrad-stochastic",
    setting=SETTING,
    source="Ward, Theorem 3",
    says=(
        "With bounded gradients and noise, AdaGrad's least squared gradient falls like log T/√T, "
        "from any b₀."
    ),
    statement=Statement(
        "least-gradient",
        "<=",
        f"(2*b0/T + 2*sqrt(2)*(gamma + sigma)/sqrt(T))*{Q}/delta**(3/2)",
        assumes=(*BOUNDED_NOISE, Fact.BOUNDED_GRADIENT),
        failure="delta",
        where=(("Q", Q),),
    ),
    regime=(),
    figure=Figure(
        "Theorem 3 holds, but says nothing for the first million updates",
        (
            Curves(
                "Soft norm, and a broken method (δ = 1/2)",
                ("soft norm", "slow start", "no square root"),
                only=(*HALF, "T < 1e7"),
                y_limits=(1e-6, 1e6),
            ),
            Curves("Real data (δ = 1/2)", ("diabetes Cauchy", "breast cancer"), only=HALF),
            Margins(),
        ),
    ),
)
