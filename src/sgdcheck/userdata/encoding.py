"""From typed columns to a matrix: text and gaps are refused, or dealt with as the user asks."""

from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import MOST_CATEGORIES, Preparation
from sgdcheck.userdata.cells import PLACES, are_texts, listed, where
from sgdcheck.userdata.doubts import are_amounts, doubts_about_levels, refuse_amounts


def encoded(
    table: pd.DataFrame, options: Preparation, notes: list[str]
) -> tuple[Array, Array, list[str]]:
    """Return the features, the last column, and the features' names."""
    target, are_text = table.columns[-1], are_texts(table)
    if are_text[-1] and options.loss != "logistic":
        refuse_amounts(table[target], "choose another --target")
        raise InputError(
            f"the target {target!r} holds text, such as {example(table[target])}. Choose a --target"
            + ", or use --loss logistic for its two classes" * (table[target].nunique() == 2)
        )
    texts = table.columns[:-1][are_text[:-1]]
    if len(texts) and options.text == "error":
        raise _holds_text(table, texts, options)
    if len(texts) and options.text == "drop":
        notes.append(f"Left out the text columns {listed(texts)}.")
        table = table.drop(columns=texts)
    if table.shape[1] == 1:
        raise InputError("no feature is left")
    table = _completed(table, target, options, notes)
    numbers = table.loc[:, ~are_texts(table)]
    if (is_infinite := np.isinf(numbers.to_numpy())).any():
        row, column = np.argwhere(is_infinite)[0]
        raise InputError(f"column {numbers.columns[column]!r} is infinite in {where(table, row)}")
    features, targets = table.iloc[:, :-1], table[target].to_numpy()
    if len(texts) and options.text == "one-hot":
        features = _one_hot(features, notes)
    return features.to_numpy(dtype=float), targets, list(features.columns)


def example(column: Any) -> str:
    return repr(column.dropna().iloc[0][:40])


def _holds_text(table: pd.DataFrame, texts: pd.Index, options: Preparation) -> InputError:
    shown = table[texts[:8]]
    cures = ["--text drop"] * (len(texts) < table.shape[1] - 1)
    levels = [column.dropna().unique() for _, column in shown.items()]
    if not any(len(own) > MOST_CATEGORIES or are_amounts(own) for own in levels):
        cures.append("--text one-hot")
    has_gaps = options.missing == "error" and table.isna().any(axis=None)
    return InputError(
        "these columns hold text: "
        + ", ".join(f"{name!r} ({example(column)}, ...)" for name, column in shown.items())
        + (f". Use {' or '.join(cures)}, or choose --features" if cures else "")
        + ". Amounts such as $5 must be saved as plain numbers" * any(map(are_amounts, levels))
        + ". Some values are missing too: add --missing drop or --missing mean" * bool(has_gaps)
        + f". Without --target, the last column, {table.columns[-1]!r}, is fitted"
        * (not options.target)
    )


def _completed(
    table: pd.DataFrame, target: str, options: Preparation, notes: list[str]
) -> pd.DataFrame:
    gaps = table.isna()
    if not gaps.any(axis=None):
        return table
    if gaps.all().any():
        raise InputError(
            f"column {gaps.all().idxmax()!r} has no values: choose --features and --target"
            + ". If it holds formulas, open the workbook and save it" * (table.index.name == "row")
        )
    if options.missing == "mean":
        numbers = table.loc[:, ~are_texts(table) & (table.columns != target)]
        if count := np.isnan(values := numbers.to_numpy()).sum():
            notes.append(f"Filled {count} missing feature values with their columns' means.")
        filled = np.where(np.isnan(values), numbers.mean(), values)
        numbers = pd.DataFrame(filled, table.index, numbers.columns)
        table = numbers.join(table.drop(columns=numbers.columns))[table.columns]
        gaps = table.isna()
    counts, rows = gaps.sum(), gaps.any(axis="columns")
    places = ", ".join(
        f"{name!r} ({count}, first in {where(gaps[gaps[name]])})"
        for name, count in counts[counts > 0].head(8).items()
    )
    if counts[are_texts(table)].any():
        places += ". If a word such as NA is a category there, use --na ''"
    if options.missing == "error":
        is_at_top = table.index.name in PLACES and not rows.iloc[2:].any()
        raise InputError(
            f"{rows.sum()} row(s) have missing or NaN values: {places}. Use --missing drop or "
            "--missing mean" + ", or --header two if the header has a second row" * is_at_top
        )
    if rows.all():
        raise InputError(f"every row has a missing value: {places}. Choose --features")
    if rows.any():
        notes.append(f"Left out {rows.sum()} row(s) with missing values: {places}.")
    return table[~rows]


def _one_hot(features: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    are_text = are_texts(features)
    numbers = iter(features.loc[:, ~are_text].to_numpy().T)
    texts = iter(features.loc[:, are_text].to_numpy().T)
    columns, names, bases, doubts = [], [], [], []
    for name, holds_text in zip(features.columns, are_text, strict=True):
        if not holds_text:
            columns.append(next(numbers))
            names.append(name)
            continue
        levels = sorted(set(cells := next(texts)))
        if are_amounts(levels):
            refuse_amounts(features[name], "leave the column out with --features")
        if len(levels) > MOST_CATEGORIES:
            raise InputError(
                f"column {name!r} has {len(levels)} different texts, and at most "
                f"{MOST_CATEGORIES} are encoded: leave it out with --features"
            )
        columns += [cells == level for level in levels[1:]]
        names += [f"{name}={level}" for level in levels[1:]]
        bases.append(f"{name}={levels[0]}")
        doubts += doubts_about_levels(name, levels, len(cells))
    notes += [f"Encoded the text as indicators, against {listed(bases)}.", *doubts[:8]]
    matrix = np.reshape(np.array(columns, dtype=float), (len(names), len(features)))
    return pd.DataFrame(matrix.T, columns=names)
