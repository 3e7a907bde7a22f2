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
        "Sampling by squared norm beats uniform sampling, which beats cyclic order",
        "The error of the median run, with a band from 10% to 90%. Randomized Kaczmarz draws "
        "rows by their squared norm, and so spends few updates on samples that lie in a crowd.",
        (
            Curves(
                "Bandlimited",
                "node set 1",
                quantity="error",
                guides={"target": "target"},
                y_limits=(1e-5, 30),
            ),
        ),
        names={
            "cyclic": "cyclic Kaczmarz",
            "uniform": "uniform Kaczmarz",
            "squared norm": "randomized Kaczmarz",
        },
        table=Table("Updates until the error is 1e-4, in the median run.", "steps", ()),
    ),
)
