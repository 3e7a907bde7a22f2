"""The first comparison: constant against piecewise-constant steps."""

from collections.abc import Sequence

import numpy as np

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.conclusions import listed, medians, span
from sgdcheck.checking.figure import Curves, Figure, Table
from sgdcheck.checking.solve import Measured
from sgdcheck.settings.constant_vs_piecewise import (
    BEST_CONSTANT,
    BEST_PIECEWISE,
    BUDGETS,
    COROLLARY,
    LARGEST_K,
    PROPOSITION,
    SETTING,
)

_PROBLEMS = {"Gaussian": "Gaussian (synthetic)", "diabetes": "Diabetes", "wine": "Wine"}
_QUOTED_K = 10


def conclusion(measured: Sequence[Measured]) -> str:
    constant, staged, best, tuned, budget = (
        medians(measured, name)
        for name in (COROLLARY, PROPOSITION, BEST_CONSTANT, BEST_PIECEWISE, BUDGETS[COROLLARY])
    )
    k = _QUOTED_K - 1
    wins_from = [np.flatnonzero(losing).max(initial=-1) + 2 for losing in staged >= best]
    return (
        f"At K = {_QUOTED_K}, Proposition 1.1's schedule is "
        f"{listed(constant[:, k] / staged[:, k])} times faster than Corollary 1.1's constant step "
        "on the Gaussian, diabetes and wine problems; that step is too short, while its budget is "
        f"only {span(budget[:, k] / constant[:, k])} times what it needs. The schedule beats the "
        "best "
        f"constant step from K = {listed(wins_from)} on, and at K = {LARGEST_K} is "
        f"{span(best[:, -1] / staged[:, -1])} times faster, or {span(best[:, -1] / tuned[:, -1])} "
        "times if it is tuned too."
    )


EXHIBIT = Exhibit(
    id="constant-against-piecewise",
    setting=SETTING,
    says="Corollary 1.1 and Proposition 1.1 against their tuned rivals.",
    conclusion=conclusion,
    figure=Figure(
        "Constant against piecewise-constant steps",
        "Updates until the exact expected squared distance to the minimiser is ε₀/2ᴷ, for least "
        "squares from w₀ = 0. Dashed lines are the budgets that the paper "
        "guarantees. The lower row divides by the best constant step's time: notice where the "
        "Proposition's schedule falls below 1.",
        (
            *(
                Curves(
                    title,
                    name,
                    quantity="hitting-time",
                    log="y",
                    x_label="halvings of the error $K$",
                    y_label="hitting time",
                )
                for name, title in _PROBLEMS.items()
            ),
            *(
                Curves(
                    "",
                    name,
                    quantity="hitting-time",
                    series="[cp]*",
                    per="best",
                    log="y",
                    x_label="halvings of the error $K$",
                    y_label="ratio to the tuned constant",
                )
                for name in _PROBLEMS
            ),
        ),
        table=Table(
            "Updates until the expected squared distance is ε₀/2ᴷ, and the budgets, to six digits.",
            "hitting-time",
            ("K",),
            at=(1, 3, 6, _QUOTED_K, 12, LARGEST_K),
        ),
    ),
)
