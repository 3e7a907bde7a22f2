"""Searches for a counterexample to a claim, and audits it if it stands."""

from typing import Any

from sgdcheck.claims.attack import attack
from sgdcheck.core import archive
from sgdcheck.core.progress import report


def run(study: Any, job: Any) -> None:
    claim, (runs,) = study.claim(job.claim), job.runs
    fixed = archive.load(runs)[claim.experiment.name]
    archive.save(job.out, {"found": attack(claim, study.context, fixed, report)})
