"""SGD's path in the plane, at three steps."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Figure, Plane
from sgdcheck.settings.planes import SETTING

EXHIBIT = Exhibit(
    id="region-of-confusion",
    setting=SETTING,
    says="One run of SGD on a least-squares problem in two dimensions, at each of three steps.",
    figure=Figure(
        "A quarter of the step halves the region of confusion",
        tuple(Plane(f"η = {step}", f"confusion, η = {step}") for step in (0.16, 0.04, 0.01)),
    ),
)
