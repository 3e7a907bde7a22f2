"""A job's receipt: its fingerprint, and the checksum of each file that it read or wrote.

Snakemake forgets parameters with its `.snakemake` folder, then goes by the times of files, and
never looks inside an output. So a result is kept exactly as long as its receipt matches the disk.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from tempfile import TemporaryFile

from sgdcheck.core.storage import PACKAGE, DamagedFileError, read_json, sha256, write_json

SUFFIX = ".receipt.json"
_PATHS = str, os.PathLike


def write(first_output: Path, fingerprint: str, read: list[Path], written: list[Path]) -> None:
    """Also deletes what the job wrote last time and no longer does, unless someone changed it."""
    for name, checksum in _written(first_output).items():
        if Path(name) not in written and _checksum(name) == checksum:
            Path(name).unlink(missing_ok=True)
    checksums = {str(path): _checksum(str(path)) for path in (*written, *read)}
    receipt = {"fingerprint": fingerprint, "files": checksums, "written": list(map(str, written))}
    write_json(first_output.with_suffix(SUFFIX), receipt)


def edited(first_output: Path) -> list[Path]:
    """The files that the job wrote, and that have been changed since."""
    written = _written(first_output).items()
    return [Path(name) for name, checksum in written if _checksum(name) not in (checksum, None)]


def _written(first_output: Path) -> dict[str, str | None]:
    try:
        receipt = read_json(first_output.with_suffix(SUFFIX))
        return {name: receipt["files"][name] for name in receipt["written"]}
    except (OSError, KeyError, DamagedFileError):
        return {}


def matches(first_output: Path, fingerprint: str) -> bool:
    try:
        receipt = read_json(first_output.with_suffix(SUFFIX))
        is_current: bool = receipt["fingerprint"] == fingerprint
        return is_current and all(_checksum(path) == sha for path, sha in receipt["files"].items())
    except (OSError, KeyError, DamagedFileError):
        return False


@contextmanager
def watching(folders: Iterable[Path]) -> Iterator[set[Path]]:
    """The files in these folders that a user's code opens, or imports, only once it is running."""
    homes, found = [folder.resolve() for folder in folders], set[Path]()
    loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}

    def note(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and not notes.closed and isinstance(name := arguments[0], _PATHS):
            notes.write(os.fsencode(os.path.abspath(name)) + b"\0")  # noqa: PTH100, it opens nothing

    # In a file, to which the job's helpers write as well.
    with TemporaryFile("a+b", buffering=0) as notes:
        if homes:
            sys.addaudithook(note)
        yield found
        notes.seek(0)
        opened = set(os.fsdecode(notes.read()).split("\0"))
    ours = sys.prefix, sys.base_prefix, str(PACKAGE), str(Path("results").resolve())
    for name in {source_from_cache(name) if name.endswith(".pyc") else name for name in opened}:
        is_theirs = name not in loaded and not any(map(Path(name).is_relative_to, ours))
        if is_theirs and Path(name).is_file() and any(map(Path(name).is_relative_to, homes)):
            found.add(Path(os.path.relpath(name)))


@cache
def _checksum(name: str) -> str | None:
    return sha256(Path(name)) if Path(name).is_file() else None
