"""Judge a chapter's claims. Each gets its entry of the gallery, and the numbers of its figure."""

from functools import cache
from pathlib import Path

from sgdcheck.claims import hard_cases
from sgdcheck.claims.attack import Findings, attack
from sgdcheck.claims.claim import Claim
from sgdcheck.claims.summary import verdict_on
from sgdcheck.claims.tabulate import tabulate
from sgdcheck.core.storage import atomic, write_json
from sgdcheck.experiments.run_files import read_runs
from sgdcheck.pipeline.jobs import job, log
from sgdcheck.report.stored import entry_of


@cache
def runs_of(experiment):
    return read_runs(*(path for path in map(Path, snakemake.input.runs) if path.stem == experiment))


with job(snakemake) as study, atomic(Path(snakemake.output[0])) as folder:
    for entry in map(study.catalogue.entry, snakemake.params.claims):
        log(f"judging {entry.id}")
        claim, context = entry.declared, study.context
        fixed, found = runs_of(claim.experiment.name), Findings()
        if entry.is_searched:
            found = hard_cases.read(study.hard_cases_of(entry)).findings(claim, context, fixed)
        elif isinstance(claim, Claim):
            found = attack(claim, context, fixed)
        verdict = verdict_on(claim, fixed, found, context)
        described = entry_of(verdict, tabulate(claim, fixed, found, folder / entry.id), entry.stem)
        script = {"script": found.script} if found.script else {}
        write_json(
            folder / f"{entry.id}.json", described | script | {"module": study.source_of(entry)}
        )
