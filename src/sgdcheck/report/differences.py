"""Whether a committed file is the rebuilt one but for rounding, which varies between processors.

Every number is held to one tolerance, all other text must be equal, and pictures go by pixel.
"""

import base64
import io
import json
import re
from collections.abc import Iterator
from itertools import zip_longest
from math import isclose
from pathlib import Path
from textwrap import shorten
from typing import Any

import numpy as np
from PIL import Image, ImageChops

TOLERANCE = 1e-4  # relative; tables hold six digits
# A pixel differs if a channel is off by this much, and a picture if this many pixels do.
_SHADE, _PIXELS = 48, 12
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")


def difference(committed: Path, rebuilt: Path) -> str | None:
    """Say what the first difference is, if there is one."""
    if not committed.is_file():
        return "missing"
    old, new = committed.read_bytes(), rebuilt.read_bytes()
    if old == new:
        return None
    compare = {".png": _of_pictures, ".ipynb": _of_notebooks}.get(committed.suffix, _of_texts)
    try:
        return compare(old, new)
    except (OSError, ValueError, LookupError, TypeError):
        return "cannot be read"


def _of_texts(old: bytes, new: bytes) -> str | None:
    lines = zip_longest(old.decode().splitlines(), new.decode().splitlines(), fillvalue="")
    for number, (before, now) in enumerate(lines, 1):
        if before != now and not _is_same_line(before, now):
            return f"line {number} is {shorten(before, 150)!r}, and should be {shorten(now, 150)!r}"
    return None


def _is_same_line(old: str, new: str) -> bool:
    first, second = _NUMBER.split(old), _NUMBER.split(new)
    return first[::2] == second[::2] and all(
        isclose(float(a), float(b), rel_tol=TOLERANCE)
        for a, b in zip(first[1::2], second[1::2], strict=True)
    )


def _of_pictures(old: bytes, new: bytes) -> str | None:
    first, second = (Image.open(io.BytesIO(content)).convert("RGB") for content in (old, new))
    if first.size != second.size:
        return "the picture has another size"
    count = np.count_nonzero(np.asarray(ImageChops.difference(first, second)).max(axis=2) > _SHADE)
    return f"{count} pixels differ" if count >= _PIXELS else None


def _of_notebooks(old: bytes, new: bytes) -> str | None:
    cells = json.loads(old)["cells"], json.loads(new)["cells"]
    for number, (before, now) in enumerate(zip_longest(*cells), 1):
        for (kind, first), (other, second) in zip_longest(
            _contents(before), _contents(now), fillvalue=("", b"")
        ):
            compare = _of_pictures if kind == "image/png" else _of_texts
            if kind != other:
                return f"cell {number} has other content"
            if first != second and (reason := compare(first, second)):
                return f"in the {kind} of cell {number}, {reason}"
    return None


def _contents(cell: dict[str, Any] | None) -> Iterator[tuple[str, bytes]]:
    if not cell:
        return
    yield "source", "".join(cell["source"]).encode()
    for output in cell.get("outputs", ()):
        # A cell that searches anew may end at another case on another processor.
        if verdict := output.get("metadata", {}).get("verdict"):
            yield "verdict", verdict.encode()
            continue
        for kind, content in (output.get("data") or {"text": output["text"]}).items():
            text = "".join(content) if isinstance(content, list | str) else json.dumps(content)
            yield kind, base64.b64decode(text) if kind == "image/png" else text.encode()
