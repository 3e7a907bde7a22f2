"""Data that is already in memory: arrays, a sparse matrix or a data frame."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.datasets.files import System, as_table


def in_memory(features: Any, targets: Any) -> Any:
    """A data frame or a `System`, as if read from a file."""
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
        import duckdb

        path = folder / "input.parquet"
        duckdb.from_df(content.rename(columns=str)).write_parquet(str(path))
        return {"path": path}
    np.save(rhs := folder / "targets.npy", np.asarray(content.targets))
    if isinstance(content.rows, np.ndarray):
        np.save(path := folder / "input.npy", content.rows)
    else:
        from scipy.sparse import save_npz

        save_npz(path := folder / "input.npz", content.rows.tocsr(), compressed=False)
    return {"path": path, "rhs": rhs}
