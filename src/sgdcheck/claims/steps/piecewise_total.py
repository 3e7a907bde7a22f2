"""The length of Proposition 1.1's schedule."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.steps.piecewise_beats_constant import PIECEWISE
from sgdcheck.settings.schedules import SETTING

CLAIM = Claim(
    id="piecewise-total",
    setting=SETTING,
    source="Ward, Proposition 1.1",
    credit=("The constant that is subtracted is ours."),
    says="The levels add up to the printed total, less a constant.",
    statement=Statement("unrounded", "==", f"{PIECEWISE} - 4*sigma2/(mu**2*eps0)"),
    figure=Figure(
        "The levels add up to the printed total, less a constant",
        "The length of Proposition 1.1's schedule before rounding. Once noise dominates it "
        "doubles with each level.",
        (Curves("", ("unit constants, *", "Gaussian, *", "diabetes, *"), log="y", scatter=True),),
        "piecewise",
        "closed form",
    ),
)
