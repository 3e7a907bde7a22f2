"""Kaczmarz's projections in the plane."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Figure, Plane
from sgdcheck.settings.planes import SETTING

EXHIBIT = Exhibit(
    id="kaczmarz-projections",
    setting=SETTING,
    says="Twelve projections onto twelve lines through the solution, in order and at random.",
    figure=Figure(
        "In order the projections creep; at random they leap",
        (
            Plane("Cyclic order", "projections, cyclic"),
            Plane("Random order", "projections, uniform"),
        ),
    ),
)
