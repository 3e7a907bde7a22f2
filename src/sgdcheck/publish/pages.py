"""The gallery, the errata, the coverage table and the experiments, written from the results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.checking.erratum import Fault
from sgdcheck.core.storage import write_text
from sgdcheck.publish import tables
from sgdcheck.publish.markup import render, texts


def errata(entries: list[tables.Entry]) -> list[tables.Entry]:
    faulty = [claim for claim in tables.claims(entries) if claim["erratum"]]
    return sorted(
        faulty, key=lambda c: (list(Fault).index(c["erratum"]["fault"]), c["chapter"] != "steps")
    )


def write_pages(site: Path, results: Mapping[str, Any], tables_from: Path | None = None) -> None:
    entries = results["entries"]
    figures = tables_from or site / "figures"
    shared = {
        "entries": entries,
        "claims": tables.claims(entries),
        "by_id": {entry["id"]: entry for entry in entries},
        "tables": {
            e["id"]: pd.read_csv(path)
            for e in entries
            if e["table"] and (path := figures / f"{e['stem']}-table.csv").exists()
        },
    }
    gallery = render(
        "gallery.md", chapters=results["chapters"], overview=tables.overview(entries), **shared
    )
    write_text(site / "figures" / "README.md", gallery)
    if results["complete"]:
        for name in ("errata.md", "coverage.md", "experiments.md"):
            write_text(
                site / "docs" / name, render(name, errata=errata(entries), texts=texts(), **shared)
            )
