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
        (
            Curves("Diabetes: one run of each", "diabetes consistent", quantity="both", log="y"),
            Curves("The control: γ 2.1 times too large", "overshooting", log="x"),
        ),
    ),
)
