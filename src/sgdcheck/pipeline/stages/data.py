"""Makes an experiment's cases: problems with their constants, and the parameters of their runs."""

from typing import Any

from sgdcheck.core import archive


def run(study: Any, job: Any) -> None:
    archive.save(job.out, {"cases": list(study.experiment(job.experiment).cases(study.context))})
