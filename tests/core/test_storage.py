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
    storage.write_json(path := tmp_path / "result.json", {"numbers": list(range(50))})
    whole = path.read_bytes()
    for length in range(len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(storage.DamagedFileError):
            storage.read_json(path)


def test_a_later_format_is_refused_by_name(tmp_path):
    (path := tmp_path / "claims.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="newer sgdcheck"):
        storage.read_json(path)
