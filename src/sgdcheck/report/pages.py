"""The gallery, the manual's generated pages and the README's results."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from sgdcheck.checks.erratum import Fault
from sgdcheck.core.storage import write_text
from sgdcheck.report import tables
from sgdcheck.report.escaping import entry_for_markdown, markdown, paper_for_markdown
from sgdcheck.report.markup import definitions, problems_named, render, render_page
from sgdcheck.report.overviews import headlines, overview_of, overviews
from sgdcheck.report.readme import README


def errata(entries: list[tables.Entry]) -> list[tables.Entry]:
    faulty = [claim for claim in tables.claims(entries) if claim["erratum"]]
    return sorted(faulty, key=lambda claim: list(Fault).index(claim["erratum"]["fault"]))


def readme_results(results: Mapping[str, Any], papers: Path) -> str:
    """Return what stands between the README's two marks: the table, and each paper's own text."""
    shared = _shared(results)
    table = render("readme.md", **shared)
    own = "".join(
        render_page(template, paper=paper, table=table, **shared)
        for paper in shared["papers"]
        for template in (papers / paper["name"]).glob(f"{README}.j2")
    )
    return own if table.strip() in own else table + own


def write_pages(site: Path, results: Mapping[str, Any], pages: Mapping[str, Path | None]) -> None:
    """Write the gallery and the manual's pages. `pages` gives each one's template, if any."""
    figures, shared = site / "figures", _shared(results)
    shared["tables"] = {
        e["id"]: pd.read_csv(figures / f"{e['stem']}-table.csv")
        for e in results["entries"]
        if e["table"]
    }
    contents = _contents(shared)
    write_text(figures / README, render("gallery.md", contents=contents, **shared))
    for chapter in filter(None, contents):
        text = render("chapter.md", chapter=chapter, contents=contents, **shared)
        write_text(figures / chapter / README, text)
    shared["constants"] = _constants(results["entries"])
    for name, template in pages.items():
        text = render_page(template, **shared) if template else render(name, **shared)
        write_text(site / "docs" / name, text)


def _contents(shared: Mapping[str, Any]) -> dict[str, dict[str, list[tuple[str, tables.Entry]]]]:
    """Group the sections by chapter and by heading. An entry stands where it is first named."""
    left, numbered, own = shared["by_id"] | shared["overviews"], shared["headlines"], shared["own"]
    faulty = [claim["id"] for claim in shared["errata"]]
    wanted = {
        "The theorems": [name for claim, row in numbered.items() for name in (claim, row["proof"])],
        **{
            heading: [Path(stem).name for stem in stems]
            for paper in shared["papers"]
            for heading, stems in paper["figures"].items()
        },
        **({own["heading"]: ["comparisons", *own["panels"]]} if own else {}),
        "Remarks and illustrations": [name for name in left if name not in faulty],
        "Errata and slips": faulty,
    }
    contents: dict[str, Any] = {chapter: defaultdict(list) for chapter in ("", *shared["chapters"])}
    for heading, names in wanted.items():
        for name in names:
            if entry := left.pop(name, None):
                title = numbered.get(name, entry["figure"])["title"]
                contents[entry.get("chapter", "")][heading].append((title, entry))
    return {chapter: parts for chapter, parts in contents.items() if parts}


def _constants(entries: list[tables.Entry]) -> dict[str, dict[str, list[float]]]:
    """Collect each problem's constants, with all the values that they take."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        for problem, constants in entry["problems"].items():
            for defined, (name, extremes) in product(problems_named([problem]), constants.items()):
                values[defined["name"]][name] += extremes
    return values


def _shared(results: Mapping[str, Any]) -> dict[str, Any]:
    entries = list(map(entry_for_markdown, results["entries"]))
    results = {
        **results,
        "entries": entries,
        "papers": list(map(paper_for_markdown, results["papers"])),
        "chapters": {name: markdown(title) for name, title in results["chapters"].items()},
    }
    return {
        **results,
        "claims": tables.claims(entries),
        "by_id": {entry["id"]: entry for entry in entries},
        "own": overview_of(results),
        "overviews": {entry["id"]: entry for entry in overviews(results)},
        "headlines": headlines(results),
        "errata": errata(entries),
        "slips": [slip for paper in results["papers"] for slip in paper["slips"]],
        "definitions": definitions(),
    }
