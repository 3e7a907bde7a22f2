"""The remark that for b0 >= eta L the two methods' rates are essentially the same."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.batch_race import SETTING

CLAIM = Claim(
    id="adagrad-matches-gd",
    setting=SETTING,
    source="Ward, after Theorem 2",
    quote=("… we see that in case b = b₀ ≥ ηL, the rates are essentially the same."),
    says=(
        "From b₀ ≥ ηL, AdaGrad takes at most twice the updates of gradient descent with the "
        "same first step. The paper compares bounds, and we compare runs, with η = 1 and with η"
        " = F(w₀)."
    ),
    statement=Statement("steps", "<=", "2*fixed", when=("b0 >= eta*L", "fixed < 10**9")),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "AdaGrad matches gradient descent if η is large beside the gradients",
        (
            Curves(
                "Across b₀",
                ("diabetes", "breast cancer", "log wells"),
                per="fixed",
                only=("b0 >= eta*L", "fixed < 10**9"),
                y_label="updates / updates of GD",
            ),
            Margins(),
        ),
    ),
)
