"""Projected SGD's path in a disc."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Figure, Geometry
from sgdcheck.settings.planes import SETTING

EXHIBIT = Exhibit(
    id="projected-paths",
    setting=SETTING,
    says="Projected SGD's path in a disc.",
    figure=Figure(
        "The iterates scatter along the boundary, while their mean moves smoothly",
        "One run of 150 updates at each of two step sizes. The gradient does not vanish at a "
        "minimiser on the boundary, so the projection acts again and again.",
        tuple(Geometry(f"η = {step}", f"projected, η = {step}") for step in (0.3, 0.06)),
    ),
)
