"""Tables of text, as people save them."""

import csv
import gzip
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source

_SAMPLE_LINES = 200
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?|[-+]?inf|nan|na|", re.IGNORECASE)


@contextmanager
def as_plain_text(path: Path, encoding: str) -> Iterator[Path]:
    """An unzipped copy in UTF-8 with plain line ends, whose name no reader takes for a pattern."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with TemporaryDirectory() as folder:
        plain = Path(folder, "table")
        try:
            with (
                opener(path, "rt", encoding=encoding) as source,
                plain.open("w", encoding="utf-8") as copy,
            ):
                shutil.copyfileobj(source, copy)
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"{path.name} is not text in the encoding {encoding} ({error}). Name its encoding, "
                "as in --encoding cp1252 or --encoding utf-16, or its --format"
            ) from None
        yield plain


def first_lines(plain: Path) -> list[str]:
    with plain.open(encoding="utf-8") as file:
        lines = [line.rstrip("\n") for line in islice(file, _SAMPLE_LINES)]
    if any("\0" in line for line in lines):
        raise InputError("the file holds NUL characters: it is binary, or needs --encoding utf-16")
    return lines


def read_table(plain: Path, source: Source, notes: list[str]) -> pd.DataFrame:
    lines = first_lines(plain)
    given = {"tab": "\t", "\\t": "\t", "space": " "}.get(source.separator or "", source.separator)
    separator = given or _separator(plain, lines)
    if len(separator) != 1:
        raise InputError("--separator takes one character, or the word tab or space")
    rows = [
        next(
            csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True),
            [],
        )
        for line in lines
    ]
    cells = [[cell.strip() for cell in row] for row in rows]
    skip = _title_lines(cells) if source.skip is None else source.skip
    skip += next((k for k, row in enumerate(cells[skip:]) if any(row)), 0)
    if not any(map(any, cells[skip:])):
        raise InputError(f"{source.path.name} holds no table")
    if titles := [line for line, row in zip(lines[:skip], cells, strict=False) if any(row)]:
        notes.append(f"Skipped {len(titles)} line(s) above the table, from {titles[0][:40]!r}.")
    has_header = _has_header(cells[skip], source)
    try:
        table = pd.read_csv(
            plain,
            sep=r"\s+" if separator == " " else separator,
            decimal=source.decimal,
            skiprows=skip + has_header,
            header=None,
            skipinitialspace=True,
            low_memory=plain.stat().st_size > 1e7,
        )
    except pd.errors.EmptyDataError:
        raise InputError(f"{source.path.name} has a header, but no rows") from None
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise InputError(
            f"{source.path.name} is ragged: {cause}. See --separator, --decimal and --skip"
        ) from None
    return _named(table, cells[skip] if has_header else None)


def _separator(plain: Path, lines: list[str]) -> str:
    """Sniffed from the lines below any title, and the header's own if that is unmistakable."""
    filled = [line for line in lines if line.strip(" \t,;|")]
    sample = plain.with_name("sample")
    sample.write_text("\n".join(filled[min(len(filled) // 2, 10) :]) + "\n", encoding="utf-8")
    # A decimal comma can split rows as evenly as the true separator does, so the comma comes last.
    rows = [line.strip() for line in filled[len(filled) // 2 :]]
    for candidate in "\t;|" if any("," in row for row in rows) else "\t;| ":
        if rows and all(candidate in row for row in rows):
            return candidate
    try:
        (found,) = duckdb.execute("select Delimiter from sniff_csv(?)", [str(sample)]).fetchall()[0]
    except duckdb.Error:
        return ","
    return str(found)


def _title_lines(cells: list[list[str]]) -> int:
    """Leading lines of words that fill too few cells to be the header."""
    filled = [sum(map(bool, row)) for row in cells]
    width = max(filled[len(filled) // 2 :], default=0)
    for k, row in enumerate(cells):
        is_data = any(cell and _NUMBER.fullmatch(cell) for cell in row[:1]) and filled[k] > 1
        is_comment = bool(row) and row[0].startswith("#") and filled[k] < width
        if is_data or (filled[k] >= max(width - 1, min(width, 2), 1) and not is_comment):
            return k
    return 0


def _has_header(first: list[str], source: Source) -> bool:
    if source.header:
        return source.header == "yes"
    named = [cell for cell in first if cell]
    if len(named) > 2 and any(
        named == [str(k + start) for k in range(len(named))] for start in (0, 1)
    ):
        raise InputError(
            "the first row counts upwards, and may be names or data: say --header yes or --header "
            "no"
        )
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in named)
    if 0 < numbers < len(named):
        raise InputError(
            f"the first row, {', '.join(named[:6])}, mixes words and numbers: say --header yes or "
            "--header no, or --skip the lines above the table"
        )
    return numbers == 0


def _named(table: pd.DataFrame, header: list[str] | None) -> pd.DataFrame:
    width = table.shape[1]
    if header is None:
        table.columns = [str(k + 1) for k in range(width)]
        return table.dropna(axis="columns", how="all")
    # NumPy's savetxt puts "# " before its header.
    is_marked = header[0] == "#" and len(header) == width + 1
    header = header[1:] if is_marked else [header[0].removeprefix("# "), *header[1:]]
    while header and not header[-1]:
        header = header[:-1]
    while width > len(header) and table.iloc[:, width - 1].isna().all():
        width -= 1
    if width == len(header) + 1:  # R writes no name above its row names
        header = ["", *header]
    if width != len(header):
        raise InputError(
            f"the header has {len(header)} names, but the rows have {width} cells. See "
            "--separator, --decimal and --skip"
        )
    return table.iloc[:, :width].set_axis(header, axis="columns")
