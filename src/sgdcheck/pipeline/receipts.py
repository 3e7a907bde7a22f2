"""A job's receipt: a digest of its order, of what it read and of what it wrote.

Snakemake forgets parameters with its `.snakemake` folder, and never looks inside an output. So a
result is kept only while its receipt matches what is on the disk.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from sgdcheck.core.errors import InputError
from sgdcheck.core.storage import sha256, write_text

SUFFIX = ".receipt"


def write(order: str, inputs: Sequence[Path], outputs: Sequence[Path]) -> None:
    write_text(_place(outputs), _digest(order, inputs, outputs))


def matches(order: str, inputs: Sequence[Path], outputs: Sequence[Path]) -> bool:
    try:
        return _place(outputs).read_bytes() == _digest(order, inputs, outputs).encode()
    except (OSError, InputError):
        return False


def _place(outputs: Sequence[Path]) -> Path:
    return outputs[0].with_name(outputs[0].name + SUFFIX)


def _digest(order: str, inputs: Sequence[Path], outputs: Sequence[Path]) -> str:
    """It holds no path, since the shared cache may hand a result to a twin job elsewhere."""
    undeclared = map(Path, json.loads(unquote(order)).get("writes", ()))
    pieces = (piece for path in (*inputs, *outputs, *undeclared) for piece in _contents(path))
    return hashlib.sha256(" ".join([order, *pieces]).encode()).hexdigest()


def _contents(path: Path) -> Iterator[str]:
    if path.is_dir():
        for inner in sorted(path.glob("[!.]*")):
            yield from (f"{inner.name}:{piece}" for piece in _contents(inner))
    elif path.suffix != SUFFIX:
        yield sha256(path)
