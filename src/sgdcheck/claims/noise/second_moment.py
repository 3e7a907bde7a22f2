"""The second moment of a stochastic gradient."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.gradient_noise import SETTING

CLAIM = Claim(
    id="second-moment",
    setting=SETTING,
    source="Kale, section 3",
    says=(
        "The mean squared norm of a stochastic gradient is the gradient's squared norm plus the "
        "variance."
    ),
    statement=Statement("second-moment", "==", "grad**2 + var"),
    figure=Figure(
        "The second moment is the squared mean plus the variance",
        (
            Curves(
                "Along a ray from the minimiser",
                ("Gaussian", "diabetes", "breast cancer", "rare curvature"),
                scatter=True,
            ),
        ),
    ),
)
