"""What a small b0 really costs."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.batch_race import ETAS, SETTING

_SHOWN = ("diabetes", "breast cancer", "log wells", "parabola from 0.1")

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
        "Updates until the squared gradient norm is 10⁻⁶, over those from b₀ = ηL. Once b₀ is "
        "well below the first gradient's norm, making it smaller changes nothing.",
        tuple(
            Curves(
                title,
                tuple(name + end for name in _SHOWN),
                per="level",
                only=("b0 <= eta*L",),
                y_label="ratio of hitting times",
            )
            for title, end in ETAS
        ),
        "AdaGrad-Norm",
        "our criterion",
        {f"{name},*": name for name in _SHOWN},
    ),
)
