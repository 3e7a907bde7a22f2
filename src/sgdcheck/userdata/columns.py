"""Which rows and columns of a table are fitted. Nothing is dropped without a word."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation, Source
from sgdcheck.userdata.cells import PLACES, are_texts, is_text, listed, typed, where
from sgdcheck.userdata.doubts import doubts_about_columns, is_warning
from sgdcheck.userdata.encoding import encoded, example
from sgdcheck.userdata.totals import labelled_rows, summing_rows

# What pandas and readr call a column that was saved without a name.
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)*|\.\.\.\d+")
_DATA_ROW = "data row"


def split(
    table: pd.DataFrame, options: Preparation, notes: list[str]
) -> tuple[Array, Array, list[str]]:
    """Return the features, the target and the features' names. The target may still be text."""
    table, totals = _set_aside(table, options)
    table = _without_indexes(table, options, notes)
    if table.shape[1] < 2:
        raise InputError(
            "found one column only, and need features and a target. See --separator, as in "
            "--separator space, and remove any quotation marks around whole lines"
        )
    features, target = _chosen(table, options, notes)
    positions = {name: k for k, name in enumerate(table.columns)}
    table = typed(table, [positions[name] for name in (*features, target)], options, notes)
    table = _without_totals(table, totals, options, notes)
    notes += doubts_about_columns(table)
    try:
        return encoded(table, options, notes)
    except InputError as error:  # the doubt may be the cause
        warnings = filter(is_warning, notes)
        raise InputError(". ".join([str(error), " ".join(warnings)]).removesuffix(". ")) from None


def whole_matrix(table: pd.DataFrame, options: Source, notes: list[str]) -> Array:
    """Return every column of a table whose targets stand in another file."""
    table, totals = _set_aside(table, options)
    table = _without_indexes(table, options, notes) if table.shape[1] > 1 else table
    table = typed(table, range(table.shape[1]), options, notes)
    if (are_text := are_texts(table)).any():
        column = table.iloc[:, are_text.argmax()]
        raise InputError(
            f"with --rhs, {options.path.name} must hold only numbers, but "
            f"{where(column.dropna())} has {example(column)}"
        )
    return np.asarray(_without_totals(table, totals, options, notes), dtype=float)


def _set_aside(given: pd.DataFrame, options: Preparation) -> tuple[pd.DataFrame, pd.Index]:
    """Take out the totals that show before the columns are chosen and their cells are read.

    A label such as Total may stand among numbers, and the chosen features may have no sums.
    """
    table = filled_rows(given)
    if options.totals == "keep":
        return table, table.index[:0]
    texts = table.loc[:, are_texts(table)]
    if is_text(given.index) and len(given) == len(table):
        texts = pd.concat([pd.Series(list(given.index), table.index), texts], axis="columns")
    totals = labelled_rows(texts)
    if options.features or len(totals):
        totals = totals.union(summing_rows(table))
    return table.drop(totals), totals


def _without_totals(
    table: pd.DataFrame, set_aside: pd.Index, options: Preparation, notes: list[str]
) -> pd.DataFrame:
    if options.totals == "keep":
        return table
    summing = summing_rows(table)
    if places := sorted([*set_aside.tolist(), *summing.tolist()]):
        rows = f"{table.index.name}{'s' * (len(places) > 1)} {listed(places)}"
        if options.totals == "error":
            raise InputError(
                f"there seem to be totals or means of other rows in {rows}. Use --totals drop to "
                "leave such rows out, or --totals keep if they are data"
            )
        notes.append(f"Left out the totals or means in {rows}.")
    return table.drop(summing)


def filled_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Return the filled rows with tidy names, indexed by their place in the user's file."""
    if table.index.name not in PLACES or not table.index.is_unique:
        table = table.set_axis(pd.RangeIndex(1, len(table) + 1, name=_DATA_ROW))
    table = table.set_axis([_tidy_name(str(name)) for name in table.columns], axis="columns")
    table = table.dropna(how="all")
    if not len(table):
        raise InputError("the table has no rows")
    return table


def require_one_order(*both: Any) -> None:
    """Refuse features and targets whose row labels stand in different orders.

    Either pairing may be meant, since one side may have been sorted or had its index reset.
    """
    if not all(isinstance(side, pd.Series | pd.DataFrame) for side in both):
        return
    are_files = [side.index.name in (*PLACES, _DATA_ROW) for side in both]
    rows, targets = map(_row_labels, both, are_files)
    counting, is_shared = pd.RangeIndex(len(rows)).astype(str), targets.isin(rows)
    has_labels = not (rows.equals(counting) or targets.equals(counting))
    is_doubtful = is_shared.all() or (is_shared.any() and has_labels)
    if is_doubtful and len(rows) == len(targets) and (differs := rows != targets).any():
        by_index = "y.sort_index()" if rows.equals(counting) else "y.reindex(X.index)"
        cure = "Pass y.to_numpy() to pair them by position"
        cure += f", or {by_index} to pair them by index" * targets.is_unique
        raise InputError(
            f"the rows and the targets have different indexes: in position {differs.argmax()}, the "
            f"row is {rows[differs][0]} and the target is {targets[differs][0]}. "
            + ("Save both in one order, or both without an index" if are_files[1] else cure)
        )


def _row_labels(side: Any, is_file: bool) -> pd.Index:
    """Return the rows' labels as text. A file's are its unnamed first column, or count from 0."""
    labels = side.index.to_series()
    if is_file:
        first = (table := filled_rows(side)).iloc[:, 0]
        is_index = _UNNAMED.fullmatch(str(first.name)) and table.shape[1] > 1
        labels = first.convert_dtypes() if is_index else pd.Series(range(len(table)))
    return pd.Index(labels.astype(str))


def _tidy_name(name: str) -> str:
    return normalize("NFC", " ".join(name.split()))


def _without_indexes(table: pd.DataFrame, options: Preparation, notes: list[str]) -> pd.DataFrame:
    """Unnamed columns at the left are indexes. Any other is called by its position."""
    kept: dict[int, str] = {}
    asked_for = {options.target, *(options.features or ())}
    for k, name in enumerate(table.columns):
        if not _UNNAMED.fullmatch(name) or name in asked_for:
            kept[k] = name
        elif (column := table.iloc[:, k]).isna().all():
            continue
        elif kept:
            kept[k] = name or str(k + 1)
            notes.append(f"Column {k + 1} has no name, and is called {kept[k]!r}.")
        elif column.is_unique and (is_text(column) or not (column.dropna() % 1).any()):
            called = f"is called {name!r}" if name else "has no name"
            notes.append(f"Left out column {k + 1}, which {called}, as an index.")
        elif options.features or options.target == str(k + 1):
            kept[k] = name or str(k + 1)
        else:
            raise InputError(
                f"column {k + 1} has no name, and does not look like an index: name it, or choose "
                f"--features, where it is called {name or str(k + 1)!r}"
            )
    return table.iloc[:, list(kept)].set_axis(list(kept.values()), axis="columns")


def _chosen(table: pd.DataFrame, options: Preparation, notes: list[str]) -> tuple[list[str], str]:
    names = dict.fromkeys(table.columns)
    target = _named(options.target, names) if options.target else table.columns[-1]
    others = [name for name in names if name != target]
    features = [_named(name, names) for name in options.features or ()] or others
    if target in features:
        raise InputError(f"{target!r} is the target, and cannot be a feature too")
    twice = {*table.columns[table.columns.duplicated()]} & {*features, target}
    if repeated := twice or {*pd.Index(features)[pd.Index(features).duplicated()]}:
        cures = "rename one, or choose --features. If the header has two rows, use --header two"
        raise InputError(f"two columns are called {min(repeated)!r}: {cures}")
    if not options.target:
        notes.append(f"The target is the last column, {target!r}.")
    return features, target


def _named(wanted: str, columns: Collection[str]) -> str:
    if (wanted := _tidy_name(wanted)) in columns:
        return wanted
    alike = [name for name in columns if name.casefold() == wanted.casefold()]
    if len(alike) == 1:
        return alike[0]
    shown = alike or get_close_matches(wanted, list(columns)) or list(columns)[:30]
    cause = "several columns match" if alike else "there is no column"
    raise InputError(f"{cause} {wanted!r}. The file has {', '.join(map(repr, shown))}")
