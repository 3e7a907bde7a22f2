"""Run all of an experiment that no shard has run, and write its measurements as a tidy table."""

from pathlib import Path

from sgdcheck.experiments.run_files import read_shards, write_runs
from sgdcheck.experiments.solve import measure_all
from sgdcheck.pipeline.jobs import job, log

with job(snakemake) as study:
    experiment = study.catalogue.experiments[snakemake.params.experiment]
    cases = list(experiment.cases(study.context))
    done = read_shards(map(Path, snakemake.input.shards))
    measured = measure_all(experiment, cases, study.context, log, done)
    write_runs(Path(snakemake.output.table), Path(snakemake.output.notes), measured)
