"""What can be fitted, but was probably not meant to be."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.userdata.cells import are_texts, is_counting, listed, where

# In fewer rows, two columns are equal or one counts by chance.
_FEWEST_ROWS, _MOST_TEXTS = 5, 100
_AMOUNT = re.compile(r"[-+(]*[$€£¥₹]?\s*[-+]?\d[\d.,\s]*[%$€£¥₹]?[-)]?")
_NUMBERS = re.compile(r"[-+]?[\d.,]+(\s+[-+]?[\d.,]+)+")


def is_warning(note: str) -> bool:
    return note.startswith("Warning")


def doubts_about_columns(table: pd.DataFrame) -> list[str]:
    """Point out doubtful features. The last column is the target."""
    notes, features, are_text = [], table.iloc[:, :-1], are_texts(table)
    for name, column in features.loc[:, are_text[:-1]].iloc[:, :_MOST_TEXTS].items():
        if len(cells := column.dropna()) and all(map(_NUMBERS.fullmatch, cells.head(20))):
            notes.append(
                f"Warning: column {name!r} has several numbers in a cell, as {cells.iloc[0]!r} "
                f"in {where(cells)}. If spaces separate the columns, use --separator space."
            )
    if len(table) < _FEWEST_ROWS:
        return notes
    if not are_text[-1]:
        values, target = features.loc[:, ~are_text[:-1]], table.iloc[:, -1:].to_numpy()
        is_copy = (values.to_numpy() == target).sum(axis=0) >= max(np.isfinite(target).sum(), 1)
        if copies := listed(values.columns[is_copy]):
            notes.append(f"Warning: the feature {copies} is the target itself. See --features.")
    if is_counting(first := table.iloc[:, 0]):
        notes.append(
            f"Column {first.name!r} counts the rows. If it is an id, leave it out with --features."
        )
    return notes


def are_amounts(levels: Sequence[str]) -> bool:
    """Say whether these texts are amounts of money or percentages."""
    return all(map(_AMOUNT.fullmatch, levels)) and bool(re.search("[%$€£¥₹(]", "".join(levels)))


def refuse_amounts(column: Any, cure: str) -> None:
    if are_amounts((cells := column.dropna()).unique()):
        raise InputError(
            f"column {column.name!r} has {cells.iloc[0]!r} in {where(cells)}, and holds amounts, "
            f"not categories. Save them as plain numbers, without signs such as $ or %, or {cure}"
        )


def doubts_about_levels(name: str, levels: Sequence[str], n: int) -> list[str]:
    """Of a text column of n rows that is to be encoded."""
    notes: list[str] = []
    spellings: dict[str, str] = {}
    for level in levels:
        first = spellings.setdefault(normalize("NFKC", level).casefold().rstrip("."), level)
        if first != level:
            notes.append(f"Warning: {first!r} and {level!r} count as different categories.")
    if 2 * sum(bool(_AMOUNT.fullmatch(level)) for level in levels) > len(levels) > 2:
        word = next((level for level in levels if not _AMOUNT.fullmatch(level)), levels[0])
        notes.append(
            f"Warning: the numbers in {name!r} count as categories, because of {word!r}. If "
            "that stands for a missing value, name it with --na."
        )
    if len(levels) == n:
        notes.append(
            f"Warning: each row has its own text in {name!r}, so any target is fitted "
            "exactly. If it holds names, dates or numbers with units, leave it out with --features."
        )
    return notes
