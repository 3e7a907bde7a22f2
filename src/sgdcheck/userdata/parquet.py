"""Parquet files. DuckDB would rename columns that differ only in letter case."""

import json
import re
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from sgdcheck.userdata.limits import require_size


def read_parquet(path: Path, notes: list[str]) -> pd.DataFrame:
    literal = re.sub(r"[*?\[]", r"[\g<0>]", str(path))
    relation = duckdb.read_parquet(literal)
    require_size(*relation.shape)
    table = relation.df()
    described = dict(_rows("select key, value from parquet_kv_metadata(?)", literal))
    names = [name for (name,) in _rows("select name from parquet_schema(?)", literal)[1:]]
    # The scripts in some `--out` folders read a table of ours, whose names are stored apart.
    names = json.loads(described[b"names"]) if b"sgdcheck" in described else names
    if len(names) == table.shape[1]:  # which nested columns prevent
        table.columns = names
    stored = json.loads(described.get(b"pandas", "{}")).get("index_columns", ())
    if index := [n for n in table.columns if n in stored or n.startswith("__index_level_")]:
        notes.append(f"Left out the data frame's index, {', '.join(index)}.")
    return table.drop(columns=index)


def _rows(query: str, path: str) -> list[Any]:
    return duckdb.execute(query, [path]).fetchall()
