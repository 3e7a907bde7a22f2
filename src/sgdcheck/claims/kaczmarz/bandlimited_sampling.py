"""Strohmer and Vershynin's bandlimited sampling example."""

from sgdcheck.checking.claim import Claim, Published, Statement
from sgdcheck.checking.figure import Curves, Figure, Table
from sgdcheck.settings.bandlimited import SETTING

CLAIM = Claim(
    id="bandlimited-sampling",
    setting=SETTING,
    source="Strohmer and Vershynin (2009)",
    criterion=True,
    says="Sampling by squared norm beats uniform sampling, which beats cyclic order.",
    statement=Statement("weighted-over-uniform", "<", "1", failure="1/2"),
    also=(Statement("uniform-over-cyclic", "<", "1", failure="1/2"),),
    published=(
        Published("Sampling by squared norm beats uniform sampling"),
        Published("Uniform sampling beats cyclic order"),
    ),
    figure=Figure(
        "Squared-norm sampling beats uniform, which beats cyclic",
        (
            Curves(
                "700 uneven samples, bandwidth 50",
                "node set 1",
                quantity="error",
                guides={"target": "target"},
            ),
        ),
        Table("Updates until the error is 1e-4, in the median run.", "steps", ()),
    ),
)
