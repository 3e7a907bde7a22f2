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
        (
            Curves("Five networks", ("Adaline", "polynomial", "? layers*"), log="", scatter=True),
            Curves("The control: another activation's differences", "wrong*", log="", scatter=True),
        ),
    ),
)
