"""What the releases promised. These tests lose a case only with a line in CHANGELOG.md.

Each archive holds what that commit wrote, beside its input files, without its caches and with
its paths made relative. `stored-cf32f5e` has a folder each of `reproduce`, `data`, `bound`,
`bound --free` and `claim`. `stored-7af1e14` has `data`, `bound`, `claim` and a built `project`.
"""

import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def release():
    """A test chooses another by a parameter of this name."""
    return "cf32f5e"


@pytest.fixture
def stored(release, tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name(f"stored-{release}.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
