"""Data as a program hands it over: arrays, a sparse matrix, a data frame or a file's path."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation, Source, validated
from sgdcheck.datasets.columns import filled_rows
from sgdcheck.datasets.files import System, as_table, read, read_file, read_targets

_OF_FILES = Source.model_fields.keys() - Preparation.model_fields.keys()


def is_path(given: object) -> bool:
    return isinstance(given, str | PathLike)


def content_of(
    data: Any, targets: Any, options: Mapping[str, Any], notes: list[str]
) -> tuple[Any, dict[str, Any]]:
    """A data frame or a `System`, and the options that were not for reading it."""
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
    if is_path(targets):
        return _joined(data, read_targets(source, notes).squeeze()), rest
    content = read_file(source, notes)
    table = content.rows if isinstance(content, System) else filled_rows(content, source.footer)
    return _joined(table, targets), rest | {"footer": 0}


def _joined(features: Any, targets: Any) -> Any:
    if isinstance(features, pd.DataFrame):
        if targets is None:
            return features
        if len(targets) != len(features):
            raise InputError(f"there are {len(features)} rows, but {len(targets)} targets")
        return features.assign(**{"(target)": np.asarray(targets)})
    rows = features if hasattr(features, "tocsr") else np.asarray(features)
    if targets is not None:
        values = np.asarray(targets)
        return System(rows, values.astype(str) if values.dtype == object else values)
    if not isinstance(rows, np.ndarray):
        raise InputError("a sparse matrix needs its targets")
    return as_table(rows)


def stored(content: Any, folder: Path) -> dict[str, Path]:
    """Writes the data where the workflow can read it, and gives the keys of its data set entry."""
    if not isinstance(content, System):
        from sgdcheck.datasets.parquet import write_parquet  # DuckDB is slow to import

        write_parquet(content, path := folder / "input.parquet")
        return {"path": path}
    np.save(rhs := folder / "targets.npy", np.asarray(content.targets))
    if isinstance(content.rows, np.ndarray):
        np.save(path := folder / "input.npy", content.rows)
    else:
        from scipy.sparse import save_npz

        save_npz(path := folder / "input.npz", content.rows.tocsr(), compressed=False)
    return {"path": path, "rhs": rhs}
