"""Reads `claims.json`, as any release wrote it."""

from pathlib import Path
from typing import Any

from sgdcheck.core.storage import read_json

# Fields that were added within format version 1.
_OF_ANY_ENTRY = {"conclusion": "", "problems": {}}
_OF_A_CLAIM: dict[str, Any] = {
    "quote": "",
    "credit": "",
    "regimes": [],
    "reach": {},
    "prescribed": [],
    "certificates": [],
    "unproved": "",
}
_OF_A_CLAIM |= {"counts_every_point": False, "left_out": [], "is_plain_text": False}


def read_results(folder: Path) -> dict[str, Any]:
    results = read_json(folder / "claims.json")
    entries = [_completed(entry, _defaults(entry)) for entry in results["entries"]]
    return _completed(results, {"papers": []}) | {"entries": entries}


def surprises(folder: Path) -> list[str]:
    """List the verdicts that are not the expected ones, and the controls that failed."""
    return [
        line for entry in read_results(folder)["entries"] for line in entry.get("surprises", ())
    ]


def _defaults(entry: dict[str, Any]) -> dict[str, Any]:
    if "verdict" not in entry:
        return _OF_ANY_ENTRY
    return _OF_ANY_ENTRY | _OF_A_CLAIM | {"criterion": entry["kind"] == "remark"}


def _completed(stored: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """Add the missing keys last, so that the others are written back in their order."""
    return stored | {key: value for key, value in defaults.items() if key not in stored}
