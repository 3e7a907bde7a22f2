"""The remark that for b0 >= eta L the two methods' rates are essentially the same."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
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
        "AdaGrad matches gradient descent if b₀ is large beside the gradients",
        "Updates until the squared gradient norm is 10⁻⁶, for AdaGrad-Norm with η = 1 over "
        "gradient descent with the same first step size. The log wells start with a large "
        "gradient, which shortens AdaGrad's step size for good.",
        (
            Curves(
                "",
                ("diabetes", "breast cancer", "log wells"),
                per="fixed",
                only=("b0 >= eta*L", "fixed < 10**9"),
                y_label="hitting time / that of GD",
            ),
        ),
        "AdaGrad-Norm",
        "our criterion",
    ),
)
