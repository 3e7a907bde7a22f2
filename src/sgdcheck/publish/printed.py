"""What is built but not committed, LaTeX tables and the report's captions, and the overviews."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.core.numbers import number, read_numbers, write_csv
from sgdcheck.core.storage import write_text
from sgdcheck.publish import overviews, tables
from sgdcheck.publish.markup import render

_GREEK = str.maketrans(
    {"μ": r"$\mu$", "η": r"$\eta$", "σ": r"$\sigma$", "Δ": r"$\Delta$", "₀": "$_0$"}
)


def write_for_print(site: Path, results: Mapping[str, Any], medium: str) -> None:
    entries, figures = results["entries"], site / "figures"
    _write_latex(site / "print" / "verdicts.tex", tables.verdicts(entries).drop(columns="figure"))
    for entry in entries:
        write_text(site / "captions" / f"{entry['id']}.rst", render("caption.rst", entry=entry))
        if entry["table"]:
            table = pd.read_csv(figures / f"{entry['stem']}-table.csv")
            _write_latex(site / "print" / f"{entry['stem']}-table.tex", table)
    for entry in overviews.overviews(entries):
        from sgdcheck.plots import page  # slow to import, and only needed here

        stem = figures / entry["stem"]
        write_csv(stem.with_suffix(".csv"), overviews.numbers(entry["id"], entries, figures))
        paths = stem.with_suffix(".png"), site / "print" / f"{entry['stem']}.pdf"
        page.save(entry["figure"], read_numbers(stem.with_suffix(".csv")), medium, *paths)


def _write_latex(path: Path, table: pd.DataFrame) -> None:
    text = table.to_latex(index=False, escape=True, na_rep="", float_format=number)
    write_text(path, text.translate(_GREEK))
