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
    says="No step size gives a smaller bound than the one that balances its two terms.",
    statement=replace(ANY_STEP.statement, left=TUNED.statement.bound),
    figure=Figure(
        "The best step size for a horizon gives the lower envelope of all the bounds",
        "The lecture's bound against the horizon, for D = G = 1 and σ = 0, at the step size η* "
        "that is best for T = 64, and at two longer ones. Each touches the bound for the best step "
        "size at one horizon.",
        (
            Curves(
                "",
                "max of x, η = η[*]",
                bounds={
                    f"the bound at {k}η*": ANY_STEP.statement.bound.replace("eta", f"({k}*eta)")
                    for k in (2, 4)
                },
                y_label="bound on the excess loss",
            ),
        ),
        "projected SGD",
        "the bound at η*",
        {"*": "the bound at the best step size"},
    ),
)
