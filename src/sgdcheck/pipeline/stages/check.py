"""Fails the run if a verdict is not the expected one. By now the tables are written."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sgdcheck.core.errors import CheckFailedError
from sgdcheck.core.storage import read_json, write_json


def run(study: Any, job: Any) -> list[Path]:
    if found := list(surprises(study.site)):
        raise CheckFailedError("\n".join(found))
    write_json(job.out, {"surprises": found})
    return [study.site / "figures" / "claims.json"]


def surprises(site: Path) -> Iterator[str]:
    for entry in read_json(site / "figures" / "claims.json")["entries"]:
        yield from entry.get("surprises", ())
