"""Proposition 1.1."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import NOISE_DOMINATES
from sgdcheck.settings.piecewise import SETTING
from sgdcheck.settings.shared.errors import THEOREM_1

CLAIM = Claim(
    id="sgd-piecewise",
    setting=SETTING,
    source="Ward, Proposition 1.1",
    says="Each stage of the piecewise constant schedule halves the expected error.",
    statement=Statement("distance", "<=", "eps0/2**K", assumes=THEOREM_1),
    regime=(),
    parts={"with noise": NOISE_DOMINATES},
    figure=Figure(
        "Every stage ends below its target",
        (
            Curves(
                "At the end of each stage",
                ("rare curvature", "Gaussian", "diabetes"),
                per="eps0",
                log="y",
                x_label="stages $K$",
                y_label=r"error / $\epsilon_0$",
            ),
            Curves(
                "Along the way",
                ("rare curvature", "Gaussian", "diabetes"),
                x="t",
                quantity="trajectory",
                per="eps0",
                y_label=r"error / $\epsilon_0$",
            ),
            Margins(),
        ),
    ),
)
