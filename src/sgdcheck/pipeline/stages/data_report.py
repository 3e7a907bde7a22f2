"""Judges the theorems on a user's data, and writes the report with its advice."""

from typing import Any

from sgdcheck.advisor.advice import advise
from sgdcheck.claims.attack import Findings
from sgdcheck.claims.summary import verdict_on
from sgdcheck.core import archive
from sgdcheck.core.progress import report
from sgdcheck.core.storage import atomic
from sgdcheck.pipeline.provenance import write_provenance
from sgdcheck.pipeline.study import Study
from sgdcheck.report import user_report


def run(study: Study, job: Any) -> None:
    report("judging and drawing")
    runs = {name: cases for path in job.runs for name, cases in archive.load(path).items()}
    data, dataset = archive.load(*job.cases)["data"], study.datasets[job.dataset]
    with atomic(job.out) as folder:
        entries = []
        for part, claims in study.on_data.items():
            for claim in claims:
                evidence = runs[claim.experiment.name], Findings()
                verdict = verdict_on(claim, *evidence, study.context(f"{dataset.name}.{part}"))
                entries.append(
                    user_report.drawn(folder, claim, verdict, *evidence, study.config.medium)
                )
        entries.sort(key=lambda entry: f"{entry['id']}.")
        advice = advise(data, runs["candidates"], runs["rescaled"])
        user_report.write_tables(folder, entries)
        user_report.write_data_report(folder, entries, data, advice, dataset, study.config.seed)
        write_provenance(folder / "provenance.json", study, job.cases)
