"""A table on a sheet of an Excel workbook."""

import warnings
from contextlib import closing
from itertools import islice
from typing import Any

import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.userdata.cells import SAMPLE_ROWS
from sgdcheck.userdata.layout import Layout
from sgdcheck.userdata.limits import MOST_WORKBOOK_BYTES, require_size, require_unpacked_size


def read_sheet(source: Source, notes: list[str]) -> pd.DataFrame:
    """Read a sheet, indexed by row number. A formula counts with its last saved value."""
    from openpyxl import load_workbook

    require_unpacked_size(source.path, MOST_WORKBOOK_BYTES)
    with source.path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and charts, which are not read
        with closing(load_workbook(file, read_only=True, data_only=True)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state a wrong size
            rows, width = {}, 0
            for number, cells in enumerate(_sheet(book, source, notes).values, 1):
                row = [(c.strip() or None) if isinstance(c, str) else c for c in cells]
                while row and row[-1] is None:
                    row.pop()
                if row and number > (source.skip or 0):
                    rows[number], width = row, max(width, len(row))
                    require_size(len(rows), width)
    rows = dict(islice(rows.items(), max(len(rows) - source.footer, 0)))
    for row in rows.values():
        row += [None] * (width - len(row))
    sample = {
        number: ["" if cell is None else str(cell) for cell in row]
        for number, row in islice(rows.items(), SAMPLE_ROWS)
    }
    layout = Layout.of(sample, source, "row", notes)
    table = pd.DataFrame(rows.values(), index=list(rows), dtype=object)
    return layout.named(table.loc[layout.start :].infer_objects())


def _sheet(book: Any, source: Source, notes: list[str]) -> Any:
    names = ", ".join(repr(sheet.title) for sheet in book.worksheets)
    if source.sheet is not None:
        for sheet in book.worksheets:
            if sheet.title.casefold() == source.sheet.casefold():
                return sheet
        raise InputError(f"there is no sheet {source.sheet!r}. {source.path.name} has {names}")
    if len(book.worksheets) == 1:
        return book.worksheets[0]
    tables = [s for s in book.worksheets if s.sheet_state == "visible" and _has_numbers(s)]
    if len(tables) != 1:
        raise InputError(f"{source.path.name} has the sheets {names}: choose one with --sheet")
    notes.append(f"Read the sheet {tables[0].title!r}, the only visible one with rows of numbers.")
    return tables[0]


def _has_numbers(sheet: Any) -> bool:
    rows = islice(sheet.values, SAMPLE_ROWS)
    return sum(any(isinstance(cell, int | float) for cell in row) for row in rows) > 1
