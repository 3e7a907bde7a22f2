"""Report on one data set of the config."""

from pathlib import Path

from sgdcheck.core.storage import atomic
from sgdcheck.pipeline import reports
from sgdcheck.pipeline.jobs import job, log

with job(snakemake) as study, atomic(Path(snakemake.output[0])) as folder:
    reports.on_data(study.config, folder, log)
