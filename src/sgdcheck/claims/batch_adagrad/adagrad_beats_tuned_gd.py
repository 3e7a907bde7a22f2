"""The remark that AdaGrad can be significantly faster than the step 1/L."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.batch_race import SETTING

CLAIM = Claim(
    id="adagrad-beats-tuned-gd",
    setting=SETTING,
    source="Ward, after Theorem 2",
    says=(
        "From a small b₀, AdaGrad takes at most half the updates of gradient descent at 1/L. The "
        "paper says only that it can, and one case bears that out."
    ),
    statement=Statement("advised", "<=", "tuned/2"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "AdaGrad can halve the updates of the step 1/L, where L overstates the curvature",
        (
            Curves(
                "Across b₀",
                ("diabetes", "breast cancer", "log wells"),
                quantity="steps",
                per="tuned",
                guides={"half": "tuned/2"},
                y_label="updates / updates of GD at $1/L$",
            ),
            Margins(),
        ),
    ),
)
