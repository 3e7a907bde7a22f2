"""Brings the committed figures, pages and notebooks up to date."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sgdcheck.core.storage import read_json, sha256, write_json
from sgdcheck.pipeline.committed import FIGURES, update
from sgdcheck.pipeline.stages.gallery import stored_of
from sgdcheck.pipeline.study import Study
from sgdcheck.report.readme import README


def run(study: Study, job: Any) -> list[Path]:
    # What differs from this folder's last build is no matter of the processor, however slight.
    built = {
        entry.id: list(map(sha256, [*stored_of(study, entry), numbers]))
        for entry in study.chosen
        for numbers in [study.site / FIGURES / f"{entry.stem}.csv"]
    }
    last = read_json(job.out)["built"] if job.out.exists() else {}
    changed = [name for name, checksums in built.items() if last.get(name, checksums) != checksums]
    with TemporaryDirectory() as scratch:
        made = update(
            study, list(zip(job.source, job.notebooks, strict=True)), Path(scratch), changed
        )
        made.apply(job.terminal)
    write_json(
        job.out, {"replaced": list(map(str, made.files)), "why": made.reasons, "built": built}
    )
    rebuilt = [path for path in (study.site / FIGURES).rglob("*") if path.is_file()]
    return [*rebuilt, *job.notebooks, *made.files, *made.same, Path(README)]
