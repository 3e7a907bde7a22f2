"""Gathers the claims into one site: tables, overviews, pages, and what is needed for print."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sgdcheck.core.storage import copy_file, read_json, write_text
from sgdcheck.pipeline.catalogue import Entry
from sgdcheck.pipeline.delivery import copied
from sgdcheck.pipeline.provenance import write_provenance
from sgdcheck.pipeline.study import Study
from sgdcheck.report.site import write_for_print, write_site
from sgdcheck.report.stored import entry_of
from sgdcheck.report.tables import files_of


def run(study: Study, job: Any) -> list[Path]:
    site, entries = study.site, [gathered(study, entry) for entry in study.chosen]
    # The overview counts on the panels of the usual grids.
    left_out = {} if study.has_usual_grids else {"overview": None}
    results = {
        "chapters": study.catalogue.chapters,
        "complete": study.is_complete,
        "papers": [paper.model_dump(mode="json") | left_out for paper in study.catalogue.papers],
        "entries": entries,
    }
    for partial in list(site.rglob(".partial-*")):  # of a job that was killed
        shutil.rmtree(partial)
    drawn = [Path("figures", name) for entry in entries for name in files_of(entry)]
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        for path in drawn:
            copy_file(site / path, scratch / path)
        write_site(scratch, results, study.pages, study.config.medium)
        write_for_print(scratch, entries)
        for path in drawn:
            (scratch / path).unlink()
        job.written += copied(scratch, site)
    job.written += [site / path for path in drawn if path.suffix == ".py"]
    names = {entry.declared.experiment.name for entry in study.chosen}
    stored = study.config.results.glob("data/**/*.npz")
    data = [path for path in sorted(stored) if names & {path.stem, path.parent.name}]
    write_provenance(job.out, study.config, data)
    sources = [path for entry in study.chosen for path in stored_of(study, entry)]
    return [*sources, *(site / path for path in drawn)]


def stored_of(study: Study, entry: Entry) -> tuple[Path, Path]:
    """What `judge` and `plot` have written."""
    verdict = study.config.results / "verdicts" / f"{entry.id}.json"
    return verdict, study.site / "plots" / f"{entry.stem}.json"


def gathered(study: Study, entry: Entry) -> Any:
    """Its entry in `claims.json`. Its script, if it has one, is put beside its figure."""
    verdict, plot = map(read_json, stored_of(study, entry))
    if verdict.get("script"):
        write_text(study.site / "figures" / f"{entry.stem}.py", verdict["script"])
    place = {"chapter": entry.chapter, "module": study.source_of(entry)}
    return entry_of(verdict, plot, entry.stem) | place
