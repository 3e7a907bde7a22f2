"""The lecture's inequality for one update, and the two that surround it."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.projected_one_step import SETTING
from sgdcheck.settings.shared.projection import LECTURE

CLAIM = Claim(
    id="projected-step",
    setting=SETTING,
    source="Kale, section 3",
    says=(
        "One update's loss of distance pays for what the tangent promises, which is at least the "
        "excess."
    ),
    statement=Statement(
        "progress", "<=", "(D**2 - after)/(2*eta) + eta*(G**2 + sigma**2)/2", assumes=LECTURE
    ),
    also=(
        Statement("expansion", "<=", "D**2", assumes=LECTURE),
        Statement("convexity", "<=", "tangent", assumes=LECTURE),
    ),
    figure=Figure(
        "One update's inequality is an equation until the projection acts",
        (Curves("Across steps", ("ramp", "diabetes*", "breast*")), Margins()),
    ),
)
