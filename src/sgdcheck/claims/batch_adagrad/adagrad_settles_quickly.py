"""The remark that AdaGrad reaches its limiting step very quickly."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.batch_race import SETTING

CLAIM = Claim(
    id="adagrad-settles-quickly",
    setting=SETTING,
    source="Ward, after Theorem 2",
    quote=("In practice, the limiting step-size will obtain very quickly …"),
    says="The step size is within 10% of its limit after a tenth of the run, or ten updates.",
    statement=Statement("settling", "<=", "max(steps/10, 10)"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "On real data the step size settles at once; after a large gradient it takes longer",
        "AdaGrad-Norm's step size over its limit, against the share of the run that has passed, "
        "from b₀ = ηL/10 with η = 1. Our criterion asks that a curve be below the dotted line "
        "from a tenth of the run on, if that is more than ten updates.",
        (
            Curves(
                "",
                ("breast cancer", "diabetes", "log wells", "parabola from 10"),
                x="t/steps",
                quantity="step",
                per="limit",
                guides={"our criterion": "limit/0.9"},
                x_label="share of the run",
                y_label="step size / its limit",
            ),
        ),
        "AdaGrad-Norm",
    ),
)
