"""Randomized Kaczmarz is SGD with importance sampling and gamma = 1/(2n)."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.kaczmarz_cyclic import SETTING

CLAIM = Claim(
    id="kaczmarz-is-sgd",
    setting=SETTING,
    source="Ward, after Algorithm 2",
    says="From the same indices, the two methods make the same iterates.",
    statement=Statement("gap", "==", "0"),
    figure=Figure(
        "Randomized Kaczmarz and importance-sampled SGD are one method",
        "One run of each method from the same indices: the two curves coincide. In the control, "
        "SGD's step size is 2.1 times the right one, and they part at once.",
        (
            Curves("Diabetes consistent", "diabetes consistent", quantity="both", log="y"),
            Curves(
                "The control, on Gaussian consistent",
                "overshooting",
                quantity="both",
                only=("t <= 100",),
                log="y",
            ),
        ),
        names={"Kaczmarz": "randomized Kaczmarz", "SGD": "SGD, importance"},
        shared=False,
    ),
)
