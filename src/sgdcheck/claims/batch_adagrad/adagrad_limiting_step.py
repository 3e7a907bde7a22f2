"""The remark that AdaGrad's step settles at a value much larger than 1/L."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.batch_race import SETTING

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
        "The limiting step can be above 1/L, or far below it",
        (
            Curves(
                "The step along the run",
                (
                    "parabola from 1",
                    "parabola from 10",
                    "parabola from 100",
                    "diabetes",
                    "breast cancer",
                ),
                x="t",
                quantity="step",
                per="1/L",
                guides={"our criterion": "2/L"},
                y_label=r"step $\times\ L$",
            ),
            Margins(),
        ),
    ),
)
