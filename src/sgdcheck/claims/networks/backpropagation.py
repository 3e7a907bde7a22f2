"""The chain rule gives the gradient, at any depth."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.backpropagation import SETTING

CLAIM = Claim(
    id="backpropagation",
    setting=SETTING,
    source="Ward, (1.1) and (1.2)",
    says="Backpropagation agrees with finite differences, from Adaline to five layers.",
    statement=Statement("gradient", "==", "partial"),
    figure=Figure(
        "Backpropagation gives the gradient at every depth",
        "Each point is one partial derivative of a network's loss, by backpropagation against "
        "central differences of a separate forward pass. The control differentiates a network "
        "with another activation.",
        (
            Curves("Five networks", ("Adaline", "polynomial", "? layers*"), log="", scatter=True),
            Curves("The control", "wrong*", log="", scatter=True),
        ),
        bound="equality",
        names={"wrong*": "control"},
        shared=False,
    ),
)
