"""Text files, and the tables in them."""

import bz2
import csv
import gzip
import lzma
import mmap
import re
import warnings
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import multimode
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Source
from sgdcheck.userdata.cells import SAMPLE_ROWS, are_texts, refuse_doubtful_dots
from sgdcheck.userdata.layout import COMMENT, Layout, Rows
from sgdcheck.userdata.limits import require_bytes

COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_CHUNK = 1 << 20
_FEWEST_LINES = 20
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_COMMENT = re.compile(f"\n({COMMENT}|[\t \xa0]+(?=\n|$))".encode())


@contextmanager
def as_plain_text(path: Path, encoding: str) -> Iterator[Path]:
    """Return an unzipped copy in UTF-8, with plain line ends."""
    opener, lines = COMPRESSIONS.get(path.suffix.lower(), open), 1
    with TemporaryDirectory() as folder:
        plain = Path(folder, "text")
        try:
            with (
                opener(path, "rt", encoding=encoding, errors="surrogateescape") as source,
                plain.open("wb") as copy,
            ):
                while chunk := source.read(_CHUNK):
                    if "\0" in chunk:
                        line = lines + chunk.count("\n", 0, chunk.index("\0"))
                        raise InputError(
                            f"line {line} of {path.name} holds a NUL character. Remove it, try "
                            "--encoding utf-16, unpack the file, or name its binary --format"
                        )
                    copy.write((chunk if copy.tell() else chunk.lstrip("\ufeff")).encode())
                    lines += chunk.count("\n")
                    require_bytes(f"{path.name}, unpacked,", copy.tell())
        except LookupError:
            raise InputError(f"there is no --encoding {encoding}: try cp1252 or utf-16") from None
        except UnicodeError as error:
            place = path.name
            if isinstance(error, UnicodeEncodeError):
                place = "line {} of {}".format(lines + chunk.count("\n", 0, error.start), place)
            raise InputError(
                f"{place} is not text in the encoding {encoding}. Name its encoding, as in "
                "--encoding cp1252, or its --format"
            ) from None
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            if getattr(error, "errno", None):
                raise
            raise InputError(
                f"{path.name} cannot be unpacked: it is cut off, damaged or no {path.suffix} file"
            ) from None
        yield plain


def cut_footer(plain: Path, count: int) -> None:
    """Lines of nothing but separators do not count."""
    with plain.open("r+b") as file:
        starts: deque[int] = deque(maxlen=count)
        position = 0
        for line in file:
            starts.extend([position] * bool(line.strip(b" \t\n,;|")))
            position += len(line)
        file.truncate(starts[0] if starts else 0)


def first_lines(plain: Path, skip: int = 0) -> list[str]:
    with plain.open(encoding="utf-8") as file:
        lines = list(islice(file, skip, skip + _FEWEST_LINES))
        return (lines + file.readlines(_CHUNK))[:SAMPLE_ROWS]


def read_table(plain: Path, source: Source, notes: list[str]) -> pd.DataFrame:
    """Read a table, indexed by the line of each row."""
    skip = source.skip or 0
    lines = first_lines(plain, skip)
    separator = _SEPARATOR_NAMES.get(source.separator or "", source.separator)
    separator = separator or _separator(lines, source)
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise InputError("--separator takes one ASCII character, or the word tab or space")
    layout = Layout.of(_rows(lines, separator, skip), source, "line", notes)
    above = layout.start - 1
    _blank_comments(plain, above, notes)
    refuse_doubtful_dots(layout.body | _dotted(plain, separator, above), "line", source, separator)
    with plain.open(encoding="utf-8") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        for _ in range(above):
            next(file)
        try:
            table = pd.read_csv(
                file,
                sep=r"\s+" if separator == " " else separator,
                decimal=source.decimal_mark,
                names=range(layout.most_cells + 1),
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=[""],
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"in line (\d+), saw", str(error)):
                raise layout.ragged(above + int(found[1])) from None
            found = re.search(r"starting at row (\d+)", str(error))
            raise InputError(
                f'a quotation mark (") in line {above + 1 + (int(found[1]) if found else 0)} or '
                "later is never closed"
            ) from None
    # The copy joins the columns of one plain type in a block, which makes wide tables quick.
    texts = table.loc[:, are_texts(table)].astype(object)
    table = table.drop(columns=texts.columns).join(texts).copy().sort_index(axis="columns")
    table.index += layout.start
    with plain.open("rb") as raw:
        if sum(1 for _ in raw) > above + len(table):
            _count_breaks(table, separator, layout.most_cells, notes)
    table = layout.named(table, lines[min(layout.body) - skip - 1].startswith('"'))
    # Spaces cannot show which cell is empty.
    if separator == " " and (short := table.iloc[:, -1].isna() & table.iloc[:, 0].notna()).any():
        raise layout.ragged(short.idxmax(), "fewer")
    return table


def _count_breaks(table: pd.DataFrame, separator: str, width: int, notes: list[str]) -> None:
    """Index each row by its first line, although cells above it run over several."""
    cells = table.loc[:, are_texts(table)].melt(ignore_index=False)["value"].astype(str)
    cells = cells[cells.str.contains("\n", na=False)]
    breaks = cells.str.count("\n").groupby(level=0).sum().reindex(table.index, fill_value=0)
    is_swallowing = table.index.isin(cells.index[cells.str.count(re.escape(separator)) > width - 2])
    table.index += (breaks.cumsum() - breaks).to_numpy()
    if is_swallowing.any():
        notes.append(
            f"Warning: a quoted cell runs on from line {table.index[is_swallowing][0]}, and seems "
            "to swallow rows. Look there for a stray quotation mark."
        )


def _rows(lines: list[str], separator: str, skip: int = 0) -> Rows:
    if separator == " ":
        lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start = {}, skip + 1
    try:
        for row in reader:
            rows[start], start = [cell.strip() for cell in row], skip + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {start} has a cell of over {csv.field_size_limit():,} characters. Close its "
            "quotation mark, or name the --separator"
        ) from None
    return {line: row for line, row in rows.items() if any(row)}


def _separator(lines: list[str], source: Source) -> str:
    """Find the sign that cuts the most lines into equally many cells, if any does."""

    trimmed = [line.strip().replace(",\t", ",") + "\n" for line in lines]

    def evenness(sign: str) -> int:
        try:
            counts = [len(row) for row in _rows(trimmed, sign).values()]
        except InputError:
            return 0
        usual = max(multimode(counts[len(counts) // 2 :]), default=1)
        return counts.count(usual) * (usual > 1)

    is_quoted = any(',"' in line or '",' in line for line in lines)
    # Decimal commas can cut lines as evenly as the separator does, so the comma comes last.
    signs = "\t;|" + "," * ("," not in (source.decimal, source.thousands) or is_quoted)
    return max(" " + signs, key=lambda sign: 0.5 if sign == " " else evenness(sign))


def _dotted(plain: Path, separator: str, above: int) -> Rows:
    """Return the first rows with a dot, which may stand far down in a sorted table."""
    with plain.open(encoding="utf-8") as file:
        lines = ((k, line) for k, line in enumerate(file, 1) if k > above and "." in line)
        return {
            k: [cell.strip(' "\n') for cell in line.split(separator.strip(" ") or None)]
            for k, line in islice(lines, SAMPLE_ROWS)
        }


def _blank_comments(plain: Path, above: int, notes: list[str]) -> None:
    with plain.open("r+b") as file, mmap.mmap(file.fileno(), 0) as text:
        start = sum(map(len, islice(file, above)))
        spans = [comment.span(1) for comment in _COMMENT.finditer(text, max(start - 1, 0))]
        count = sum(text[first] == ord("#") for first, _ in spans)
        for first, last in spans:
            text[first:last] = b" " * (last - first)
    if count:
        notes.append(f"Skipped {count} comment line(s) within the table.")
