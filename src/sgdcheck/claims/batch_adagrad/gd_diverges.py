"""The second half of Lemma 1.1: a statement of existence."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.gradient_descent import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

CLAIM = Claim(
    id="gd-diverges",
    setting=SETTING,
    source="Ward, Lemma 1.1",
    says=(
        "With a step of 2/L or more there is a smooth function on which the gradient never shrinks."
    ),
    statement=Statement("gradient", ">=", "first", when=("b <= eta*L/2",), assumes=SMOOTH),
    kind="exists",
    figure=Figure(
        "A parabola oscillates at the step 2/L, and diverges beyond it",
        (
            Curves("w²/2", "parabola, *", only=("T <= 12",), log="y"),
            Curves(
                "Real data just beyond 2/L",
                "*, b = 0.45 ηL",
                per="first",
                log="y",
                by_case=True,
                y_label="squared gradient / its first value",
            ),
        ),
    ),
)
