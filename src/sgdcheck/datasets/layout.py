"""Where a table stands among the first rows of a text file or a sheet, and what its columns are."""

import re
from dataclasses import dataclass
from statistics import median_high, mode
from typing import TypeAlias

import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.datasets.cells import MISSING

SAMPLE_ROWS = 1000
# The rows that are not empty, by their line in the file.
Rows: TypeAlias = dict[int, list[str]]
_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eEdD][-+]?\d+)?")
# Not `#N/A` or `#7`, which may be cells.
COMMENT = "#(?:[ #][^\n]*)?(?=\n|$)"
_YEARS = range(1800, 2200)


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    body: Rows
    unit: str  # what a place in the file is called

    @classmethod
    def of(cls, rows: Rows, source: Source, unit: str, notes: list[str]) -> "Layout":
        if not rows:
            raise InputError(f"{source.path.name} holds no table")
        top, is_header = _top(rows, source, unit)
        if titles := [row for line, row in rows.items() if line < top]:
            title = " ".join(filter(None, titles[0]))[:40]
            notes.append(f"Skipped {len(titles)} {unit}(s) above the table, from {title!r}.")
        body = {
            line: row
            for line, row in rows.items()
            if line >= top + is_header and not re.match(COMMENT, row[0])
        }
        if not body:
            raise InputError(f"{source.path.name} has a header, but no rows")
        if not is_header and not source.header and len(rows[top]) > 1:
            notes.append(f"{unit.title()} {top} is data, so the columns are called 1, 2 and so on.")
        return cls(_names(rows[top], body) if is_header else None, body, unit)

    @property
    def most_cells(self) -> int:
        return max(map(len, [self.header or [], *self.body.values()]))

    def ragged(self, line: int) -> InputError:
        return InputError(
            f"the table is ragged: {self.unit} {line} has more cells than the others. Put a text "
            "that holds the separator in quotes, or see --separator, --decimal and --skip"
        )

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """The body, indexed by line, under its header. A column without a name has an empty one."""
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
        if width == len(header) + 1:  # R writes no name above its row names
            header = ["", *header]
        if width != len(header):
            raise InputError(
                f"the header has {len(header)} names, from {header[0]!r}, but {self.unit} "
                f"{min(self.body)} has {width} cells. See --separator, --decimal and --skip"
            )
        return table.iloc[:, :width].set_axis(header, axis="columns")


def _top(rows: Rows, source: Source, unit: str) -> tuple[int, bool]:
    """The table's first line, and whether it holds names.

    The header is the widest row of words above the data. A comment is one only if nothing else is.
    """
    if source.skip is not None and source.header:
        return min(rows), source.header == "yes"
    filled = {line: sum(map(bool, row)) for line, row in rows.items()}
    lower = list(rows)[len(rows) // 2 :]
    width, cells = median_high(filled[k] for k in lower), max(len(rows[k]) for k in lower)
    names, comments, data = [], [], []
    for line, row in rows.items():
        if re.match(COMMENT, row[0]) and (row[0], len(row)) != ("#", cells):
            comments += [line] * (width <= filled[line] - (row[0] == "#") <= cells)
        elif any(map(_NUMBER.fullmatch, row)) or _is_data(line, rows):
            data += [line] * (filled[line] > 1 or len(row) >= width)
            if filled[line] >= width:
                break
        elif filled[line] >= min(2, width):
            names.append(line)
    if source.header != "no" and names:
        fits = {
            k: (filled[k] * (filled[k] <= cells), not rows[k][0].startswith("#")) for k in names
        }
        return max(names, key=fits.__getitem__), True
    if not data:
        return min(rows), source.header != "no"
    if source.header != "no" and comments and (source.header or _is_data(data[0], rows)):
        return comments[-1], True
    if not source.header:
        _require_data(data[0], rows, unit)
    return data[0], source.header == "yes"


def _is_data(line: int, rows: Rows) -> bool:
    """Whether each of its words stands again in its column, perhaps with other digits."""

    def shape(cell: str) -> str:
        return re.sub(r"\d+", "0", cell)

    return all(
        cell.lower() in (*MISSING, "", "inf", "-inf", "true", "false")
        or _NUMBER.fullmatch(cell)
        or any(
            other > line and k < len(row) and shape(row[k]) == shape(cell)
            for other, row in rows.items()
        )
        for k, cell in enumerate(rows[line])
    )


def _require_data(line: int, rows: Rows, unit: str) -> None:
    cells = [cell for cell in rows[line] if cell]
    start = int(cells[0]) if re.fullmatch("[0-9]{1,4}", cells[0]) else -1
    is_counting = len(cells) > 2 and cells == [str(start + k) for k in range(len(cells))]
    if not _is_data(line, rows):
        cause = "mixes words and numbers"
    elif is_counting and start in (0, 1, *_YEARS):
        cause = "counts upwards"
    else:
        return
    raise InputError(
        f"{unit} {line}, {', '.join(cells[:6])[:80]!r}, {cause}, and may be names or data: say "
        f"--header yes or --header no, or --skip {line} if it stands above the table"
    )


def _names(header: list[str], body: Rows) -> list[str]:
    """NumPy's savetxt puts "# " before its header."""
    if header[0] == "#" and len(header) > len(body[min(body)]):
        return header[1:]
    return [header[0].removeprefix("# "), *header[1:]]
