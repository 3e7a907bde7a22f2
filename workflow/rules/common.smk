# The validated config, the folders, and the functions that name each job's inputs.

import gc
import os
import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

# Planning makes many lasting objects, which the collector would scan in vain.
gc.freeze()
gc.set_threshold(200_000)

from sgdcheck import WORKFLOW
from sgdcheck.claims.claim import Claim
from sgdcheck.core.errors import InputError
from sgdcheck.core.progress import pass_on
from sgdcheck.pipeline.catalogue import NAME
from sgdcheck.pipeline.reruns import follow_receipts, use_this_sgdcheck
from sgdcheck.pipeline.study import Study


report: "../report/workflow.rst"


try:
    study = Study(config)
except InputError as error:
    pass_on(error, "InputError")
    raise WorkflowError(f"There is a mistake in the configuration: {error}") from None
use_this_sgdcheck()

RESULTS = study.config.results  # results/SCALE-SEED
SITE = study.site  # RESULTS/paper, or RESULTS/slides
LOGS = RESULTS / "logs"
SITE_LOGS = LOGS / SITE.relative_to(RESULTS)
SITE_CONFIG = study.settings("", None, "claims", "medium")
# The braces of a checkout's path are doubled, or they would be taken for wildcards.
ENVIRONMENT = re.sub("[{}]", r"\g<0>\g<0>", str(WORKFLOW.parent / "envs/sgdcheck.yaml"))

# Each has a rule file of its own, and a job for each of its problems.
COMPARISONS = list(study.grids) if not study.config.papers else []

IS_QUICK = study.config.scale == "quick"
NOTEBOOK_SOURCES = Path(os.path.relpath(workflow.basedir), "workflow/notebooks")
NOTEBOOKS = []
if study.is_complete and study.config.medium == "paper" and not IS_QUICK:
    NOTEBOOKS = sorted(path.stem for path in NOTEBOOK_SOURCES.glob("*.py"))


wildcard_constraints:
    experiment=NAME,
    problem=NAME,
    chapter=NAME,
    claim=NAME,
    dataset=NAME,
    shard=r"\d+-of-\d+",


def cacheable(stem, name):
    """An NPZ file with its receipt, which the shared cache must hand over together."""
    return multiext(str(stem), **{name: ".npz", "receipt": ".receipt.json"})


def declarable(*paths):
    """Snakemake reads braces and angle brackets in a path. A receipt tracks such a file as well."""
    return [str(path) for path in paths if path and not re.search("[{<]", str(path))]


def optional(flag, files):
    """A flag with its files, or nothing if there are none."""
    return f" {flag} {' '.join(files)}" if files else ""


def experiment_config(wildcards):
    return study.settings(wildcards.experiment, wildcards.get("problem"))


def claim_config(claim, *keys):
    return study.settings(study.claim(claim).experiment.name, None, *keys)


def threads_of(wildcards):
    """Every core, for a claim or a report that is built alone."""
    count = len(study.chosen) + bool(study.own) + len(study.config.datasets)
    return workflow.cores if count == 1 and workflow.local_exec else 1


def shards_of(wildcards):
    count = study.config.shards
    shards = [f"{k}-of-{count}" for k in range(count) if count > 1]
    return expand(rules.shard.output.records, experiment=wildcards.experiment, shard=shards)


def runs_of(claim):
    experiment = study.claim(claim).experiment.name
    if experiment in COMPARISONS:
        runs = getattr(rules, f"{experiment}_solve").output.runs
        return expand(runs, experiment=experiment, problem=study.grids[experiment].problems)
    return expand(rules.solve.output.runs, experiment=experiment)


def finds_of(claim):
    declared = study.claim(claim)
    is_searched = isinstance(declared, Claim) and declared.is_searched
    return expand(rules.search.output.finds, claim=[claim] * is_searched)


def verdicts_of(entries):
    return expand(rules.judge.output.verdict, claim=[entry.id for entry in entries])


def plots_of(entries):
    return [rules.plot.output.plot.format(chapter=e.chapter, claim=e.id) for e in entries]


def quoted_by(wildcards):
    quoted = study.quoted_in(NOTEBOOK_SOURCES / f"{wildcards.notebook}.py")
    return verdicts_of(quoted) + plots_of(quoted)


def chapter_title(wildcards):
    chapters = study.catalogue.chapters
    return f"{list(chapters).index(wildcards.chapter) + 1}. {chapters[wildcards.chapter]}"
