"""Theorem 1's hypotheses imply the affine-variance model."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.gradient_noise import SETTING
from sgdcheck.settings.shared.errors import THEOREM_1

_AFFINE = "2*sigma2 + 2*L/mu*grad**2"

CLAIM = Claim(
    id="affine-variance",
    setting=SETTING,
    source="Ward, (1.6) and (1.10)",
    credit=("Ward names no constants. These are ours, from Theorem 1's hypotheses."),
    says=(
        "The noise of a strongly convex sum is at most a constant plus a multiple of the squared "
        "gradient."
    ),
    statement=Statement("second-moment", "<=", _AFFINE, assumes=THEOREM_1),
    also=(Statement("variance", "<=", _AFFINE, assumes=THEOREM_1),),
    figure=Figure(
        "On least squares the variance has no uniform bound, but an affine one",
        "The exact variance of the stochastic gradient along a ray from the minimiser. It is "
        "flat near the minimiser, and then grows with the squared gradient, parallel to the "
        "bound.",
        tuple(
            Curves(name.capitalize(), name, quantity="variance")
            for name in ("rare curvature", "Gaussian", "diabetes")
        ),
        "SGD",
        "affine bound, from Theorem 1's hypotheses",
        {"*": "variance"},
    ),
)
