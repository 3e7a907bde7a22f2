# The validated config, the folders, and the files of a figure.

import os
import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

from sgdcheck import WORKFLOW
from sgdcheck.core.errors import InputError
from sgdcheck.pipeline import sources
from sgdcheck.pipeline.catalogue import NAME
from sgdcheck.pipeline.study import Study


report: "../report/workflow.rst"


wildcard_constraints:
    chapter=NAME,
    claim=NAME,
    dataset=NAME,
    shard=r"\d+-of-\d+",


try:
    study = Study(config)
    OWN_CLAIM_FILES = sources.of_own_claim(study.config)
    HARD_CASES = {e.id: study.hard_cases_of(e) for e in study.chosen if e.is_searched}
except InputError as error:
    raise WorkflowError(f"There is a mistake in the configuration: {error}") from None

config = study.config.model_dump(mode="json")
config["sgd_vs_ghadimi_lan"]["T"] = study.config.sgd_vs_ghadimi_lan.horizons(config["scale"])

RESULTS = study.config.results  # results/SCALE-SEED
SITE = study.site  # RESULTS/paper, or RESULTS/slides
LOGS = RESULTS / "logs"
SITE_LOGS = LOGS / SITE.relative_to(RESULTS)
# The braces of a checkout's path are doubled, or they would be taken for wildcards.
ENVIRONMENT = re.sub("[{}]", r"\g<0>\g<0>", str(WORKFLOW.parent / "envs/sgdcheck.yaml"))

NOTEBOOK_SOURCES = Path(os.path.relpath(workflow.basedir), "workflow/notebooks")
NOTEBOOKS = []
if study.is_complete and config["medium"] == "paper" and config["scale"] != "quick":
    NOTEBOOKS = sorted(path.stem for path in NOTEBOOK_SOURCES.glob("*.py"))


def settings(*keys, **more):
    """The part of the config that a job depends on."""
    return lambda wildcards: {key: config[key] for key in ("seed", "scale", "papers", *keys)} | more


def figure_files(stem, table=False):
    """The outputs of a figure: its picture, its numbers, and its entry in the gallery."""
    chapter, _, name = stem.rpartition("/")
    titles = {
        key: f"{k}. {title}" for k, (key, title) in enumerate(study.catalogue.chapters.items(), 1)
    }
    picture = report(
        f"{SITE}/figures/{stem}.png",
        caption=os.path.abspath(SITE / "captions" / f"{name}.rst"),
        category=titles.get(chapter, "At a glance"),
        labels={"figure": name},
    )
    return [
        picture,
        f"{SITE}/figures/{stem}.csv",
        f"{RESULTS}/verdicts/{name}.json",
        *([f"{SITE}/figures/{stem}-table.csv"] if table else []),
        *([f"{SITE}/print/{stem}.pdf"] if config["scale"] != "quick" else []),
    ]
