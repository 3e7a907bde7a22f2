"""Data as a program hands it over: arrays, a sparse matrix, a data frame or a file's path."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import save_npz

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation, Source, validated
from sgdcheck.userdata.columns import filled_rows, require_one_order
from sgdcheck.userdata.files import System, as_table, read, read_file, read_targets
from sgdcheck.userdata.preparation import as_numbers

_OF_TABLES = ("target", "features", "totals", "missing", "text", "na", "decimal", "thousands")
_OF_FILES = Source.model_fields.keys() - Preparation.model_fields.keys()


def is_path(given: object) -> bool:
    return isinstance(given, str | PathLike)


def content_of(
    data: Any, targets: Any, options: Mapping[str, Any], notes: list[str]
) -> tuple[Any, dict[str, Any]]:
    """Return a data frame or a `System`, and the options that were not for reading it."""
    paths = [given for given in (data, targets) if is_path(given)]
    if not paths:
        return _joined(data, targets), dict(options)
    reading = {key: value for key, value in options.items() if key in Source.model_fields}
    rest = {key: value for key, value in options.items() if key not in _OF_FILES}
    if len(paths) == 2:
        reading["rhs"], targets = targets, None
    source = validated(Source, reading | {"path": paths[0]})
    if targets is None:
        return read(source, rest.pop("seed", 0), notes), rest
    if isinstance(targets, str) and targets in getattr(data, "columns", ()):
        raise InputError(f"to fit a column, write target={targets!r}")
    if is_path(targets):
        return _joined(data, read_targets(source, data, notes).squeeze()), rest
    content = read_file(source, notes)
    table = content.rows if isinstance(content, System) else filled_rows(content)
    return _joined(table, targets), rest


def _joined(features: Any, targets: Any) -> Any:
    values = None if targets is None else _array(targets)
    if isinstance(features, pd.DataFrame):
        if values is None:
            return features
        if values.shape not in ((len(features),), (len(features), 1)):
            raise InputError(
                f"there are {len(features)} rows, but the targets have shape {values.shape}"
            )
        require_one_order(features, targets)
        return features.assign(**{"(target)": values.ravel()})
    rows = features if hasattr(features, "tocsr") else _array(features)
    if values is None and not isinstance(rows, np.ndarray):
        raise InputError("a sparse matrix needs its targets")
    if values is None:
        return as_table(rows)
    if isinstance(rows, np.ndarray) and object in (rows.dtype, values.dtype):
        return _joined(as_table(rows), values)
    return System(rows, values.astype(str) if values.dtype == object else values)


def _array(given: Any) -> Any:
    if isinstance(given, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(given), np.nan, given.data)
    try:
        return np.asarray(given)
    except ValueError:
        raise InputError("the rows differ in length") from None


def stored(
    content: Any, options: Mapping[str, Any], notes: list[str], folder: Path
) -> dict[str, Any]:
    """Write the numbers where the `fit_*.py` scripts can read them, and return how to read them."""
    wanted = {key: value for key, value in options.items() if key in Preparation.model_fields}
    given = as_numbers(content, validated(Preparation, wanted), notes)
    rest = {key: value for key, value in options.items() if key not in _OF_TABLES}
    path = folder / "input.npz"
    if given.came_sparse:
        save_npz(path, given.rows, compressed=False)
        np.save(rhs := folder / "targets.npy", np.asarray(content.targets))
        return rest | {"path": path, "rhs": rhs}
    np.savez(path, X=given.rows, y=given.targets, sgdcheck=json.dumps([given.names, notes]))
    return rest | {"path": path}
