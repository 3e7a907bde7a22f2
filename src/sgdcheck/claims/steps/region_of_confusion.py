"""SGD's path in the plane, at three steps."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Figure, Geometry
from sgdcheck.settings.planes import SETTING

EXHIBIT = Exhibit(
    id="region-of-confusion",
    setting=SETTING,
    says="SGD's path on the level sets of a least-squares problem.",
    figure=Figure(
        "A shorter step size takes longer, and settles closer",
        "One run of 900 updates of SGD at each of three step sizes. The run does not stop at "
        "the minimiser, but wanders in a region whose radius grows like √η.",
        tuple(Geometry(f"η = {step}", f"confusion, η = {step}") for step in (0.16, 0.04, 0.01)),
    ),
)
