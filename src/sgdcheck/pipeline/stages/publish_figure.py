"""Brings one committed figure up to date, and leaves the tables and pages as they are."""

from pathlib import Path
from typing import Any

from sgdcheck.core.storage import write_json
from sgdcheck.pipeline.committed import FIGURES, Update, committed_entries, outdated
from sgdcheck.pipeline.stages.gallery import gathered, stored_of
from sgdcheck.pipeline.study import Study
from sgdcheck.report.tables import files_of


def run(study: Study, job: Any) -> list[Path]:
    now = gathered(study, entry := study.entries[job.claim])
    files = {FIGURES / name: study.site / FIGURES / name for name in files_of(now)}
    if reasons := outdated(study, before := committed_entries().get(entry.id), now):
        made = Update()
        made.files |= files
        made.ownership.inherit(files if before else ())
        made.apply(job.terminal)
    write_json(job.out, {"why": reasons})
    return [*stored_of(study, entry), *files, *files.values()]
