"""Reports on the `conjecture` or the `claim_file` of the config."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sgdcheck.core.progress import report
from sgdcheck.pipeline import reports
from sgdcheck.pipeline.delivery import copied


def run(study: Any, job: Any) -> None:
    (job.out.parent / "counterexample.py").unlink(missing_ok=True)  # it was of another claim
    with TemporaryDirectory() as scratch:
        reports.on_own_claim(study.own, study.config, Path(scratch), report)
        job.written += copied(Path(scratch), job.out.parent)
