"""Draws the figure of a user's bound or claim, and writes its tables and its summary."""

from typing import Any

from sgdcheck.core.storage import atomic, read_json, write_text
from sgdcheck.pipeline.evidence import evidence
from sgdcheck.pipeline.provenance import write_provenance
from sgdcheck.pipeline.study import Study
from sgdcheck.report import user_report


def run(study: Study, job: Any) -> None:
    claim, (verdict,) = study.claim(job.claim), map(read_json, job.verdict)
    with atomic(job.out) as folder:
        entry = user_report.drawn(
            folder, claim, verdict, *evidence(claim, job), study.config.medium
        )
        user_report.write_tables(folder, [entry])
        user_report.write_bound_summary(folder, entry)
        if verdict["script"]:
            write_text(folder / "counterexample.py", verdict["script"])
        write_provenance(folder / "provenance.json", study, [])
