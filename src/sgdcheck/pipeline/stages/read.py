"""Reads a user's data set, and computes its constants."""

from pathlib import Path
from typing import Any

from sgdcheck.core import archive
from sgdcheck.core.options import Source
from sgdcheck.core.progress import report
from sgdcheck.datasets.files import read
from sgdcheck.datasets.preparation import prepare
from sgdcheck.datasets.prepared import Prepared


def run(study: Any, job: Any) -> list[Path]:
    report("reading the data")
    source = study.datasets[job.dataset]
    data = prepared(source, study.config.seed)
    report(f"{data.problem.n:,} rows and {data.problem.d:,} features")
    archive.save(job.out, {"data": data})
    return list(filter(None, (source.path, source.rhs)))


def prepared(source: Source, seed: int) -> Prepared:
    notes: list[str] = []
    return prepare(read(source, seed, notes), source, notes)
