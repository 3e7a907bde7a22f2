"""Draws a group's figures from their numbers."""

from pathlib import Path
from typing import Any

from sgdcheck.core.numbers import read_numbers
from sgdcheck.core.progress import report
from sgdcheck.core.storage import atomic, read_json
from sgdcheck.plots import page


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    report("drawing")
    suffixes = (".png", ".pdf") if order["pdf"] else (".png",)
    with atomic(outputs[0]) as folder:
        folder.mkdir()
        for path in sorted(inputs[0].glob("*.json")):
            if (figure := read_json(path)["figure"])["panels"]:
                paths = [folder / f"{path.stem}{suffix}" for suffix in suffixes]
                page.save(figure, read_numbers(path.with_suffix(".csv")), order["medium"], *paths)
