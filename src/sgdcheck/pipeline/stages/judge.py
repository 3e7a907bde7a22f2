"""Computes a claim's verdict, or checks a proof's lines, or writes a comparison's conclusion."""

from typing import Any

from sgdcheck.claims.summary import verdict_on
from sgdcheck.core.progress import report
from sgdcheck.core.storage import write_json
from sgdcheck.pipeline.evidence import evidence


def run(study: Any, job: Any) -> None:
    report("judging")
    claim, context = study.claim(job.claim), study.context
    write_json(job.out, verdict_on(claim, *evidence(claim, context, job), context))
