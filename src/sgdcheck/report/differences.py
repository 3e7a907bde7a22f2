"""Whether a committed result is the rebuilt one but for rounding, which varies between processors.

Stable numbers are compared with a tolerance, and unstable runs by a summary. A picture is drawn
again from the committed numbers, and compared by pixel.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.core.numbers import Check, read_numbers
from sgdcheck.plots import page
from sgdcheck.report.likeness import NUMBER, same_picture, same_text
from sgdcheck.report.tables import Entry, files_of

# The numbers are stored to six digits.
_RELATIVE = 1e-4
# Verdicts' numbers may rest on a search or on an unstable run.
_LOOSE = 0.05
# A smaller tightness is that of a run which has converged to the level of rounding.
_NEGLIGIBLE = 1e-15
_UNSTABLE_DECADES = 1.0
_SEARCHED_FIELDS = (
    "tried",
    "finds",
    "slacks",
    "mutants",
    "exemplar",
    "counts",
    "reach",
    "searched",
    "unserved",
)
_WITNESS_FIELDS = ("at", "measured", "bound", "margin", "worst")
# A search that ends elsewhere may kill another few of the mutants that are nearly true.
_BORDERLINE_SHARE = 0.1


def differences(
    before: Entry | None, now: Entry, old: Path, new: Path, medium: str
) -> Iterator[str]:
    """Of one claim, whose files are under the folders `old` and `new`."""
    if absent := [name for name in files_of(now) if not (old / name).exists()]:
        yield from (f"figures/{name}: missing" for name in absent)
        return
    for where in _differing_fields(before, now, "") if before else [now["id"]]:
        yield f"figures/claims.json: {where} differs"
    picture, table, *others = files_of(now)
    try:
        numbers = read_numbers(old / table)
        reason = _differing_numbers(numbers, read_numbers(new / table))
    except (ValueError, KeyError, TypeError):
        yield f"figures/{table}: cannot be read"
        return
    if reason:
        yield f"figures/{table}: {reason}"
    elif not (reason is None and same_picture(old / picture, new / picture)):
        with TemporaryDirectory() as folder:
            page.save(now["figure"], numbers, medium, redrawn := Path(folder, "redrawn.png"))
            if not same_picture(old / picture, redrawn):
                yield f"figures/{picture}: is not the picture of its numbers"
    for name in others:
        texts = [(root / name).read_text("utf-8", "replace") for root in (old, new)]
        if name.endswith(".py") and NUMBER.sub("", texts[0]) != NUMBER.sub("", texts[1]):
            yield f"figures/{name}: the script differs"
        tolerance = _LOOSE if (numbers["check"] == Check.UNSTABLE).any() else _RELATIVE
        if name.endswith(".csv") and not same_text(texts[0], texts[1], tolerance):
            yield f"figures/{name}: a number differs"


def _differing_numbers(old: pd.DataFrame, new: pd.DataFrame) -> str | None:
    """None if the tables are identical, and empty if they agree only as far as is asked of them."""
    if old.equals(new):
        return None
    labels, values = ["panel", "series", "mark", "check"], ["x", "y", "low", "high", "z"]
    old, new = (rows[rows["check"] != Check.SEARCHED].reset_index() for rows in (old, new))
    if not old[labels].equals(new[labels]):
        return "its rows differ"
    close = np.isclose(old[values], new[values], rtol=_RELATIVE, atol=0, equal_nan=True).all(axis=1)
    if (wrong := old[~close & (old["check"] == Check.STABLE)]).size:
        return f"line {wrong['index'].iloc[0] + 2} ({wrong['series'].iloc[0]}) has changed"
    for (_, name, _), rows in old[old["check"] == Check.UNSTABLE].groupby(labels[:3]):
        column = "y" if rows["y"].notna().any() else "x"
        sizes = [
            np.log10(np.clip(t.loc[rows.index, column].abs(), 1e-12, 1e12)).median()
            for t in (old, new)
        ]
        if abs(sizes[0] - sizes[1]) > _UNSTABLE_DECADES:
            return f"the typical size of {name} has changed"
    return ""


def _differing_fields(old: Any, new: Any, where: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        where = f"{where} {old['id']}" if "id" in old else where
        if not _same_audit(old.get("mutants", []), new.get("mutants", [])):
            yield f"{where} mutants".strip()
        # A search that ends elsewhere gives another tightness, and its find is measured again.
        moved = ("tightness", "regimes") * (old.get("finds") != new.get("finds"))
        # Its note lists the programs on which the solver just missed its accuracy.
        moved += ("note",) * (old.get("role") == "worst-case")
        for key in old if old.get("role") != "found" else ():
            if key not in (*_SEARCHED_FIELDS, *_WITNESS_FIELDS, *moved):
                yield from _differing_fields(old[key], new[key], f"{where} {key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from _differing_fields(*pair, where)
    elif where.endswith("tightness") and old and new and max(old, new) < _NEGLIGIBLE:
        return
    elif not same_text(json.dumps(old), json.dumps(new), _tolerance(where)):
        yield where.strip()


def _tolerance(field: str) -> float:
    """A conclusion quotes two digits, of which the last may round either way."""
    if " problems " in field:
        return _RELATIVE
    return 2 * _LOOSE if field.endswith("conclusion") else _LOOSE * field.endswith("tightness")


def _same_audit(old: Sequence[Any], new: Sequence[Any]) -> bool:
    before, now = (" ".join(m["mutant"] for m in side) for side in (old, new))
    if NUMBER.sub("", before) != NUMBER.sub("", now):
        return False
    flipped = sum(a.get("status") != b["status"] for a, b in zip(old, new, strict=True))
    return flipped <= _BORDERLINE_SHARE * len(old)
