"""What a table's cells mean: a column holds numbers or text, and some of its cells are missing."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation

# In lower case. Among text the doubtful ones may be categories: North America, or no cover.
_DOUBTFUL = ("na", "n/a", "none", "?")
MISSING = ("nan", "-nan", "null", "#n/a", "#null!", "<na>", "\\n", *_DOUBTFUL)
# What a table's index is called, if it says where each row stands in a file.
PLACES = ("line", "row")
_TRUTHS = ("true", "false")
_PLAIN_SIGNS = str.maketrans("−\xa0\u202f’", "-  '")
# Fortran writes its exponents with a D.
_NUMBER = {
    mark: re.compile(rf"[-+]?((\d+[{mark}]?\d*|[{mark}]\d+)(e[-+]?\d+|d[-+]\d+)?|inf|infinity)")
    for mark in ".,"
}
_THOUSANDS = {",": ",", ".": ".", " ": "space", "'": '"\'"'}
_DOTTED, _WHOLE = re.compile(r"[-+]?\d*\.\d+(e[-+]?\d+)?", re.I), re.compile(r"[-+]?\d+")
_COMMA_DECIMAL = re.compile(r"[-+]?[\d.]+,(\d\d?|\d{4,})")
_ANY_SPELLING = re.compile(r"[-+−\d.,'’\sde]+", re.IGNORECASE)
SAMPLE_ROWS, _CELLS_AT_ONCE, _MOST_LISTED = 1000, 10**6, 8


def where(cells: Any, position: int = 0) -> str:
    """Name the place in the user's file of one of these cells or rows."""
    return f"{cells.index.name} {cells.index[position]}"


def listed(items: Iterable[object]) -> str:
    names = list(map(repr, items))
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + f" and {more:,} more" * (more > 0)


def is_text(column: Any) -> bool:
    return not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_complex_dtype(column)


def are_texts(table: pd.DataFrame) -> Array:
    return np.array([is_text(dtype) for dtype in table.dtypes], dtype=bool)


def is_counting(column: Any) -> bool:
    return not is_text(column) and bool((np.diff(column.to_numpy(dtype=float)) == 1).all())


@cache
def grouped(thousands: str, decimal: str) -> re.Pattern[str]:
    """Strictly in threes. pandas' own option would read 1,5 as 15, and a date as a number."""
    return re.compile(rf"[-+]?[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{decimal}]\d*)?")


def refuse_doubtful_dots(
    rows: dict[int, list[str]], unit: str, options: Preparation, separator: str = ";"
) -> None:
    """Refuse 120.000 where it may mean a hundred and twenty thousand.

    A sheet or a data frame has no separator that hints at its decimal mark, so its text cells
    are treated like those between semicolons.
    """
    if options.decimal or options.thousands:
        return
    dotted, whole = [], set()
    for line, row in rows.items():
        for k, cell in enumerate(row):
            if grouped(".", ",").fullmatch(cell):
                dotted.append((line, k, cell))
            elif _DOTTED.fullmatch(cell):
                return
            elif _WHOLE.fullmatch(cell):
                whole.add(k)
    # A program that prints 950 without decimals would not print 12.500 with its zeros.
    padded = [k for _, k, cell in dotted if cell.endswith("0")]
    is_odd = len(padded) == len(dotted) or not whole.isdisjoint(padded)
    # Commas between cells point to a decimal dot, and so do three decimals in every column.
    if dotted and (is_odd or separator == ";" or (whole and separator != ",")):
        line, _, cell = dotted[0]
        has_commas = any(any(map(_COMMA_DECIMAL.fullmatch, row)) for row in rows.values())
        raise InputError(
            f"{unit} {line} has {cell!r}, and all numbers with a dot are like it. If the dots "
            "separate thousands, use --thousands . and if not, "
            + ("save the file with one decimal mark" if has_commas else "--decimal .")
        )


def typed(
    table: pd.DataFrame, wanted: Sequence[int], options: Preparation, notes: list[str]
) -> pd.DataFrame:
    """Return these columns, each as floats or as text, with NaN for what is missing."""
    if table.index.name != "line":  # a text file's dots were looked at while they were still text
        sample = table.head(SAMPLE_ROWS).loc[:, are_texts(table)].to_numpy(object)
        rows = ([cell.strip() for cell in row if isinstance(cell, str)] for row in sample)
        refuse_doubtful_dots(dict(zip(table.index, rows, strict=False)), table.index.name, options)
    numbers, words = _parsed(table, options)
    is_stray = ~_is_among(words["word"], MISSING)
    strays = words[is_stray]
    counts = np.bincount(strays["column"], minlength=table.shape[1])
    has_numbers = (~np.isnan(numbers)).sum(axis=0)
    # A file that writes NA for a missing number means the same by it among text.
    among_numbers = set(words["word"][~is_stray & (has_numbers > counts)[words["column"]]])
    texts = [k for k in wanted if counts[k]]
    # In a text file, the decimal mark that one column needs binds the others.
    has_fractions = np.any(np.nan_to_num(numbers[:SAMPLE_ROWS, wanted]) % 1)
    is_bound = table.index.name == "line" and has_fractions
    for k, own in strays[strays["column"].isin(texts)].groupby("column"):
        if has_numbers[k] or _ANY_SPELLING.fullmatch(own["word"].iloc[0]):
            column = pd.Series(numbers[:, k], table.index, name=table.columns[k])
            mark = options.decimal_mark if is_bound or (column % 1).any() else None
            _require_text(column, own["word"].set_axis(table.index[own["row"]]), mark)
    text = _text(table.iloc[:, texts], among_numbers, options, notes).set_axis(texts, axis=1)
    floats = pd.DataFrame(numbers, table.index, copy=False).drop(columns=texts)
    both = pd.concat([floats, text], axis="columns")
    return both[list(wanted)].set_axis(table.columns[list(wanted)], axis="columns")


def _parsed(table: pd.DataFrame, options: Preparation) -> tuple[Array, pd.DataFrame]:
    """Return the numbers, and list the other cells that are neither empty nor named by --na."""
    decimal, thousands = options.decimal_mark, options.thousands_mark

    @cache
    def value(text: str) -> float | str:
        number = _number(text := _tidy(text), decimal, thousands)
        return (text or np.nan) if number is None else number

    n, are_text = len(table), are_texts(table)
    numbers = np.full(table.shape, np.nan, order="F")
    numbers[:, ~are_text] = table.iloc[:, ~are_text].to_numpy(dtype=float, na_value=np.nan)
    absent, flat, found = [value(text) for text in options.na or ()], numbers.ravel("F"), []
    # Many short columns are read as one long one, whose index is each cell's place in `flat`.
    for part in np.array_split(np.flatnonzero(are_text), n * are_text.sum() // _CELLS_AT_ONCE + 1):
        places = (n * part[:, None] + np.arange(n)).ravel()
        cells = pd.Series(table.iloc[:, part].to_numpy(object).ravel("F"), places, object).dropna()
        flat[cells.index] = plain = _plain_numbers(cells, decimal)
        values = cells[plain.isna()].map(str).map(value).astype(object)
        is_word = values.map(type).astype(object) == str  # noqa: E721
        flat[values.index[~is_word]] = values[~is_word].astype(float)
        found.append(values[is_word & ~values.isin(absent)])
    flat[np.isin(flat, [number for number in absent if not isinstance(number, str)])] = np.nan
    words = pd.concat(found)
    strays = words[~_is_among(words, MISSING)]
    truths = strays[_is_among(strays, _TRUTHS).groupby(strays.index // n).transform("all")]
    flat[truths.index] = _is_among(truths, ["true"])
    column, row = np.divmod((words := words.drop(truths.index)).index.to_numpy(), n)
    return numbers, pd.DataFrame({"row": row, "column": column, "word": words})


def _is_among(words: Any, known: Sequence[str]) -> Any:
    return words.isin([word for word in words.unique() if word.lower() in known])


def _plain_numbers(cells: Any, decimal: str) -> Any:
    """Read the numbers that pandas can, much faster than `_number`. Other cells are NaN."""
    if decimal == ",":
        cells = cells.map(
            lambda cell: cell.replace(".", "_").replace(",", ".") if type(cell) is str else cell
        ).astype(object)  # a column that is typed as dates would be read as numbers
    numbers = pd.to_numeric(cells, errors="coerce")
    if pd.api.types.is_complex_dtype(numbers):
        return pd.Series(np.nan, cells.index)
    return numbers.astype(float)


def _number(text: str, decimal: str, thousands: str | None) -> float | None:
    text = text.translate(_PLAIN_SIGNS)
    if thousands and grouped(thousands, decimal).fullmatch(text):
        text = text.replace(thousands, "")
    if not _NUMBER[decimal].fullmatch(text := text.lower()):
        return None
    return float(text.replace(decimal, ".").replace("d", "e"))


def _tidy(cell: object) -> str:
    return normalize("NFC", str(cell).strip())


def _require_text(numbers: Any, strays: Any, mark: str | None) -> None:
    """Refuse oddly spelt numbers, or a few words among numbers.

    `mark` is the decimal mark that other cells already use, if any do.
    """
    found = f"column {numbers.name!r} has {strays.iloc[0][:40]!r} in {where(strays)}"
    sample = strays.unique()[:100]
    spellings = [
        f"--decimal {decimal}" + (f" --thousands {_THOUSANDS[thousands]}" if thousands else "")
        for decimal in ".,"
        for thousands in (None, *_THOUSANDS)
        if decimal != thousands
        and all(_number(cell, decimal, thousands) is not None for cell in sample)
        and (not thousands or any(thousands in cell.translate(_PLAIN_SIGNS) for cell in sample))
    ]
    spellings = [each for each in spellings if f"--decimal {mark}" in each] or spellings
    if spellings and mark and "thousands" not in "".join(spellings):
        other = where(numbers[numbers % 1 > 0]) if (numbers % 1).any() else "another column"
        raise InputError(f"{found}, but the other decimal mark in {other}: use one")
    if spellings:
        raise InputError(
            f"{found}, whose decimal mark or thousands separator was not announced. The option "
            f"that reads it is {'  or  '.join(spellings)}"
        )
    if len(strays) > numbers.notna().sum():
        return
    place, hint = strays.index[0], "name it with --na if it stands for a missing value"
    is_in_a_file = numbers.index.name in PLACES
    if is_in_a_file and place == numbers.index[0]:
        hint += ", or use --header two if that row holds units"
    elif is_in_a_file and place > numbers.last_valid_index():
        hint += f", or use --footer {(numbers.index >= place).sum()} if the table has ended there"
    raise InputError(f"{found}, which is not a number like the rest. Mend it, or {hint}")


def _text(
    table: pd.DataFrame, among_numbers: set[str], options: Preparation, notes: list[str]
) -> pd.DataFrame:
    cells = pd.Series(table.to_numpy(object).ravel(), dtype=object).map(_tidy, na_action="ignore")
    markers = [word for word in cells.dropna().unique() if word.lower() in MISSING]
    kept = [w for w in markers if w.lower() in _DOUBTFUL and w not in among_numbers]
    absent = [word for word in markers if word not in kept] if options.na is None else options.na
    text = cells.mask(cells.isin(["", *absent])).to_numpy(object).reshape(table.shape)
    for word in kept if options.na is None and options.text != "drop" else ():
        notes.append(
            f"In {listed(table.columns[(text == word).any(axis=0)])}, {word!r} counts as a "
            f"category. If it stands for a missing value, use --na {word!r}."
        )
    return pd.DataFrame(text, table.index, dtype=object)
