"""Judges one claim, and writes its summary and the numbers of its figure."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sgdcheck.checking.attack import Findings
from sgdcheck.checking.claim import Claim, Exhibit
from sgdcheck.checking.judge import judge
from sgdcheck.checking.setting import Context
from sgdcheck.checking.solve import Measured
from sgdcheck.checking.summary import summarised
from sgdcheck.checking.tabulate import summary_table, tabulate
from sgdcheck.core.numbers import write_csv
from sgdcheck.core.storage import write_json, write_text


def write_entry(
    entry: Exhibit, measured: Sequence[Measured], found: Findings, context: Context, folder: Path
) -> None:
    measured, judgement, summary, lines = [*measured, *found.cases], None, {}, []
    if isinstance(entry, Claim):
        entry = found.settled(entry)
        judgement = judge(entry, measured)
        summary = summarised(judgement, found, context)
        lines = [f"${s['latex']}$   {s['qualifiers']}".strip() for s in summary["statements"]]
        lines = [f"Our criterion:   {line}" if entry.is_our_criterion else line for line in lines]
        if len(summary["definitions"]) == 1:  # more would crowd out the panels
            lines += [f"where ${summary['definitions'][0]}$"]
        lines += [entry.credit] if entry.credit else []
    numbers, panels = tabulate(entry, measured, judgement)
    write_csv(folder / f"{entry.id}.csv", numbers)
    if table := entry.figure.table:
        write_csv(folder / f"{entry.id}-table.csv", summary_table(entry, table, measured))
    if found.script:
        write_text(folder / f"{entry.id}.py", found.script)
    figure = {
        "title": entry.figure.title,
        "lines": lines,
        "panels": [asdict(panel) for panel in panels],
        "columns": entry.figure.columns,
    }
    shown = {
        "id": entry.id,
        "says": entry.says,
        "conclusion": entry.conclusion(measured) if entry.conclusion else "",
        "figure": figure,
        "table": table.caption if table else None,
    }
    write_json(folder / f"{entry.id}.json", shown | summary)
