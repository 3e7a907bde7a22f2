"""What a small b0 really costs."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.batch_race import SETTING

CLAIM = Claim(
    id="adagrad-log-factor",
    setting=SETTING,
    source="Ward, after Theorem 2",
    quote=("… paying only a factor of log(ηL/b₀) in the constant."),
    says=(
        "A small b₀ costs at most a factor 1 + log(ηL/b₀) over starting from b₀ = ηL. The paper "
        "compares bounds, with gradient descent at 1/L as its baseline; we compare runs of "
        "AdaGrad, to isolate the cost of b₀."
    ),
    statement=Statement("steps", "<=", "(1 + log(eta*L/b0))*level", when=("b0 < eta*L",)),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "A small b₀ costs little, except where b₀ = ηL solves the problem almost at once",
        (
            Curves(
                "Relative to b₀ = ηL",
                ("diabetes", "breast cancer", "log wells", "parabola from 0.1"),
                per="level",
                only=("b0 <= eta*L",),
                y_label=r"updates / updates from $b_0=\eta L$",
            ),
            Margins(),
        ),
    ),
)
