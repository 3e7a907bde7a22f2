"""What is built but not committed, LaTeX tables and the report's captions, and the overview."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.core.numbers import read_numbers
from sgdcheck.core.storage import write_text
from sgdcheck.publish import tables
from sgdcheck.publish.markup import number, render

_GREEK = str.maketrans({"μ": r"$\mu$", "η": r"$\eta$", "σ": r"$\sigma$"})


def write_for_print(site: Path, results: Mapping[str, Any], medium: str) -> None:
    entries, figures = results["entries"], site / "figures"
    _write_latex(site / "print" / "verdicts.tex", tables.verdicts(entries).drop(columns="figure"))
    for entry in entries:
        write_text(site / "captions" / f"{entry['id']}.rst", render("caption.rst", entry=entry))
        if entry["table"]:
            table = pd.read_csv(figures / f"{entry['stem']}-table.csv")
            _write_latex(site / "print" / f"{entry['stem']}-table.tex", table)
    for entry in tables.overview(entries):
        from sgdcheck.plots import page  # slow to import, and only needed here

        paths = figures / "tightness.png", site / "print" / "tightness.pdf"
        page.save(entry["figure"], read_numbers(figures / "tightness.csv"), medium, *paths)


def _write_latex(path: Path, table: pd.DataFrame) -> None:
    text = table.to_latex(index=False, escape=True, na_rep="", float_format=number)
    write_text(path, text.translate(_GREEK))
