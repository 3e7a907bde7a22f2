"""Which of the committed files the build wrote, so that it destroys nobody else's work."""

import filecmp
import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import TextIO

from sgdcheck.core.storage import DamagedFileError, copy_file, read_json, write_json
from sgdcheck.pipeline.launch import HOME
from sgdcheck.report.readme import README, results_in

KEPT = Path("kept")
# It is committed with the files, so that a fresh clone knows them too.
RECORD = Path("figures", ".checksums.json")
_FOLDERS = ("figures", "docs", "notebooks")


def keep(path: Path, why: str = "has been changed since the build wrote it") -> str:
    """Copies a file that is about to be replaced, and says where to."""
    earlier = (folder / path for folder in sorted(KEPT.glob("*")))
    twins = (copy for copy in earlier if copy.is_file() and filecmp.cmp(copy, path, shallow=False))
    copy = next(twins, None) or KEPT / datetime.now().strftime("%Y-%m-%d-%H%M%S.%f") / path
    copy_file(path, copy)
    return f"sgdcheck: {path} {why}. Your version is kept as {copy}"


class Ownership:
    def __init__(self) -> None:
        try:
            recorded = read_json(RECORD)["files"]
        except (FileNotFoundError, DamagedFileError):
            recorded = {}
        self.checksums = {Path(name): checksum for name, checksum in recorded.items()}

    def inherit(self, paths: Iterable[Path]) -> None:
        """Takes these for the build's own, in results that were committed without checksums."""
        if RECORD.with_name("claims.json") not in self.checksums:
            self.checksums = dict.fromkeys(paths, "") | self.checksums

    def left_over(self, made: Collection[Path]) -> list[Path]:
        """The files that the build once wrote, and no longer makes."""
        ours = (p for p in self.checksums if p.parts[0] in _FOLDERS and ".." not in p.parts)
        return sorted(path for path in ours if path not in made and path.is_file())

    def replace(
        self, files: Mapping[Path, Path | None], same: Iterable[Path], terminal: TextIO
    ) -> None:
        """Replaces each file by another, or by none. Those that stay the `same` are the build's."""
        for path in same:
            self.checksums[path] = self.checksums.get(path) or _checksum(path)
        try:
            for path, new in files.items():
                if message := self._replace(path, new):
                    print(message, file=terminal)
        finally:
            present = {str(p): checksum for p, checksum in self.checksums.items() if p.exists()}
            write_json(RECORD, {"files": dict(sorted(present.items()))})

    def _replace(self, path: Path, new: Path | None) -> str:
        ours = [self.checksums.get(path)]
        if path == Path(README):  # its marks invite the build to write between them
            ours += [_digest(b""), _digest(results_in(HOME / "template" / README))]
        elif path not in self.checksums and os.path.lexists(path):
            return (
                f"sgdcheck: the build did not write {path}, and leaves it alone. Move it away to "
                "get the build's own file there"
            )
        message = ""
        if path.is_file() and _checksum(path) not in ours:
            message = keep(path) if ours[0] else keep(path, "may hold edits of yours")
        if new:
            copy_file(new, path)
            self.checksums[path] = _checksum(path)
        else:
            path.unlink()
        return message


def _checksum(path: Path) -> str:
    return _digest(results_in(path) if path == Path(README) else path.read_bytes())


def _digest(content: bytes) -> str:
    """Git may change the ends of lines, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
