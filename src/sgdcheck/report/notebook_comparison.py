"""Whether a committed notebook is what executing its source gives."""

import base64
import io
from pathlib import Path
from typing import Any

import nbformat

from sgdcheck.report.likeness import same_picture, same_text


def differing_notebook(committed: Path, rebuilt: Path, figures: Path) -> str | None:
    if not committed.exists():
        return "missing"
    try:
        old, new = (nbformat.read(path, as_version=4).cells for path in (committed, rebuilt))
    except (OSError, ValueError, AttributeError, nbformat.ValidationError):
        return "cannot be read"
    if [cell["source"] for cell in old] != [cell["source"] for cell in new]:
        return "its cells differ from its source in workflow/notebooks, or from the results"
    for number, cells in enumerate(zip(old, new, strict=True)):
        outputs = [cell.get("outputs", []) for cell in cells]
        if len(outputs[0]) != len(outputs[1]) or not all(
            _same_output(before, now, figures) for before, now in zip(*outputs, strict=True)
        ):
            return f"the output of cell {number} is stale"
    return None


def _same_output(old: dict[str, Any], new: dict[str, Any], figures: Path) -> bool:
    def picture(output: dict[str, Any]) -> io.BytesIO:
        return io.BytesIO(base64.b64decode("".join(output.get("data", {}).get("image/png", ""))))

    def text(output: dict[str, Any]) -> str:
        data = output.get("data", {})
        return "".join(
            output.get("text") or data.get("text/markdown") or data.get("text/plain", "")
        )

    if verdict := new.get("metadata", {}).get(
        "verdict"
    ):  # of a live search, which may end elsewhere
        return bool(old.get("metadata", {}).get("verdict") == verdict)
    if "image/png" not in new.get("data", {}):
        return same_text(text(old), text(new), 1e-3)
    shown = new["metadata"].get("figure")
    return same_picture(picture(old), figures / shown if shown else picture(new))
