"""Reports on a data set of the config."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sgdcheck.core.progress import report
from sgdcheck.pipeline import reports
from sgdcheck.pipeline.delivery import copied


def run(study: Any, job: Any) -> list[Path]:
    config = study.dataset(job.dataset)
    with TemporaryDirectory() as scratch:
        reports.on_data(config, Path(scratch), report)
        job.written += copied(Path(scratch), job.out.parent)
    return list(config.data_files)
