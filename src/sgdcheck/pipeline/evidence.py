"""Opens what the solvers and the search have stored about a claim."""

from typing import Any

from sgdcheck.claims.attack import Findings, attack
from sgdcheck.claims.claim import Claim, Exhibit
from sgdcheck.core import archive
from sgdcheck.experiments.experiment import Context
from sgdcheck.experiments.solve import Measured


def evidence(claim: Exhibit, context: Context, job: Any) -> tuple[list[Measured], Findings]:
    """A claim that is not searched has no such job, and so its refutation is confirmed here."""
    fixed = [case for path in job.runs for case in archive.load(path)[claim.experiment.name]]
    if job.finds:
        return fixed, archive.load(*job.finds)["found"]
    return fixed, attack(claim, context, fixed) if isinstance(claim, Claim) else Findings()
