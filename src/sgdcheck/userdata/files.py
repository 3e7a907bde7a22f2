"""Reads a user's file into a table, or into a matrix and its targets."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import load_npz

from sgdcheck.core.arrays import Array, Matrix
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.core.seeds import generator
from sgdcheck.problems.rows import dense
from sgdcheck.userdata.columns import require_one_order, whole_matrix
from sgdcheck.userdata.libsvm import is_libsvm, read_libsvm
from sgdcheck.userdata.limits import require_file_size, require_size, require_unpacked_size
from sgdcheck.userdata.matrix_market import is_matrix_market, read_matrix_market
from sgdcheck.userdata.spreadsheets import read_sheet
from sgdcheck.userdata.text_files import (
    COMPRESSIONS,
    as_plain_text,
    cut_footer,
    first_lines,
    read_table,
)

_FORMATS = {
    **{f".{name}": name for name in ("csv", "mtx", "libsvm", "parquet", "npy", "npz", "xlsx")},
    **{".tsv": "csv", ".svm": "libsvm", ".pq": "parquet", ".xlsm": "xlsx"},
}
_UNREAD = {
    (".xls", ".xlsb", ".ods", ".numbers"): "a spreadsheet: save it as .xlsx or CSV",
    (".zip", ".tar", ".tgz", ".7z", ".rar", ".zst"): "an archive: unpack it",
}
# Its third line gives the type of the matrix and its size.
_HARWELL_BOEING = re.compile(r"[rcpi][suhzr][ae]( +\d+){3,4}\s*$", re.IGNORECASE)
_BINARY = {
    "parquet": "a Parquet file",
    "xlsx": "an Excel workbook without a password",
    **dict.fromkeys(("npy", "npz"), "a NumPy file of plain arrays, without Python objects"),
}


@dataclass(frozen=True)
class System:
    """A matrix that is no table. `targets` is None until a right-hand side is found."""

    rows: Matrix
    targets: Array | None = None
    names: list[str] | None = None


def read(source: Source, seed: int, notes: list[str]) -> Any:
    """Return a data frame, or a `System` with its targets."""
    content = read_file(source, notes)
    if source.rhs is not None:
        side = source.model_copy(update={"path": source.rhs, "format": None, "sheet": None})
        return System(_matrix(content, source, notes), read_targets(side, content, notes))
    if isinstance(content, System) and content.targets is None:
        if isinstance(content.rows, np.ndarray) and _format(source) == "npy":
            return as_table(content.rows)
        notes.append(
            f"No --rhs was given, so b = Ax for a Gaussian x of seed {seed}: the system is "
            "consistent."
        )
        solution = generator(seed, "rhs").standard_normal(content.rows.shape[1])
        return System(content.rows, content.rows @ solution)
    return content


def read_targets(source: Source, features: Any, notes: list[str]) -> Array:
    require_one_order(features, content := read_file(source, notes))
    return dense(_matrix(content, source, notes))


def as_table(array: Array) -> pd.DataFrame:
    if array.dtype.names and array.ndim == 1:
        return pd.DataFrame({name: list(array[name]) for name in array.dtype.names})
    if array.ndim == 0:
        raise InputError("the data should be an array, a sparse matrix, a data frame or a path")
    if array.ndim != 2:
        raise InputError(f"the data has shape {array.shape}, and should be rows by columns")
    return pd.DataFrame(array, columns=[str(k + 1) for k in range(array.shape[1])])


def read_file(source: Source, notes: list[str]) -> Any:
    path, kind = source.path, _format(source)
    try:
        require_file_size(path)
        if source.footer and kind in _BINARY.keys() - {"xlsx"}:
            raise InputError(f"--footer is for text and workbooks, and {path.name} is neither")
        if kind in _BINARY:
            return _binary(source, kind, notes)
        with as_plain_text(path, source.encoding) as plain:
            if source.footer:
                cut_footer(plain, source.footer)
            lines = first_lines(plain, source.skip or 0)
            if kind == "mtx" or (not kind and is_matrix_market(first_lines(plain))):
                return System(read_matrix_market(plain, notes))
            if not kind and _HARWELL_BOEING.match("".join(lines[2:3])):
                raise InputError(
                    f"{path.name} is in the Harwell-Boeing format, which is not read. Use the "
                    "matrix in Matrix Market's format (.mtx), which its collection also offers"
                )
            if kind == "libsvm" or (not kind and is_libsvm(lines)):
                notes += ["Read as LIBSVM, since its lines look so."] * (not kind)
                return System(*read_libsvm(plain, source.skip or 0))
            return read_table(plain, source, notes)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _format(source: Source) -> str | None:
    name = Path(source.path.name.lower())
    suffix = (name.with_suffix("") if name.suffix in COMPRESSIONS else name).suffix
    for suffixes, what in _UNREAD.items():
        if suffix in suffixes and not source.format:
            raise InputError(f"{source.path.name} is {what}")
    return source.format or _FORMATS.get(suffix)


def _binary(source: Source, kind: str, notes: list[str]) -> Any:
    try:
        if kind == "parquet":
            from sgdcheck.userdata.parquet import read_parquet  # DuckDB is slow to import

            return read_parquet(source.path, notes)
        return read_sheet(source, notes) if kind == "xlsx" else _numpy(source.path, notes)
    except (InputError, PermissionError, MemoryError):
        raise
    except Exception as error:  # each of these libraries fails in many ways on a damaged file
        raise InputError(
            f"{source.path.name} is damaged, or is not {_BINARY[kind]}. If its name misleads, "
            "give its --format; if it is packed, unpack it"
        ) from error


def _numpy(path: Path, notes: list[str]) -> System:
    content = np.load(path, allow_pickle=False, mmap_mode="r")
    if isinstance(content, np.ndarray):
        require_size(len(np.atleast_1d(content)), content[:1].size if content.ndim else 1)
        return System(np.array(content))
    require_unpacked_size(path)
    if "format" in content.files:
        return System(load_npz(path))
    if "sgdcheck" in content.files:  # from `check_data`
        features, notes[:] = json.loads(content["sgdcheck"].item())
        return System(content["X"], content["y"], features)
    names = {name.lower(): name for name in content.files}
    for matrix, side in (("x", "y"), ("a", "b")):
        if matrix in names and side in names:
            return System(content[names[matrix]], content[names[side]])
    raise InputError(f"{path.name} holds {', '.join(content)}; it should hold X and y, or A and b")


def _matrix(content: Any, source: Source, notes: list[str]) -> Matrix:
    return content.rows if isinstance(content, System) else whole_matrix(content, source, notes)
