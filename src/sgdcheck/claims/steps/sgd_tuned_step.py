"""Corollary 1.1."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import NOISE_DOMINATES
from sgdcheck.settings.shared.errors import THEOREM_1
from sgdcheck.settings.tuned_step import SETTING

CLAIM = Claim(
    id="sgd-tuned-step",
    setting=SETTING,
    source="Ward, Corollary 1.1",
    says="The step tuned for a target ε reaches it within the stated number of updates.",
    statement=Statement("distance", "<=", "eps", when=("eps <= eps0",), assumes=THEOREM_1),
    regime=("eps <= eps0/2",),
    parts={"with noise": (*NOISE_DOMINATES, "eps <= eps0/2")},
    figure=Figure(
        "The tuned step meets its target within the budget",
        (
            *(
                Curves(
                    title,
                    cases,
                    x="t/T",
                    quantity="trajectory",
                    per="eps",
                    log="y",
                    guides={"target": "eps"},
                    x_label="share of the budget $T$",
                    y_label=r"error / $\epsilon$",
                )
                for title, cases in (
                    ("Rare curvature", "rare curvature, *"),
                    ("Diabetes", "diabetes, *"),
                )
            ),
            Margins(),
        ),
    ),
)
