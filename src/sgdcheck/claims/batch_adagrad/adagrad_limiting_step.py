"""The remark that AdaGrad's step settles at a value much larger than 1/L."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.batch_race import ETAS, SETTING

_SHOWN = ("breast cancer", "diabetes", "parabola from 10", "parabola from 100")

CLAIM = Claim(
    id="adagrad-limiting-step",
    setting=SETTING,
    source="Ward, after Theorem 2",
    quote=(
        "In practice, the limiting step-size will obtain very quickly, and at a value much "
        "larger than 1/L."
    ),
    says="From a small b₀, AdaGrad's step settles at 2/L or more.",
    statement=Statement("limiting-step", ">=", "2/L"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "The limiting step size can be above 1/L, or far below it",
        "AdaGrad-Norm's step size along a run from b₀ = ηL/10, in units of 1/L, until the "
        "squared gradient norm is 10⁻⁶. With η = 1, a distant start leaves it tiny.",
        tuple(
            Curves(
                title,
                tuple(name + end for name in _SHOWN),
                x="t",
                quantity="step",
                per="1/L",
                guides={"our criterion": "2/L"},
                y_label=r"$L\eta/b_t$",
            )
            for title, end in ETAS
        ),
        "AdaGrad-Norm",
        "our criterion",
        {f"{name},*": name for name in _SHOWN},
    ),
)
