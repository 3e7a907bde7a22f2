import os
import subprocess
import sys

import pytest

from sgdcheck.core import storage
from sgdcheck.core.errors import InputError


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "result").write_text("old")
    with pytest.raises(OSError, match="full"), storage.atomic(path) as scratch:
        scratch.write_text("half")
        raise OSError("full")
    assert [p.read_text() for p in tmp_path.iterdir()] == ["old"]


def test_a_truncated_file_is_never_read(tmp_path):
    path = tmp_path / "result"
    for write, read in ((storage.save, storage.load), (storage.write_json, storage.read_json)):
        write(path, {"numbers": list(range(50))})
        whole = path.read_bytes()
        for length in range(len(whole) - 1):
            path.write_bytes(whole[:length])
            with pytest.raises(storage.DamagedFileError):
                read(path)


def test_a_later_format_is_refused_by_name(tmp_path):
    (path := tmp_path / "claims.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="newer sgdcheck"):
        storage.read_json(path)


RACER = """
import sys
import sgdcheck

def rule(factor):
    return lambda eta, draw, state: eta * factor

problem = sgdcheck.problem([[1.0]], [0.0], start=[1.0])
for factor in map(float, sys.argv[1:]):
    after = sgdcheck.run(problem, sgdcheck.method(rule(factor), 0.125), [1], record=["iterate"])
    assert after["iterate"].item() == 1 - factor / 8
"""


def test_concurrent_cold_compilation_never_swaps_rules(tmp_path):
    (script := tmp_path / "racer.py").write_text(RACER)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for orders in (["123", "231", "312", "132"], ["321"]):  # cold, and then from the cache
        racers = [subprocess.Popen([sys.executable, script, *o], env=environment) for o in orders]
        assert [racer.wait() for racer in racers] == [0] * len(orders)
    assert len(list(tmp_path.glob("cache/*/*.nbi"))) >= 3
