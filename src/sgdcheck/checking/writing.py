"""Judges one claim, and writes its summary and the numbers of its figure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sgdcheck.checking import proof
from sgdcheck.checking.attack import Findings
from sgdcheck.checking.claim import Claim, Exhibit
from sgdcheck.checking.judge import judge
from sgdcheck.checking.setting import Context, Role
from sgdcheck.checking.solve import Measured
from sgdcheck.checking.summary import summarised
from sgdcheck.checking.tabulate import summary_table, tabulate
from sgdcheck.core.numbers import write_csv
from sgdcheck.core.storage import write_json, write_text

# Such as the noise of a consistent system, which differs between processors.
_ROUNDING = 1e-14


def write_entry(
    entry: Exhibit, measured: Sequence[Measured], found: Findings, context: Context, folder: Path
) -> None:
    measured, judgement, summary = [*measured, *found.cases], None, {}
    conclusion = entry.conclusion(measured) if entry.conclusion else ""
    if isinstance(entry, Claim):
        entry = found.settled(entry)
        judgement = judge(entry, measured)
        summary = summarised(judgement, found, context)
    elif isinstance(entry, proof.Proof):
        summary = {
            "proof": proof.displayed(entry),
            "surprises": proof.broken_steps(entry, measured),
        }
        conclusion = proof.conclusion(entry, measured)
    numbers, panels, drawn = tabulate(entry, measured, judgement)
    write_csv(folder / f"{entry.id}.csv", numbers)
    if table := entry.figure.table:
        write_csv(folder / f"{entry.id}-table.csv", summary_table(entry, table, measured))
    if found.script:
        write_text(folder / f"{entry.id}.py", found.script)
    figure = {
        "title": entry.figure.title,
        "caption": entry.figure.caption,
        "problems": list(dict.fromkeys(case.problem for case in _ours(drawn))),
        "panels": [asdict(panel) for panel in panels],
        "columns": entry.figure.columns,
        "shared": entry.figure.shared,
    }
    used = [*drawn, *(judged.case for judged in (judgement.cases if judgement else ()))]
    shown = {
        "id": entry.id,
        "says": entry.says,
        "conclusion": conclusion,
        "problems": _constants(_ours(used)),
        "figure": figure,
        "table": table.caption if table else None,
    }
    write_json(folder / f"{entry.id}.json", shown | summary)


def _ours(cases: Sequence[Measured]) -> list[Measured]:
    """A user's problem may have the name of one of ours, and must not get its definition."""
    return [case for case in cases if case.role != Role.USER]


def _constants(cases: Sequence[Measured]) -> dict[str, dict[str, list[float]]]:
    """The least and the largest value of each constant, among the problems of one name."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        for name, value in case.constants.items():
            values[case.problem][name].append(0.0 if abs(value) < _ROUNDING else value)
    return {
        problem: {name: [min(seen), max(seen)] for name, seen in constants.items()}
        for problem, constants in values.items()
    }
