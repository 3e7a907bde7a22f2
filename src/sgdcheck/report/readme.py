"""The READMEs that the build writes: the gallery's, and a part of the project's own."""

import re
from collections.abc import Iterable
from pathlib import Path

README = "README.md"
_RESULTS = re.compile(rb"(<!-- results -->(\r?\n))(.*?)(?=<!-- /results -->)", re.DOTALL)


def gallery_pages(stems: Iterable[str]) -> list[Path]:
    """List the index, and the page of each chapter that has a figure, under `figures/`."""
    return sorted({Path(README), *(Path(stem).with_name(README) for stem in stems)})


def results_in(readme: Path) -> bytes:
    return found[3] if (found := _RESULTS.search(readme.read_bytes())) else b""


def with_results(readme: Path, results: str) -> bytes:
    """Return the README with these results between its two marks. Every other byte stays."""

    def written(found: re.Match[bytes]) -> bytes:
        return found[1] + results.encode().replace(b"\n", found[2])

    return _RESULTS.sub(written, readme.read_bytes(), count=1)
