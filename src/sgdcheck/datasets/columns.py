"""From a table with names to numbers. Nothing is dropped or recoded without a word."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation

_INDEX_NAMES = re.compile(r"|Unnamed: 0")
_DECIMAL_COMMA = re.compile(r"[-+]?[\d.]*,\d+([eE][-+]?\d+)?")
_MOST_CATEGORIES = 100


def split(
    table: pd.DataFrame, options: Preparation, notes: list[str]
) -> tuple[Array, Array, list[str]]:
    """The features, the target, and the features' names. A logistic target may still be text."""
    table = table.set_axis([str(name).strip() for name in table.columns], axis="columns")
    table = _trimmed(table).dropna(how="all").reset_index(drop=True)
    table = _without_index(table, notes)
    if table.shape[1] < 2:
        raise InputError(
            "found one column only, and need features and a target. See --separator, as in "
            "--separator space"
        )
    features, target = _chosen(table, options, notes)
    texts = [name for name in features if _is_text(table[name])]
    if texts and options.text == "error":
        examples = ", ".join(f"{name!r} ({table[name].dropna().iloc[0]!r}, ...)" for name in texts)
        raise InputError(
            f"these columns hold text: {examples}. Use --text drop or --text one-hot, or choose "
            "--features"
        )
    if texts and options.text == "drop":
        notes.append(f"Left out the text columns {', '.join(texts)}.")
        features, texts = [name for name in features if name not in texts], []
    if _is_text(table[target]) and options.loss != "logistic":
        raise InputError(
            f"the target {target!r} holds text. Choose a --target, or use --loss logistic for two "
            "classes"
        )
    table = _completed(table[[*features, target]], target, options, notes)
    numeric = {
        name: pd.to_numeric(table[name]) for name in table.columns if not _is_text(table[name])
    }
    for name, column in numeric.items():
        if (infinite := np.isinf(column.to_numpy(dtype=float))).any():
            raise InputError(
                f"column {name!r} is infinite in data row {column.index[infinite][0] + 1}"
            )
    parts = [
        _one_hot(table[name], notes) if name in texts else numeric[name].to_frame()
        for name in features
    ]
    if not parts:
        raise InputError("no feature is left")
    matrix = pd.concat(parts, axis="columns")
    return (
        matrix.to_numpy(dtype=float),
        numeric.get(target, table[target]).to_numpy(),
        list(matrix.columns),
    )


def _without_index(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if table.shape[1] < 2 or not _INDEX_NAMES.fullmatch(table.columns[0]):
        return table
    first = table.iloc[:, 0]
    if first.notna().any():
        if not first.is_unique or (_is_numeric(first) and (first.dropna() % 1).any()):
            raise InputError(
                "the first column has no name, and does not look like an index: name it or remove "
                "it"
            )
        notes.append("Left out the unnamed first column, which is an index.")
    return table.iloc[:, 1:]


def _chosen(table: pd.DataFrame, options: Preparation, notes: list[str]) -> tuple[list[str], str]:
    target = _named(options.target, table.columns) if options.target else table.columns[-1]
    features = [_named(name, table.columns) for name in options.features or ()] or [
        n for n in table.columns if n != target
    ]
    if target in features:
        raise InputError(f"{target!r} is the target, and cannot be a feature too")
    if repeated := [
        name
        for name in (*features, target)
        if [*table.columns].count(name) > 1 or features.count(name) > 1
    ]:
        raise InputError(
            f"two columns are called {repeated[0]!r}: rename one, or choose --features"
        )
    if not options.target:
        notes.append(f"The target is the last column, {target!r}.")
    return features, target


def _trimmed(table: pd.DataFrame) -> pd.DataFrame:
    table = table.copy(deep=False)
    for k in range(table.shape[1]):
        if not _is_numeric(column := table.iloc[:, k]):
            stripped = column.astype(object).map(
                lambda cell: str(cell).strip() or None, na_action="ignore"
            )
            table.isetitem(k, stripped)
    return table


def _is_numeric(column: Any) -> bool:
    return bool(pd.api.types.is_numeric_dtype(column)) and not pd.api.types.is_complex_dtype(column)


def _is_text(column: Any) -> bool:
    """A column of numbers with a few other cells is a mistake, and never a category."""
    if _is_numeric(column):
        return False
    cells = column.dropna()
    strays = cells[pd.to_numeric(cells, errors="coerce").isna()]
    if strays.empty:
        return False
    where = f"column {column.name!r} has {strays.iloc[0]!r} in data row {strays.index[0] + 1}"
    if all(_DECIMAL_COMMA.fullmatch(cell) for cell in strays.head(100)):
        raise InputError(
            f"{where}. If that is a decimal comma, use --decimal , and if it separates thousands, "
            "remove it"
        )
    if len(strays) <= len(cells) / 2:
        raise InputError(
            f"{where}, which is not a number like the rest. Mend it, or empty the cell and see "
            "--missing"
        )
    return True


def _named(wanted: str, columns: Sequence[str]) -> str:
    wanted = wanted.strip()
    alike = (
        [wanted]
        if wanted in columns
        else [name for name in columns if name.casefold() == wanted.casefold()]
    )
    if len(alike) == 1:
        return alike[0]
    shown = alike or get_close_matches(wanted, list(columns)) or list(columns)[:30]
    cause = "several columns match" if alike else "there is no column"
    raise InputError(f"{cause} {wanted!r}. The file has {', '.join(map(repr, shown))}")


def _completed(
    table: pd.DataFrame, target: str, options: Preparation, notes: list[str]
) -> pd.DataFrame:
    gaps = table.isna()
    if not gaps.any(axis=None):
        return table
    counts, rows = gaps.sum(), gaps.any(axis="columns")
    where = ", ".join(
        f"{name!r} ({count}, first in data row {gaps[name].idxmax() + 1})"
        for name, count in counts[counts > 0].head(8).items()
    )
    if options.missing == "error":
        raise InputError(
            f"{rows.sum()} row(s) have missing or NaN values: {where}. Use --missing drop or "
            "--missing mean"
        )
    if options.missing == "mean":
        fillable = [name for name in table.columns if name != target and _is_numeric(table[name])]
        table = table.fillna(table[fillable].mean())
        notes.append(
            f"Filled {int(counts[fillable].sum())} missing feature values with their columns' "
            "means."
        )
        rows = table.isna().any(axis="columns")
    if rows.any():
        notes.append(f"Left out {rows.sum()} row(s) with missing values: {where}.")
    return table[~rows]


def _one_hot(column: Any, notes: list[str]) -> pd.DataFrame:
    levels = sorted(column.unique())
    if len(levels) > _MOST_CATEGORIES:
        raise InputError(
            f"column {column.name!r} has {len(levels)} different texts, too many to encode: leave "
            "it out with --features"
        )
    notes.append(
        f"Encoded {column.name!r} as {len(levels) - 1} indicator(s), against {levels[0]!r}."
    )
    return pd.DataFrame(
        {f"{column.name}={level}": column == level for level in levels[1:]}, index=column.index
    )
