"""The remark that AdaGrad reaches its limiting step very quickly."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.batch_race import SETTING

CLAIM = Claim(
    id="adagrad-settles-quickly",
    setting=SETTING,
    source="Ward, after Theorem 2",
    says="The step is within 10% of its limit after a tenth of the run, or one update.",
    statement=Statement("settling", "<=", "max(steps/10, 1)"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "The step settles within the first tenth of most runs, but not of all",
        (
            Curves(
                "The step along the run",
                ("parabola from 10*", "diabetes", "breast cancer"),
                x="t",
                quantity="step",
            ),
            Margins(),
        ),
    ),
)
