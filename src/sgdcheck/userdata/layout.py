"""Where a table stands among the first rows of a text file or a sheet, and what its columns are."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, zip_longest
from statistics import fmean, median_high, mode
from typing import TypeAlias

import numpy as np
import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.userdata.cells import MISSING, is_counting, is_text, listed

_SAMPLE_CELLS, _SAMPLE_DEPTH = 100, 20
# The rows that are not empty, by their line in the file.
Rows: TypeAlias = dict[int, list[str]]
_NUMBER = re.compile(r"[-+−]?[.,]?\d([\d.,]|['\s]\d{3})*([eEdD][-+]?\d+)?")
_WHOLE = re.compile("[0-9]{1,9}")
# Not `#N/A` or `#7`, which may be cells.
COMMENT = "#(?:[ #][^\n]*)?(?=\n|$)"
_YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    start: int  # the first line below the header
    body: Rows  # without comments
    unit: str  # what a place in the file is called

    @classmethod
    def of(cls, rows: Rows, source: Source, unit: str, notes: list[str]) -> "Layout":
        if not rows:
            raise InputError(f"{source.path.name} holds no table")
        top, is_header = _top(rows, source, unit)
        head = _head(rows, top, source) if is_header else []
        if titles := [row for line, row in rows.items() if line < min([top, *head])]:
            title = " ".join(filter(None, titles[0]))[:40]
            notes.append(f"Skipped {len(titles)} {unit}(s) above the table, from {title!r}.")
        below = [line for line in rows if line >= top and line not in head]
        body = {k: rows[k] for k in below if unit != "line" or not re.match(COMMENT, rows[k][0])}
        if not body:
            cause = ". A quotation mark in it may be unclosed" * ("\n" in "".join(rows[top]))
            raise InputError(f"{source.path.name} has a header, but no rows{cause}")
        if not is_header and not source.header and len(rows[top]) > 1:
            notes.append(f"{unit.title()} {top} is data, so the columns are called 1, 2 and so on.")
        names = _names([rows[line] for line in head], body) if head else None
        if names and len(head) > 1:
            notes.append(
                f"{unit.title()}s {head[0]} to {head[-1]} are the header, and the columns are "
                f"called {listed(filter(None, names))}."
            )
        return cls(names, below[0], body, unit)

    @property
    def most_cells(self) -> int:
        return max(map(len, [self.header or [], *self.body.values()]))

    def ragged(self, line: int, than: str = "more") -> InputError:
        return InputError(
            f"the table is ragged: {self.unit} {line} has {than} cells than the others. Mend it, "
            "or see --separator, --decimal, --skip and --footer"
        )

    def named(self, table: pd.DataFrame, is_quoted: bool = False) -> pd.DataFrame:
        """Return the body under its header, indexed by line. A nameless column is called "".

        `is_quoted` says whether its rows begin with a quotation mark.
        """
        lengths = list(map(len, self.body.values()))
        header, width = list(self.header or []), mode(lengths)
        if (beyond := table.iloc[:, max(width, len(header)) :].notna().any(axis=1)).any():
            raise self.ragged(beyond.idxmax())
        table = table.rename_axis(self.unit)
        if self.header is None:
            table = table.set_axis([str(k + 1) for k in range(table.shape[1])], axis="columns")
            return table.dropna(axis="columns", how="all")
        is_empty = table.isna().all().tolist()
        # A separator may end the header, the rows, or both.
        while len(header) > max(lengths) and not header[-1]:
            header.pop()
        width = max(width, min(len(header), max(lengths)))
        while width > len(header) and is_empty[width - 1]:
            header, width = header if header[-1] else header[:-1], width - 1
        first = table.iloc[:, 0].dropna()
        # R writes no name above its row names.
        if width == len(header) + 1 and (is_quoted or is_text(first) or is_counting(first)):
            header = ["", *header]
        if width != len(header):
            raise InputError(
                f"the header has {len(header)} names, from {header[0]!r}, but {self.unit} "
                f"{min(self.body)} has {width} cells. Name each column, or see --separator, "
                "--decimal and --skip"
            )
        return table.iloc[:, :width].set_axis(header, axis="columns")


def _top(rows: Rows, source: Source, unit: str) -> tuple[int, bool]:
    """Find the table's first line, and whether it holds names.

    The header is the widest row of words above the data. A comment is one only if nothing else is.
    """
    if source.skip is not None and source.header:
        return min(rows), source.header != "no"
    filled = {line: sum(map(bool, row)) for line, row in rows.items()}
    lower = list(rows)[len(rows) // 2 :]
    width, cells = median_high(filled[k] for k in lower), max(len(rows[k]) for k in lower)
    names, comments, data = [], [], []
    for line, row in rows.items():
        if re.match(COMMENT, row[0]):
            comments += [line] * (cells in (len(row), len(row) - (row[0] == "#")))
        elif any(map(_NUMBER.fullmatch, row)) or _likeness(line, rows) > 0.5:
            data += [line] * (filled[line] > 1 or len(row) >= width)
            if filled[line] >= width:
                break
        elif source.header == "no":
            data += [line] * (filled[line] == width)
        elif filled[line] >= min(2, width) or (len(row) == cells == 2 and not row[0]):
            names.append(line)
    if names:
        fits = {k: (filled[k] * (filled[k] <= cells), rows[k][0][:1] != "#") for k in names}
        return max(names, key=fits.__getitem__), True
    if not data:
        return min(rows), source.header != "no"
    if source.header != "no" and comments:
        is_column = rows[comments[-1]][0] == "#" and len(rows[comments[-1]]) == cells
        if is_column or source.header or _likeness(data[0], rows) == 1:
            return comments[-1], True
    if not source.header and (cause := _doubt(data[0], rows)):
        raise InputError(
            f"{unit} {data[0]}, {', '.join(rows[data[0]][:6])[:80]!r}, {cause}, and may be names "
            f"or data: say --header yes or --header no, or --skip the {unit}s above the table"
        )
    return data[0], source.header in ("yes", "two")


def _head(rows: Rows, top: int, source: Source) -> list[int]:
    """Return the header's lines: `top`, any groups' names above it, and any units below it."""
    below = [line for line in rows if line > top and not re.match(COMMENT, rows[line][0])]
    absent = {"", *MISSING, *(word.lower() for word in source.na or ())}
    head, own, upper = [top], rows[top], rows.get(top - 1, [])
    filled_above, is_asked = sum(map(bool, upper)), source.header == "two"
    has_groups = any(upper[1:]) and filled_above <= len(own)  # a title fills only the first cell
    for k, line in enumerate(below):
        row, lower = rows[line], [rows[other] for other in below[k + 1 : k + _SAMPLE_DEPTH]]
        columns = islice(zip_longest(row, *lower, fillvalue=""), _SAMPLE_CELLS)
        has_words_over_numbers = any(
            2 * sum(map(_is_number, rest)) > len(rest)
            for cell, *rest in columns
            if cell.lower() not in absent and not _is_number(cell)
        )
        is_second = is_asked and not k and (has_words_over_numbers or not has_groups)
        if not is_second and (any(map(_is_number, row)) or not has_words_over_numbers):
            break
        head.append(line)
    # A title would lend its words to an index that has no name.
    has_index = [rows[line][0] for line in below[:3]] in (list("012"), list("123"))
    gaps = [over for name, over in islice(zip(own, upper), has_index, None) if not name]  # noqa: B905
    is_ambiguous = any(name and count > 1 for name, count in Counter(own).items())
    is_needed = filled_above > 1 and (any(gaps) or is_ambiguous)
    return [top - 1, *head] if has_groups and (is_needed or (is_asked and head == [top])) else head


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or cell.lower() in ("inf", "-inf", "true", "false")


def _likeness(line: int, rows: Rows) -> float:
    """The share of its cells that are numbers, or stand again below, perhaps with other digits."""
    own = rows[line]
    below = [row for other, row in rows.items() if other > line and row != own]

    def is_like(k: int) -> bool:
        if _is_number(own[k]):
            return True
        shape = re.compile(r"\d+".join(map(re.escape, re.split(r"\d+", own[k]))))
        return any(k < len(row) and shape.fullmatch(row[k]) for row in below)

    telling = [k for k, cell in enumerate(own) if cell and cell.lower() not in MISSING]
    return fmean(map(is_like, telling[:_SAMPLE_CELLS])) if telling else 1.0


def _doubt(line: int, rows: Rows) -> str:
    """Why a first row that looks like data may hold names after all."""

    def whole(row: list[str]) -> list[int]:
        cells = list(filter(None, row))
        return list(map(int, cells)) if all(map(_WHOLE.fullmatch, cells)) else []

    below, counts = [row for other, row in rows.items() if other > line], whole(rows[line])
    steps = set(np.diff(counts).tolist())
    if _likeness(line, rows) < 1:
        return "mixes names and values"
    if counts and not rows[line][0] and below and all(row[0] for row in below):
        return "alone has no first cell"
    if len(counts) > 2 and steps == {1} and counts[0] in (0, 1, *_YEARS):
        return "counts upwards"
    is_even = counts == [0, 1] or (len(counts) > 2 and len(steps) == 1 and min(steps) > 0)
    return "counts upwards" * (is_even and len(below) > 2 and not any(map(whole, below)))


def _names(head: list[list[str]], body: Rows) -> list[str]:
    header = head[0] if len(head) == 1 else _merged(*head[:2])
    # NumPy's savetxt puts "# " before its header.
    if header[0] == "#" and len(header) > len(body[min(body)]):
        return header[1:]
    return [header[0].removeprefix("# "), *header[1:]]


def _merged(upper: list[str], lower: list[str]) -> list[str]:
    """Names stand above their units, but below the name of a group, which spans several columns."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    uppers, lowers = Counter(upper), Counter(lower)
    if all(uppers[over] == 1 if over else not under for over, under in pairs):
        return upper
    groups = pd.Series([over or None for over, _ in pairs]).ffill().fillna("")
    return [
        f"{group} {under}".strip() if under and lowers[under] > 1 else under or over
        for group, (over, under) in zip(groups, pairs, strict=True)
    ]
