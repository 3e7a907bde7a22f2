"""Whether the levels are shorter than Corollary 1.1's own budget."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Figure, Image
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
        "The piecewise schedule wins where noise dominates",
        "Updates of Proposition 1.1's schedule over those of a constant step size, for the "
        "error ε₀/2⁶ on rare curvature. In orange cells the schedule is the faster, and in blue "
        "cells the constant step size. On the left, the schedule loses only what it gives away by "
        "taking ln 2 as 1.",
        (
            Image("Its budget / the Corollary's", quantity="stages", ratio="value/T", **_MAP),
            Image(
                "Its hitting time / the best constant's",
                quantity="race",
                series="piecewise",
                ratio="value/best",
                **_MAP,
            ),
        ),
    ),
)
