"""Reads `claims.json`, as any release wrote it."""

from pathlib import Path
from typing import Any

from sgdcheck.core.storage import read_json

# Fields that were added within format version 1.
_OF_ANY_ENTRY = {"conclusion": "", "problems": {}}
_OF_A_CLAIM = {"quote": "", "credit": "", "regimes": [], "reach": {}, "prescribed": []}


def read_results(folder: Path) -> dict[str, Any]:
    results = read_json(folder / "claims.json")
    return results | {"entries": list(map(_completed, results["entries"]))}


def _completed(entry: dict[str, Any]) -> dict[str, Any]:
    if "verdict" not in entry:
        return _OF_ANY_ENTRY | entry
    return _OF_ANY_ENTRY | _OF_A_CLAIM | {"criterion": entry["kind"] == "remark"} | entry
