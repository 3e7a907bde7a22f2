"""The files that a user gets for their data, bound or claim."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.checks.claim import Claim
from sgdcheck.checks.paper import DeclaredFigure
from sgdcheck.core.numbers import write_csv
from sgdcheck.core.options import Dataset
from sgdcheck.core.storage import write_json, write_text
from sgdcheck.report import tables
from sgdcheck.report.answer import answer
from sgdcheck.report.figures import illustrated
from sgdcheck.report.markup import render
from sgdcheck.report.scripts import scripts
from sgdcheck.userdata.advice import Advice
from sgdcheck.userdata.prepared import Prepared
from sgdcheck.userdata.prescribed import importance_gain

_EXACT_DIGITS = 17
# The report's headings for two columns of the CSV files.
_HEADINGS = {
    "really arrives after": "exact hitting time",
    "stage": "level",
}


def drawn(
    folder: Path,
    shown: DeclaredFigure | Claim,
    verdict: Mapping[str, Any],
    table: pd.DataFrame | None,
    medium: str,
) -> tables.Entry:
    """Write the figure, if there is anything to draw, and return its entry of `claims.json`."""
    page, entry = illustrated(shown, verdict, table, medium)
    stem = f"figures/{shown.id}"
    if entry["figure"]["panels"]:
        page.save(folder / f"{stem}.png")
    write_csv(folder / f"{stem}.csv", page.numbers)
    script = {"script": bool(entry["script"])} if "script" in entry else {}
    return entry | script | {"stem": stem, "is_plain_text": True}


def write_tables(folder: Path, entries: Sequence[tables.Entry]) -> None:
    tables.write_tables(folder, entries)
    write_json(folder / "claims.json", {"entries": entries})


def write_bound_summary(folder: Path, claim: tables.Entry) -> None:
    write_text(folder / "summary.txt", render("outcome.txt", claim=claim))


def write_data_report(
    folder: Path,
    entries: Sequence[tables.Entry],
    data: Prepared,
    advice: Advice | None,
    dataset: Dataset,
    seed: int,
) -> None:
    made, constants = advice.tables if advice else {}, data.constants()
    for name, table in made.items():
        write_csv(
            folder / f"{name}.csv", table, _EXACT_DIGITS if name in ("weights", "schedule") else 6
        )
    code = scripts(advice, dataset, seed) if advice else {}
    for name, text in code.items():
        write_text(folder / name, text)
    write_json(folder / "constants.json", constants)
    pictures = {
        path.stem: base64.b64encode(path.read_bytes()).decode()
        for path in folder.glob("figures/*.png")
    }
    values = {
        "name": dataset.path.name,
        "dataset": dataset,
        "constants": constants,
        "claims": tables.claims(entries),
        "by_id": {entry["id"]: entry for entry in entries},
        "tables": {name: table.rename(columns=_HEADINGS) for name, table in made.items()},
        "advice": advice,
        "answer": answer(advice, list(code)) if advice else {},
        "code": code,
        "importance": importance_gain(data.problem, made),
    }
    write_text(folder / "report.html", render("report.html", pictures=pictures, **values))
    write_text(folder / "summary.txt", render("data.txt", **values))
