"""All that is made from the results of single claims: tables, overviews, pages and LaTeX."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.core.numbers import number, write_csv
from sgdcheck.core.storage import write_json, write_text
from sgdcheck.report import overviews, tables
from sgdcheck.report.markup import render
from sgdcheck.report.overview_figures import overview, tightness
from sgdcheck.report.page import page
from sgdcheck.report.pages import write_pages
from sgdcheck.report.readme import gallery_pages

_GREEK = str.maketrans(
    {"μ": r"$\mu$", "η": r"$\eta$", "σ": r"$\sigma$", "Δ": r"$\Delta$", "₀": "$_0$"}
)


def write_site(
    site: Path, results: Mapping[str, Any], pages: Mapping[str, Path | None], medium: str
) -> None:
    """Write the tables, pages and overviews. Each claim's figure must be there already."""
    entries, figures = results["entries"], site / "figures"
    write_json(figures / "claims.json", dict(results))
    tables.write_tables(figures, entries)
    tables.write_audit(figures, entries)
    write_pages(site, results, pages)
    draw = {
        "comparisons": partial(overview, results, figures),
        "tightness": partial(tightness, results),
    }
    for name in (entry["id"] for entry in overviews.overviews(results)):
        drawn = page(draw[name], medium)
        drawn.save(figures / f"{name}.png", site / "print" / f"{name}.pdf")
        write_csv(figures / f"{name}.csv", drawn.numbers)


def site_files(results: Mapping[str, Any], pages: Iterable[str]) -> list[Path]:
    """List the figures, tables and pages that these results have, from the top of their site."""
    gallery = gallery_pages(entry["stem"] for entry in results["entries"])
    names = ["claims.json", *map(str, gallery), *tables.TABLES]
    for entry in [*results["entries"], *overviews.overviews(results)]:
        names += tables.files_of(entry)
    return [*(Path("figures", name) for name in names), *(Path("docs", name) for name in pages)]


def write_for_print(site: Path, entries: list[tables.Entry]) -> None:
    """Write what is not committed: LaTeX tables, and the captions of Snakemake's report."""
    _write_latex(site / "print" / "verdicts.tex", tables.verdicts(entries).drop(columns="figure"))
    for entry in entries:
        write_text(site / "captions" / f"{entry['id']}.rst", render("caption.rst", entry=entry))
        if entry["table"]:
            table = pd.read_csv(site / "figures" / f"{entry['stem']}-table.csv")
            _write_latex(site / "print" / f"{entry['stem']}-table.tex", table)


def _write_latex(path: Path, table: pd.DataFrame) -> None:
    text = table.to_latex(index=False, escape=True, na_rep="", float_format=number)
    write_text(path, text.translate(_GREEK))
