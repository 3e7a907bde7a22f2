"""The two figures that are made from other figures' results: the comparisons, and tightness."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from sgdcheck.core.numbers import COLUMNS, Axes, Check, read_numbers
from sgdcheck.evidence.observation import WARM_UP
from sgdcheck.publish.tables import Entry, audited

# Each comparison's panel on the diabetes data, and its title in the overview.
COMPARISONS = {
    "constant-against-piecewise": (4, "Constant or piecewise steps"),
    "gd-against-adagrad": (1, "Fixed step or AdaGrad"),
    "tuned-against-adaptive": (1, "Ghadimi-Lan or AdaGrad"),
}
_MARKS = {
    "tightness": "worst problem found",
    "real tightness": "real data",
    "early real tightness": f"real data, anywhere from update {WARM_UP} on",
}


def overviews(entries: Sequence[Entry]) -> list[Entry]:
    """Those that these entries are enough for."""
    by_id, made = {entry["id"]: entry for entry in entries}, []
    if all(by_id.get(name, {}).get("figure", {}).get("columns") for name in COMPARISONS):
        panels = [
            by_id[name]["figure"]["panels"][k] | {"title": title}
            for name, (k, title) in COMPARISONS.items()
        ]
        figure = {"title": "The three comparisons", "lines": [], "panels": panels, "columns": 3}
        made.append(_entry("comparisons", "Each comparison on the diabetes data.", figure))
    if audited(entries):
        axes = Axes("", "tightness", "largest measured / bound")
        title = "How close each bound, and each of its terms, is approached"
        says = (
            f"Points count from update {WARM_UP} on, in each bound's regime. A term's row counts "
            "the points where it is 99% of the bound. A mark is missing where no point counts."
        )
        made.append(
            _entry("tightness", says, {"title": title, "lines": [], "panels": [asdict(axes)]})
        )
    return made


def numbers(name: str, entries: Sequence[Entry], figures: Path) -> pd.DataFrame:
    if name == "tightness":
        return _tightness_numbers(entries)
    stems, parts = {entry["id"]: entry["stem"] for entry in entries}, []
    for place, (comparison, (k, _)) in enumerate(COMPARISONS.items()):
        rows = read_numbers(figures / f"{stems[comparison]}.csv")
        parts.append(rows[rows["panel"] == k].assign(panel=place))
    return pd.concat(parts, ignore_index=True)


def _entry(name: str, says: str, figure: Mapping[str, object]) -> Entry:
    return {"id": name, "stem": name, "says": says, "conclusion": "", "figure": figure}


def _tightness_numbers(entries: Sequence[Entry]) -> pd.DataFrame:
    rows = [
        {
            "panel": 0,
            "series": ", ".join(filter(None, (claim["id"], regime["name"]))),
            "mark": mark,
            "x": regime[key],
            "check": Check.SEARCHED,
        }
        for claim in sorted(audited(entries), key=lambda c: -round(c["tightness"] or 0, 2))
        for regime in claim["regimes"]
        for key, mark in _MARKS.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"x": float})
