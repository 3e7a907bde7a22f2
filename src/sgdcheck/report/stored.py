"""Reads `claims.json`, as any release wrote it."""

from collections.abc import Mapping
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


def entry_of(verdict: Mapping[str, Any], plot: Mapping[str, Any], stem: str) -> dict[str, Any]:
    """An entry of `claims.json`, from what judging and plotting wrote."""
    problems = {name: dict(constants) for name, constants in plot["problems"].items()}
    for problem, constants in verdict["problems"].items():
        for name, ends in constants.items():
            both = [*problems.setdefault(problem, {}).get(name, ()), *ends]
            problems[problem][name] = [min(both), max(both)]
    script = {"script": bool(verdict["script"])} if "script" in verdict else {}
    return {**verdict, **plot, **script, "problems": problems, "stem": stem}


def _defaults(entry: dict[str, Any]) -> dict[str, Any]:
    if "verdict" not in entry:
        return _OF_ANY_ENTRY
    return _OF_ANY_ENTRY | _OF_A_CLAIM | {"criterion": entry["kind"] == "remark"}


def _completed(stored: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """Its keys keep their order, so that it is written back as it was."""
    return stored | {key: value for key, value in defaults.items() if key not in stored}
