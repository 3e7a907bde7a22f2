"""The lecture's choice of step."""

from dataclasses import replace

from sgdcheck.checking.claim import Claim
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.projected.projected_sgd import CLAIM as TUNED
from sgdcheck.claims.projected.projected_sgd_any_step import CLAIM as ANY_STEP
from sgdcheck.settings.projected_any_step import SETTING

CLAIM = Claim(
    id="projected-optimal-step",
    setting=SETTING,
    source="Kale, section 3",
    says="No step gives a smaller bound than the one that balances its two terms.",
    statement=replace(ANY_STEP.statement, left=TUNED.statement.bound),
    figure=Figure(
        "The two bounds touch where the step suits the horizon",
        (Curves("η* suits T = 64", "max of x, *", y_label="the bound at the best step"),),
    ),
)
