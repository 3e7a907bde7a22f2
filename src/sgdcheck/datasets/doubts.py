"""What can be fitted, but was probably not meant to be."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.datasets.cells import where

_SUMMARY = re.compile(r"((grand |sub-?)?totals?|sum|mean|average|median)\b.{0,12}", re.IGNORECASE)
_LAST_ROWS = 4
# In fewer rows, a sum or a count comes about by chance.
_FEWEST_ROWS = 5
_AMOUNT = re.compile(r"[-+(]*[$€£¥₹]?\s*[-+]?\d[\d.,\s]*[%$€£¥₹]?[-)]?")


def doubts_about_rows(whole: pd.DataFrame, used: pd.DataFrame) -> list[str]:
    """Rows that sum up the others, and columns that count them."""
    numbers, notes = used.select_dtypes("number"), []
    last = whole.tail(_LAST_ROWS).select_dtypes(exclude="number")
    places = {
        place
        for _, column in last.items()
        for place, cell in column.items()
        if _SUMMARY.fullmatch(str(cell).strip())
        and whole.loc[:, [column.name]].eq(cell).to_numpy().sum() == 1
    }
    if len(numbers) >= _FEWEST_ROWS:
        halves = numbers.sum() / 2
        is_sum = (numbers - halves).abs() < 1e-3 * halves.abs()
        # An id, a year or a rate is not added up, and a rare indicator is half of its own sum.
        is_sum &= (numbers != 0).sum() > 2
        places |= set(numbers.index[is_sum.sum(axis=1) > max(numbers.shape[1] / 2, 1)][:3])
    for place in sorted(places):
        below = int((used.index >= place).sum())
        cure = f"--footer {below}" if below <= _LAST_ROWS else "deleting it"
        notes.append(
            f"Warning: {used.index.name} {place} looks like a total or a mean of the other rows, "
            f"but is taken for data. Leave it out by {cure}."
        )
    counters = [
        repr(name)
        for name, column in numbers.iloc[:, :1].items()
        if len(column) >= _FEWEST_ROWS and name != used.columns[-1] and (np.diff(column) == 1).all()
    ]
    return notes + [
        f"Column {name} counts the rows. If it is an id, leave it out with --features."
        for name in counters
    ]


def doubts_about_levels(column: Any, levels: Sequence[str]) -> list[str]:
    """Of a text column that is to be encoded. Amounts of money and percentages are refused."""
    if all(map(_AMOUNT.fullmatch, levels)) and len(
        marked := column[column.str.contains("[%$€£¥₹(]")]
    ):
        raise InputError(
            f"column {column.name!r} has {marked.iloc[0]!r} in {where(marked)}, and holds amounts, "
            "not categories. Save them as plain numbers, or leave the column out with --features"
        )
    notes: list[str] = []
    spellings: dict[str, str] = {}
    for level in levels:
        first = spellings.setdefault(normalize("NFKC", level).casefold().rstrip("."), level)
        if first != level:
            notes.append(f"Warning: {first!r} and {level!r} count as different categories.")
    if len(levels) == len(column):
        notes.append(
            f"Warning: each row has its own text in {column.name!r}, so any target is fitted "
            "exactly. If it holds names, dates or numbers with units, leave it out with --features."
        )
    return notes
