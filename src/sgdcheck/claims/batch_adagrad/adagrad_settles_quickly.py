"""The remark that AdaGrad reaches its limiting step very quickly."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.batch_race import SETTING

CLAIM = Claim(
    id="adagrad-settles-quickly",
    setting=SETTING,
    source="Ward, after Theorem 2",
    quote=("In practice, the limiting step-size will obtain very quickly …"),
    says="The step is within 10% of its limit after a tenth of the run, or one update.",
    statement=Statement("settling", "<=", "max(steps/10, 1)"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "On real data the step settles at once; on the synthetic problems it may not",
        (
            Curves(
                "The step along the run",
                ("parabola from 10", "parabola from 100", "diabetes", "breast cancer"),
                x="t",
                quantity="step",
            ),
            Margins(),
        ),
    ),
)
