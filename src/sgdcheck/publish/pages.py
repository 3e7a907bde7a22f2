"""The gallery, the manual's generated pages and the README's results."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.checking.erratum import Fault
from sgdcheck.core.storage import GENERATED_DOCS, write_text
from sgdcheck.publish import tables
from sgdcheck.publish.markup import problems_named, render, texts
from sgdcheck.publish.overviews import COMPARISONS, overviews

README = "README.md"
_RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- /results -->)", re.DOTALL)


def errata(entries: list[tables.Entry]) -> list[tables.Entry]:
    faulty = [claim for claim in tables.claims(entries) if claim["erratum"]]
    return sorted(
        faulty, key=lambda c: (list(Fault).index(c["erratum"]["fault"]), c["chapter"] != "steps")
    )


def with_results(readme: str, results: Mapping[str, Any]) -> str:
    """The README, with what stands between its two marks written anew."""
    return _RESULTS.sub(lambda _: render("readme.md", **_shared(results)), readme)


def write_pages(site: Path, results: Mapping[str, Any], tables_from: Path | None = None) -> None:
    figures, shared = tables_from or site / "figures", _shared(results)
    shared["tables"] = {
        e["id"]: pd.read_csv(path)
        for e in results["entries"]
        if e["table"] and (path := figures / f"{e['stem']}-table.csv").exists()
    }
    write_text(site / "figures" / README, render("gallery.md", parts=_parts(shared), **shared))
    shared["constants"] = _constants(results["entries"])
    for name in GENERATED_DOCS if results["complete"] else ():
        write_text(site / "docs" / name, render(name, **shared))


def _parts(shared: Mapping[str, Any]) -> dict[str, list[tuple[str, tables.Entry]]]:
    """The gallery's sections, under their headings. An entry stands where it is first named."""
    left = shared["by_id"] | shared["overviews"]
    faulty = [claim["id"] for claim in shared["errata"]]
    numbered, titles = [], {}
    for title, result in texts()["numbered"].items():
        numbered += [result["id"], result.get("proof")]
        titles[result["id"]] = title
    wanted = {
        "The three comparisons": ["comparisons", *COMPARISONS],
        "The theorems": [*numbered, "tightness"],
        **{
            f"Remarks: {title}": [
                e["id"] for e in left.values() if e.get("chapter") == name and e["id"] not in faulty
            ]
            for name, title in shared["chapters"].items()
        },
        "Errata and slips": faulty,
    }
    parts = {
        heading: [
            (titles.get(name, left[name]["figure"]["title"]), left.pop(name))
            for name in names
            if name in left
        ]
        for heading, names in wanted.items()
    }
    return {heading: sections for heading, sections in parts.items() if sections}


def _constants(entries: list[tables.Entry]) -> dict[str, dict[str, list[float]]]:
    """Each problem's constants, with all the values that they take."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        for problem, constants in entry["problems"].items():
            for defined, (name, extremes) in product(problems_named([problem]), constants.items()):
                values[defined["name"]][name] += extremes
    return values


def _shared(results: Mapping[str, Any]) -> dict[str, Any]:
    entries = results["entries"]
    return {
        "chapters": results["chapters"],
        "entries": entries,
        "claims": tables.claims(entries),
        "by_id": {entry["id"]: entry for entry in entries},
        "comparisons": list(COMPARISONS),
        "overviews": {entry["id"]: entry for entry in overviews(entries)},
        "errata": errata(entries),
        "texts": texts(),
        "definitions": texts("problems"),
    }
