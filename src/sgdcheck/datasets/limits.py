"""The largest data that is accepted. Anything beyond is refused before it is worked on."""

from pathlib import Path

from sgdcheck.core.errors import InputError

MOST_BYTES = 4 * 10**9
MOST_ROWS = 10**7
MOST_COLUMNS = 2 * 10**6
MOST_ENTRIES = 12 * 10**7


def require_file_size(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(
            f"{path.name} has {size:,} bytes, and the limit is {MOST_BYTES:,}: use a sample of "
            "its rows"
        )


def require_size(n: int, d: int, entries: int | None = None) -> None:
    sizes = {
        "rows": (n, MOST_ROWS),
        "columns": (d, MOST_COLUMNS),
        "stored entries": (n * d if entries is None else entries, MOST_ENTRIES),
    }
    for what, (size, limit) in sizes.items():
        if size > limit:
            raise InputError(
                f"the data has {size:,} {what}, and the limit is {limit:,}: use a part of it"
            )
