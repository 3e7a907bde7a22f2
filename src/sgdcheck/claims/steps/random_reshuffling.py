"""Theorem 1's bound beside the sampler that people really use."""

from sgdcheck.checking.claim import Claim, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.steps.sgd_constant_step import CLAIM as THEOREM
from sgdcheck.settings.reshuffling import SETTING

CLAIM = Claim(
    id="random-reshuffling",
    setting=SETTING,
    source="Ward, Algorithm 1",
    credit=("The paper does not discuss reshuffling. The bound is that of Theorem 1."),
    says="Theorem 1 needs independent draws, so it says nothing about reshuffling.",
    statement=THEOREM.statement,
    expected=Verdict.NOT_APPLICABLE,
    figure=Figure(
        "Reshuffling is outside the theorem, and settles lower than independent draws",
        "The mean squared error at the end of each pass over the data, at ηL = 0.1. The band "
        "covers 10% to 90% of the reshuffled runs; with independent draws the mean is exact.",
        tuple(
            Curves(
                name.capitalize(),
                name,
                also="trajectory",
                bounds={"Theorem 1": THEOREM.statement.bound},
            )
            for name in ("Gaussian", "diabetes")
        ),
        names={"reshuffled": "SGD, reshuffled", "with*": "SGD, uniform"},
    ),
)
