"""Opens what the solvers and the search have stored about a claim."""

from typing import Any

from sgdcheck.claims.attack import Findings
from sgdcheck.claims.claim import Exhibit
from sgdcheck.core import archive
from sgdcheck.experiments.solve import Measured


def evidence(claim: Exhibit, job: Any) -> tuple[list[Measured], Findings]:
    fixed = [case for path in job.runs for case in archive.load(path)[claim.experiment.name]]
    return fixed, next((archive.load(path)["found"] for path in job.finds), Findings())
