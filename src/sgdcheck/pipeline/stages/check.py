"""Fails the run if a verdict is not the expected one. By now the tables are written."""

from pathlib import Path
from typing import Any

from sgdcheck.core.errors import CheckFailedError
from sgdcheck.core.storage import read_json, write_text


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    entries = read_json(Path(order["site"], "figures", "claims.json"))["entries"]
    if surprises := [line for entry in entries for line in entry.get("surprises", ())]:
        raise CheckFailedError("\n".join(surprises))
    write_text(outputs[0], "Every verdict is the expected one.\n")
