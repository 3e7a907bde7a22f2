"""LIBSVM's format: on each line a label, and then pairs of index:value."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from sgdcheck.core.arrays import Array, Matrix
from sgdcheck.core.errors import InputError
from sgdcheck.userdata.limits import require_size

_NUMBER = r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan)"
_LABEL, _PAIR = (re.compile(p, re.I | re.A) for p in (_NUMBER, rf"\d{{1,18}}:{_NUMBER}"))
_LINE = re.compile(rf"\s*{_NUMBER}(,\d+)*(\s+qid:\d+)?(\s+\d+:{_NUMBER})+\s*", re.I)
_CLOCK = re.compile(r"([01]?\d|2[0-4]):[0-5]\d")


def is_libsvm(lines: Iterable[str]) -> bool:
    """Say whether most lines are nothing but pairs, after their label."""
    texts = (line.partition("#")[0].strip() for line in lines)
    records = [text for text in texts if text and not _LABEL.fullmatch(text)]
    matching = list(filter(_LINE.fullmatch, records))
    if not matching or 2 * len(matching) < len(records):
        return False
    if all(_CLOCK.fullmatch(pair) for text in matching for pair in text.split()[1:]):
        raise InputError(
            f"lines such as {matching[0][:40]!r} may hold times of day, or LIBSVM's index:value. "
            "Say --format csv or --format libsvm"
        )
    return True


def read_libsvm(plain: Path, skip: int) -> tuple[Matrix, Array]:
    from sklearn.datasets import load_svmlight_file

    with plain.open("rb") as file:
        list(islice(file, skip))  # reads past the lines above the data
        try:
            return tuple(load_svmlight_file(file, zero_based="auto"))
        except (ValueError, OverflowError):
            pass
    # scikit-learn names no line, and refuses indices that are out of order.
    ordered = plain.with_name("ordered")
    with plain.open(encoding="utf-8") as lines, ordered.open("w") as copy:
        copy.writelines(_in_order(islice(enumerate(lines, 1), skip, None)))
    return tuple(load_svmlight_file(ordered, zero_based="auto"))


def _in_order(lines: Iterable[tuple[int, str]]) -> Iterator[str]:
    hint = "If it stands above the data, use --skip {}"
    for number, line in lines:
        if not (words := line.partition("#")[0].split()):
            continue
        label, pairs = words[0], [word for word in words[1:] if not word.startswith("qid:")]
        fault = next((f"{p[:40]!r} is no index:value" for p in pairs if not _PAIR.fullmatch(p)), "")
        if not _LABEL.fullmatch(label):
            fault = f"its label, {label[:40]!r}, is not one number"
        by_index = {} if fault else {int(pair.partition(":")[0]): pair for pair in pairs}
        if not fault and len(by_index) < len(pairs):
            fault = "an index stands twice"
        if fault:
            cure = hint.format(number)
            raise InputError(f"line {number} is not in LIBSVM's format: {fault}. {cure}")
        require_size(0, max(by_index, default=0), 0)
        hint = "Mend it, or use --format csv for a table"
        yield " ".join([label, *(by_index[k] for k in sorted(by_index))]) + "\n"
