"""Judges a group's claims, and picks the numbers for each figure."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sgdcheck.checking.attack import Findings
from sgdcheck.checking.claim import Claim, Exhibit
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.proof import Proof
from sgdcheck.checking.setting import Context
from sgdcheck.checking.solve import Measured
from sgdcheck.checking.writing import write_entry
from sgdcheck.core.progress import report
from sgdcheck.core.storage import atomic, load
from sgdcheck.pipeline.entries import load_entries
from sgdcheck.pipeline.loading import load_setting


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    entries = [entry for reference in order["claims"] for entry in load_entries(reference)]
    runs: dict[str, list[Measured]] = {}
    findings: dict[str, Findings] = {}
    for path in inputs:
        (findings if "searches" in path.parts else runs).update(load(path))
    by_setting = {load_setting(name).plan: measured for name, measured in runs.items()}
    if order["on_data"]:
        entries = [_on_data(e) for e in entries if _is_for_data(e)]
    report("judging")
    with atomic(outputs[0]) as folder:
        for entry in entries:
            found = findings.get(entry.id, Findings())
            write_entry(
                entry, by_setting[entry.setting.plan], found, Context(**order["context"]), folder
            )


def _is_for_data(entry: Exhibit) -> bool:
    return entry.is_true_theorem if isinstance(entry, Claim) else not isinstance(entry, Proof)


def _on_data(entry: Exhibit) -> Exhibit:
    """The paper's panels name the paper's problems."""
    if not isinstance(entry, Claim):
        return entry
    regime = ("delta == 0.5",) if entry.statement.failure == "delta" else ()
    panel = Curves("", only=regime, log="y" if entry.setting.horizon == "K" else "xy")
    own = entry.figure
    figure = Figure(f"{entry.source}, on your data", entry.says, (panel,), own.method, own.bound)
    return replace(entry, figure=figure, conclusion=None)
