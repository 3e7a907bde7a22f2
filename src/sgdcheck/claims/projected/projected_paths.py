"""Projected SGD's path in a disc."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Figure, Plane
from sgdcheck.settings.planes import SETTING

EXHIBIT = Exhibit(
    id="projected-paths",
    setting=SETTING,
    says="A linear function on the unit disc, with noisy gradients, at a long and a short step.",
    figure=Figure(
        "The iterates rattle along the boundary, while their mean homes in",
        tuple(Plane(f"η = {step}", f"projected, η = {step}") for step in (0.3, 0.06)),
    ),
)
