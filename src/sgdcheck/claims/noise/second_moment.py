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
        "The second moment is the squared gradient plus the variance",
        "The exact second moment at points along a ray from the minimiser. Near the minimiser "
        "it is all variance, and so does not vanish with the gradient.",
        tuple(
            Curves(name.capitalize(), name, scatter=True)
            for name in ("Gaussian", "diabetes", "breast cancer")
        ),
        "SGD",
        "‖∇F‖² + variance",
        {"*": "mean over all draws"},
    ),
)
