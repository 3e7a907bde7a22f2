"""The part of a README that the build writes, between two marks. Every other byte stays."""

import re
from pathlib import Path

README = "README.md"
_RESULTS = re.compile(rb"(<!-- results -->(\r?\n))(.*?)(?=<!-- /results -->)", re.DOTALL)


def results_in(readme: Path) -> bytes:
    return found[3] if (found := _RESULTS.search(readme.read_bytes())) else b""


def with_results(readme: Path, results: str) -> bytes:
    def written(found: re.Match[bytes]) -> bytes:
        return found[1] + results.encode().replace(b"\n", found[2])

    return _RESULTS.sub(written, readme.read_bytes(), count=1)
