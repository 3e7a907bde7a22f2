"""Footnote 3: AdaGrad also converges where the variance grows with the gradient."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.step_decay import SETTING

CLAIM = Claim(
    id="adagrad-affine-variance",
    setting=SETTING,
    source="Ward, footnote 3",
    quote=("These assumptions can be weakened to a single affine-variance assumption …"),
    says=(
        "On least squares, outside Assumption 2.2, the least squared gradient is below log T/√T "
        "of its first value."
    ),
    statement=Statement(
        "least-gradient", "<=", "first*log(T)/sqrt(T)", when=("T >= 10000",), failure="1/2"
    ),
    kind="remark",
    figure=Figure(
        "AdaGrad keeps its rate under affine variance",
        (
            Curves(
                "Least squares", per="first", y_label="least squared gradient / its first value"
            ),
            Margins(),
        ),
    ),
)
