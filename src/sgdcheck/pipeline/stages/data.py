"""Makes an experiment's cases: problems with their constants, and the parameters of their runs."""

from typing import Any

from sgdcheck.core import archive


def run(study: Any, job: Any) -> None:
    (experiment,) = study.experiments(job.experiment)
    archive.save(job.out, {"cases": list(experiment.cases(study.context(job.experiment)))})
