"""The remark that AdaGrad can be significantly faster than the step 1/L."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.batch_race import ETAS, SETTING

_SHOWN = ("diabetes", "breast cancer", "log wells")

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
        "AdaGrad can beat the step size 1/L, where L overstates the curvature",
        "Updates until the squared gradient norm is 10⁻⁶, over those of gradient descent at "
        "1/L. The logistic loss on the breast cancer data is much flatter near its minimiser "
        "than L says.",
        tuple(
            Curves(
                title,
                tuple(name + end for name in _SHOWN),
                quantity="steps",
                per="tuned",
                only=("b0 <= eta*L",),
                guides={"our criterion": "tuned/2"},
                y_label="ratio of hitting times",
            )
            for title, end in ETAS
        ),
        "AdaGrad-Norm",
        "our criterion",
        {f"{name},*": name for name in _SHOWN},
    ),
)
