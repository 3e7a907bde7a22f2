"""Whether the stages are shorter than Corollary 1.1's own budget."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Figure, Image, Margins
from sgdcheck.settings.schedules import SETTING

_MAP = {"cases": "map *", "x": "L/mu", "y": "sigma2/(mu**2*eps0)"}

CLAIM = Claim(
    id="piecewise-is-faster",
    setting=SETTING,
    source="Ward, after Proposition 1.1",
    quote=(
        "… when the region of confusion dominates the condition number, piecewise constant "
        "decreasing step-size schedules can outperform constant step-size schedules."
    ),
    says=(
        "The piecewise schedule needs no more updates than Corollary 1.1 prescribes for the "
        "same target. That it can is borne out where noise dominates; we also try where it does"
        " not."
    ),
    statement=Statement("stages", "<=", "T"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "Stages win where noise dominates, and lose where conditioning does",
        (
            Image(
                "Budgets for K = 6",
                quantity="stages",
                value="value/T",
                ratio="piecewise / constant",
                **_MAP,
            ),
            Image(
                "Hitting times",
                quantity="race",
                series="piecewise",
                value="value/best",
                ratio="piecewise / best constant",
                **_MAP,
            ),
            Margins(),
        ),
    ),
)
