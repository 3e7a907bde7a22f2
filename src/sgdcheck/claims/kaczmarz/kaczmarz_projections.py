"""Kaczmarz's projections in the plane."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Figure, Geometry
from sgdcheck.settings.planes import SETTING

EXHIBIT = Exhibit(
    id="kaczmarz-projections",
    setting=SETTING,
    says="Kaczmarz's projections in the plane.",
    figure=Figure(
        "In order the projections creep; at random they leap",
        "Twelve projections onto twelve lines through the solution. A projection gains little "
        "where the line before was nearly the same.",
        (
            Geometry("Cyclic order", "projections, cyclic"),
            Geometry("Random order", "projections, uniform"),
        ),
    ),
)
