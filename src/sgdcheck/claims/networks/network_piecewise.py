"""The remark that piecewise constant steps are effective on networks."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.network_schedules import SETTING

CLAIM = Claim(
    id="network-piecewise",
    setting=SETTING,
    source="Ward, sections 1.2 and 1.4",
    quote=(
        "Proposition 1.1 suggests that in training neural networks using stochastic gradient "
        "descent, piecewise constant decreasing step-sizes should be effective."
    ),
    says="The best halving schedule ends at a lower training loss than the best constant step.",
    statement=Statement("ratio", "<", "1", failure="1/2"),
    kind="remark",
    expected=Verdict.NOT_REFUTED,
    figure=Figure(
        "In a short run, halving the step size is no clear gain over the best constant one",
        "The training loss of the median run on the digits, for 16 hidden units, with a band "
        "from 10% to 90%. The piecewise schedule halves its step size four times. It tolerates "
        "a longer first step size, but at their best the two end close together.",
        (
            Curves("Each at its best step size", "digits", quantity="loss", log="y"),
            Curves(
                "Across first step sizes", "digits", x="eta", quantity="last", y_limits=(0.08, 1)
            ),
        ),
    ),
)
