"""Draws the figure of an entry: the one that its paper declares, or else the library's."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from sgdcheck.checks.claim import Claim
from sgdcheck.checks.paper import DeclaredFigure
from sgdcheck.checks.proof import CheckedProof
from sgdcheck.report import proof_figure
from sgdcheck.report.default_figure import DefaultFigure
from sgdcheck.report.page import Page, page


def illustrated(
    shown: DeclaredFigure | Claim | CheckedProof,
    verdict: Mapping[str, Any],
    table: pd.DataFrame | None,
    medium: str,
) -> tuple[Page, dict[str, Any]]:
    """Return the figure, and the verdict with its description: an entry of `claims.json`.

    A figure that stands alone has an empty verdict, and no table.
    """
    table_caption = None
    if isinstance(shown, DeclaredFigure):
        draw = shown.draw if table is None else partial(shown.draw, table.copy())
        title, caption = shown.title, shown.caption
        table_caption = (shown.table_caption or title) if shown.table else None
    elif isinstance(shown, CheckedProof):
        draw = partial(proof_figure.losses, table, shown.experiment.horizon, shown.quantity)
        title, caption = shown.title, f"{shown.lines.caption} {proof_figure.HOW_TO_READ}".strip()
    else:
        default = DefaultFigure(shown, verdict, table)
        draw, title, caption = default.draw, default.title, default.caption
    drawn = page(draw, medium)
    run_here = {
        name: {constant: [value, value] for constant, value in constants.items()}
        for name, constants in drawn.problems.items()
        if constants
    }
    return drawn, {"id": shown.id, "says": "", "conclusion": "", **verdict} | {
        "problems": run_here | verdict.get("problems", {}),
        "figure": drawn.described(title, caption),
        "table": table_caption,
    }
