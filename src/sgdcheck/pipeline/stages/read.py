"""Reads a user's data set, and computes its constants."""

from pathlib import Path
from typing import Any

from sgdcheck.core.options import Source
from sgdcheck.core.progress import report
from sgdcheck.core.storage import save
from sgdcheck.datasets.files import read
from sgdcheck.datasets.preparation import prepare
from sgdcheck.datasets.prepared import Prepared


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    report("reading the data")
    data = prepared(Source(**order["source"]), order["seed"])
    report(f"{data.problem.n:,} rows and {data.problem.d:,} features")
    save(outputs[0], data)


def prepared(source: Source, seed: int) -> Prepared:
    notes: list[str] = []
    return prepare(read(source, seed, notes), source, notes)
