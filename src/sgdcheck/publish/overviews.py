"""The two figures that are made from other figures' results: the comparisons, and tightness."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.core.numbers import COLUMNS, PART_OF, Axes, Check, read_numbers
from sgdcheck.evidence.observation import WARM_UP
from sgdcheck.publish.markup import texts
from sgdcheck.publish.tables import Entry, audited

# Each comparison's panel on the diabetes data, and its title in the overview.
COMPARISONS = {
    "constant-against-piecewise": (4, "Constant or piecewise"),
    "gd-against-adagrad": (1, "Fixed step or AdaGrad"),
    "tuned-against-adaptive": (1, "Ghadimi-Lan or AdaGrad"),
}
# The series that the overview keeps, under names that its three panels share.
_SERIES = {
    "constant, Corollary 1.1": "constant",
    "GD, step η/b₀": "constant",
    "constant, tuned": "constant, tuned",
    "GD, tuned step": "constant, tuned",
    "SGD, tuned step": "constant, tuned",
    "piecewise, Proposition 1.1": "piecewise",
    "AdaGrad-Norm, η = 1": "AdaGrad-Norm",
    "Ghadimi-Lan": "Ghadimi-Lan",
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
        caption = (
            "Each comparison on the diabetes data; lower is better. Left: updates until the error "
            "is ε₀/2ᴷ, for Corollary 1.1's constant step size and Proposition 1.1's schedule, over "
            "those of the tuned one. Middle: updates until the squared gradient norm is 10⁻⁶, "
            "from the first step size η/b₀. Right: the least squared gradient norm under noise."
        )
        problems = ["diabetes", "diabetes Cauchy"]
        made.append(_entry("comparisons", "At a glance", caption, panels, problems))
    if audited(entries):
        panels = [asdict(Axes("", "tightness", "largest measurement / bound"))]
        title = "How closely each bound, and each of its terms, is approached"
        caption = (
            "A ratio of 1, at the dashed line, means that the bound is attained. Points count from "
            f"update {WARM_UP} on and, but for the hollow squares, only once the bound is "
            "below the starting value. A grey row counts the points where one term is 99% of the "
            "bound above it, or where noise dominates. A mark is missing where no point counts."
        )
        made.append(_entry("tightness", title, caption, panels, []))
    return made


def numbers(name: str, entries: Sequence[Entry], figures: Path) -> pd.DataFrame:
    if name == "tightness":
        return _tightness_numbers(entries)
    stems, parts = {entry["id"]: entry["stem"] for entry in entries}, []
    for place, (comparison, (k, _)) in enumerate(COMPARISONS.items()):
        rows = read_numbers(figures / f"{stems[comparison]}.csv")
        rows = rows[rows["panel"] == k].assign(panel=place, series=rows["series"].map(_SERIES))
        parts.append(rows.dropna(subset="series"))
    return pd.concat(parts, ignore_index=True)


def _entry(name: str, title: str, caption: str, panels: list[Any], problems: list[str]) -> Entry:
    figure = {"title": title, "caption": caption, "problems": problems, "panels": panels}
    return {
        "id": name,
        "stem": name,
        "says": "",
        "conclusion": "",
        "figure": figure | {"columns": len(panels), "shared": False},
    }


def _tightness_numbers(entries: Sequence[Entry]) -> pd.DataFrame:
    numbered = {result["id"]: title for title, result in texts()["numbered"].items()}
    claims = {claim["id"]: claim for claim in audited(entries)}
    titles = {name: title for name, title in numbered.items() if name in claims} | {
        name: claim["figure"]["panels"][0]["dashes_label"]
        for name, claim in claims.items()
        if name not in numbered
    }
    rows = [
        {
            "panel": 0,
            "series": PART_OF.join(filter(None, (title, regime["name"]))),
            "mark": mark,
            "x": regime[key],
            "check": Check.SEARCHED,
        }
        for name, title in titles.items()
        for regime in claims[name]["regimes"]
        for key, mark in _MARKS.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"x": float})
