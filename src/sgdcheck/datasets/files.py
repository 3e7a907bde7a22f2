"""Reads a user's file into a table, or into a matrix and its targets."""

import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from sgdcheck.core.arrays import Array, Matrix
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.core.seeds import generator
from sgdcheck.datasets.limits import require_file_size, require_size
from sgdcheck.datasets.text_files import as_plain_text, first_lines, read_table

_BY_SUFFIX = {".csv": "csv", ".tsv": "csv", ".mtx": "mtx", ".libsvm": "libsvm", ".svm": "libsvm"}
_BINARY = {".parquet": "parquet", ".pq": "parquet", ".npy": "npy", ".npz": "npz"}
_LIBSVM_LINE = re.compile(r"\s*\S+\s+(qid:\d+\s+)?\d+:[-+.\dni]")


@dataclass(frozen=True)
class System:
    """A matrix without column names. `targets` is None until a right-hand side is found."""

    rows: Matrix
    targets: Array | None = None


def read(source: Source, seed: int, notes: list[str]) -> Any:
    """A data frame, or a `System` with its targets."""
    content = _read_file(source, notes)
    if source.rhs is not None:
        if not isinstance(content, System):
            content = System(_numbers(content, source.path))
        side = _read_file(source.model_copy(update={"path": source.rhs, "format": None}), notes)
        values = side.rows if isinstance(side, System) else _numbers(side, source.rhs)
        return System(content.rows, values.toarray() if hasattr(values, "toarray") else values)
    if isinstance(content, System) and content.targets is None:
        if isinstance(content.rows, np.ndarray) and _format(source) == "npy":
            return as_table(content.rows)
        notes.append(
            f"No --rhs was given, so b = Ax for a Gaussian x of seed {seed}: the system is "
            "consistent."
        )
        return System(
            content.rows,
            content.rows @ generator(seed, "rhs").standard_normal(content.rows.shape[1]),
        )
    return content


def as_table(array: Array) -> Any:
    import pandas as pd

    if array.ndim != 2:
        raise InputError(f"the data has shape {array.shape}, and should be rows by columns")
    return pd.DataFrame(array, columns=[str(k + 1) for k in range(array.shape[1])])


def _format(source: Source) -> str | None:
    suffix = Path(source.path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xls", ".xlsx", ".ods") and not source.format:
        raise InputError(f"{source.path.name} is a spreadsheet: save the sheet as CSV")
    return source.format or (_BY_SUFFIX | _BINARY).get(suffix)


def _read_file(source: Source, notes: list[str]) -> Any:
    path, kind = source.path, _format(source)
    try:
        require_file_size(path)
        if kind == "parquet":
            return _parquet(path, notes)
        if kind in ("npy", "npz"):
            return _numpy(path)
        with as_plain_text(path, source.encoding) as plain:
            lines = [line for line in first_lines(plain) if line.strip()]
            if kind == "mtx" or (kind is None and lines and lines[0].startswith("%%MatrixMarket")):
                return _matrix_market(plain)
            if kind == "libsvm" or (kind is None and any(map(_LIBSVM_LINE.match, lines))):
                return _libsvm(plain)
            return read_table(plain, source, notes)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, OverflowError, EOFError, BadZipFile, zlib.error) as error:
        raise InputError(
            f"cannot read {path.name} as {kind or 'text'}: {error}. See --format"
        ) from None


def _parquet(path: Path, notes: list[str]) -> Any:
    import duckdb

    literal = re.sub(r"[*?\[]", r"[\g<0>]", str(path))
    try:
        relation = duckdb.read_parquet(literal)
        require_size(*relation.shape)
        table = relation.df()
        query = "select value from parquet_kv_metadata(?) where key = 'pandas'"
        described = duckdb.execute(query, [literal]).fetchall()
    except duckdb.Error as error:
        raise ValueError(str(error).splitlines()[0]) from None
    stored = [name for (text,) in described for name in json.loads(text)["index_columns"]]
    if index := [name for name in stored if isinstance(name, str)]:
        notes.append(f"Left out the data frame's index, {', '.join(index)}.")
    return table.drop(columns=index)


def _numpy(path: Path) -> System:
    content = np.load(path, allow_pickle=False, mmap_mode="r")
    if isinstance(content, np.ndarray):
        require_size(len(np.atleast_1d(content)), content[:1].size if content.ndim else 1)
        return System(np.array(content))
    if "format" in content.files:
        from scipy.sparse import load_npz

        return System(load_npz(path))
    names = {name.lower(): name for name in content.files}
    for matrix, side in (("x", "y"), ("a", "b")):
        if matrix in names and side in names:
            return System(content[names[matrix]], content[names[side]])
    raise InputError(
        f"{path.name} holds {', '.join(content.files)}; it should hold X and y, or A and b"
    )


def _matrix_market(plain: Path) -> System:
    from scipy.io import mminfo, mmread

    n, d, entries, *_ = mminfo(plain)
    require_size(n, d, entries)
    return System(mmread(plain, spmatrix=False))


def _libsvm(plain: Path) -> System:
    from sklearn.datasets import load_svmlight_file

    return System(*load_svmlight_file(plain, zero_based="auto"))


def _numbers(table: Any, path: Path) -> Array:
    try:
        return np.asarray(table.dropna(how="all").to_numpy(dtype=float))
    except ValueError as error:
        raise InputError(f"with --rhs, {path.name} must hold only numbers: {error}") from None
