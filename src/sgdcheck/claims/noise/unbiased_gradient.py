"""Every sampler's gradient is unbiased, at the start and after an update."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.gradient_noise import SETTING

CLAIM = Claim(
    id="unbiased-gradient",
    setting=SETTING,
    source="Ward, Algorithm 1 and (1.9); Kale, Definition 10.1",
    says="Given the iterate, the stochastic gradient's mean is the gradient.",
    statement=Statement("mean", "==", "partial"),
    figure=Figure(
        "Each sampler's mean is the gradient, unless its weights go uncorrected",
        "Each point is one coordinate of the stochastic gradient's exact mean over all draws, "
        "against that partial derivative of F, on problems with seven rows. The control draws "
        "long rows more often and does not scale their gradients down: its points leave the "
        "diagonal.",
        (
            Curves("Four samplers", "7 rows*", x="partial", log="", scatter=True),
            Curves("The control", "uncorrected*", x="partial", log="", scatter=True),
        ),
        "SGD",
        "equality",
        {"uncorrected*": "control"},
        shared=False,
    ),
)
