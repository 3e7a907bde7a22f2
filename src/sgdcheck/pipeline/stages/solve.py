"""Runs the solvers: one shard of their replicates, or all that no shard has done."""

from typing import Any

from sgdcheck.core import archive
from sgdcheck.core.progress import report
from sgdcheck.experiments.solve import measure_all, shard


def run(study: Any, job: Any) -> None:
    experiment, context = study.experiment(job.experiment), study.context
    name, cases = experiment.name, archive.load(*job.cases)["cases"]
    if job.shard:
        index, count = map(int, job.shard.split("-of-"))
        archive.save(job.out, {name: shard(experiment, cases, context, index, count)})
    else:
        parts = (archive.load(path)[name] for path in job.shards)
        done = {key: records for part in parts for key, records in part.items()}
        archive.save(job.out, {name: measure_all(experiment, cases, context, report, done)})
