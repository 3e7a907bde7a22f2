"""Runs the solvers: one shard of their replicates, or all that no shard has done."""

from typing import Any

from sgdcheck.core import archive
from sgdcheck.core.progress import report
from sgdcheck.experiments.experiment import Role
from sgdcheck.experiments.solve import measure_all, shard


def run(study: Any, job: Any) -> None:
    given, *shards = map(archive.load, [*job.cases, *job.shards])
    context, problem = study.context(job.experiment), "data" in given and given["data"].problem
    context = context.on(problem) if problem else context
    results: dict[str, object] = {}
    for experiment in study.experiments(job.experiment):
        name = experiment.name
        cases = (
            list(experiment.cases_on(problem, Role.USER, context)) if problem else given["cases"]
        )
        if job.shard:
            results[name] = shard(experiment, cases, context, *map(int, job.shard.split("-of-")))
        else:
            done = {key: records for part in shards for key, records in part[name].items()}
            results[name] = measure_all(experiment, cases, context, report, done)
    archive.save(job.out, results)
