"""The lecture's final bound, as an inequality."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.projected_tuned import SETTING
from sgdcheck.settings.shared.projection import LECTURE

CLAIM = Claim(
    id="projected-sgd",
    setting=SETTING,
    source="Kale, section 3",
    says="At the optimal step, the mean iterate's expected excess falls like 1/√T.",
    statement=Statement("average-excess", "<=", "D*sqrt(G**2 + sigma**2)/sqrt(T)", assumes=LECTURE),
    regime=(),
    parts={"with noise": ("sigma >= G",)},
    figure=Figure(
        "The bound is attained exactly, by the largest coordinate on a ball",
        (
            Curves(
                "Without noise, against PEPit's worst case", ("max of x, *", "worst case", "ramp")
            ),
            Curves("Real data", ("diabetes*", "breast*", "digits*")),
            Margins(),
        ),
    ),
)
