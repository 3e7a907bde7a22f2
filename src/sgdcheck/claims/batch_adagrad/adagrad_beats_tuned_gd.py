"""The remark that AdaGrad can be significantly faster than the step 1/L."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.batch_race import SETTING

CLAIM = Claim(
    id="adagrad-beats-tuned-gd",
    setting=SETTING,
    source="Ward, after Theorem 2",
    quote=(
        "… AdaGrad can converge significantly faster than gradient descent with fixed step-size"
        " 1/L …"
    ),
    criterion=True,
    says=(
        "On some problem, AdaGrad from b₀ = ηL/10 takes at most half the updates of gradient "
        "descent at 1/L."
    ),
    statement=Statement("advised", "<=", "tuned/2"),
    kind="exists",
    figure=Figure(
        "AdaGrad can halve the updates of the step 1/L, where L overstates the curvature",
        (
            Curves(
                "Across b₀",
                ("diabetes", "breast cancer", "log wells"),
                quantity="steps",
                per="tuned",
                guides={"our criterion": "tuned/2"},
                y_label="updates / updates of GD at $1/L$",
            ),
            Margins(),
        ),
    ),
)
