"""What release 0.1.0 promised. These tests may gain cases, and must never lose one.

`stored-0.1.0.tar.xz` holds what that release wrote at the quick scale, without its caches: a folder
each of `reproduce`, `data`, `bound`, `bound --free` and `claim`, beside their input files.
"""

import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def stored(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("stored-0.1.0.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
