"""The entries of the two figures that are made from other results: an overview, and tightness."""

from collections.abc import Mapping
from typing import Any

from sgdcheck.checks.observation import WARM_UP
from sgdcheck.report.tables import Entry, audited


def overviews(results: Mapping[str, Any]) -> list[Entry]:
    """Return the entries of those that these results are enough for."""
    entries, made = results["entries"], []
    by_id = {entry["id"]: entry for entry in entries}
    if (own := overview_of(results)) and by_id.keys() >= own["panels"].keys():
        made.append(_entry("comparisons", "At a glance", own["caption"], own["problems"]))
    if audited(entries):
        caption = (
            "The nearer a mark is to 1, the less room there is to improve that bound. Each is the "
            "largest ratio of a measurement to its bound, on the worst problem found or on real "
            f"data. Only points from update {WARM_UP} on count, where the bound is informative, so "
            "a mark can be missing."
        )
        made.append(_entry("tightness", "How closely each bound is approached", caption, []))
    return made


def overview_of(results: Mapping[str, Any]) -> Any:
    return next((paper["overview"] for paper in results["papers"] if paper["overview"]), None)


def headlines(results: Mapping[str, Any]) -> dict[str, Any]:
    return {name: row for paper in results["papers"] for name, row in paper["headlines"].items()}


def _entry(name: str, title: str, caption: str, problems: list[str]) -> Entry:
    figure = {"title": title, "caption": caption, "problems": problems}
    return {"id": name, "stem": name, "says": "", "conclusion": "", "figure": figure}
