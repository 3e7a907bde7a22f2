"""The largest data that is accepted. Anything beyond is refused before it is worked on."""

from pathlib import Path
from zipfile import ZipFile

from sgdcheck.core.errors import InputError

MOST_BYTES = 4 * 10**9
MOST_WORKBOOK_BYTES = 2 * 10**8  # unpacked, which takes about half a minute to read
MOST_ROWS = 10**7
MOST_COLUMNS = 2 * 10**6
MOST_ENTRIES = 12 * 10**7
SIZES = (
    f"A file may have {MOST_BYTES:,} bytes, and a workbook {MOST_WORKBOOK_BYTES:,}, once unpacked. "
    f"The data may have {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {MOST_ENTRIES:,} entries."
)


def require_file_size(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    require_bytes(path.name, path.stat().st_size)


def require_unpacked_size(archive: Path, limit: int = MOST_BYTES) -> None:
    with ZipFile(archive) as members:
        size = sum(member.file_size for member in members.infolist())
    require_bytes(f"{archive.name}, unpacked,", size, limit)


def require_bytes(name: str, size: int, limit: int = MOST_BYTES) -> None:
    if size > limit:
        other = ", or save it as CSV" * (limit < MOST_BYTES)
        raise InputError(
            f"{name} is over the limit of {limit:,} bytes: use a sample of its rows{other}"
        )


def require_size(n: int, d: int, entries: int | None = None) -> None:
    limits = {"rows": MOST_ROWS, "columns": MOST_COLUMNS, "stored entries": MOST_ENTRIES}
    sizes = n, d, n * d if entries is None else entries
    for size, (what, limit) in zip(sizes, limits.items(), strict=True):
        if size > limit:
            raise InputError(
                f"the data has {size:,} {what}, and the limit is {limit:,}: use a part of it"
            )
