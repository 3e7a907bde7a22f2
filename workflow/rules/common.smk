# The validated config, the folders, and the functions that the rules use.

import os
import re
from pathlib import Path

from snakemake.exceptions import WorkflowError

from sgdcheck import WORKFLOW
from sgdcheck.core.errors import InputError
from sgdcheck.checks import sources
from sgdcheck.checks.catalogue import NAME
from sgdcheck.checks.study import Study
from sgdcheck.report import website_inputs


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

RESULTS = study.config.results  # results/SCALE-SEED
SITE = study.site  # RESULTS/paper, or RESULTS/slides
LOGS = RESULTS / "logs"
SITE_LOGS = LOGS / SITE.relative_to(RESULTS)
# The braces of a checkout's path are doubled, or they would be taken for wildcards.
ENVIRONMENT = re.sub("[{}]", r"\g<0>\g<0>", str(WORKFLOW.parent / "envs/sgdcheck.yaml"))
# With `cache: True`, every run without a cache would open with a warning for each rule.
CACHED = "SNAKEMAKE_OUTPUT_CACHE" in os.environ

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


def has_table(stem):
    drawing = study.catalogue.drawings.get(Path(stem).name)
    return bool(drawing and drawing.declared.table)


def code(*parts):
    """The inputs that stand for these parts of the code, which `code.smk` lists."""
    return [f"{RESULTS}/code/{part}.txt" for part in parts]


def digest(*parts, script=None):
    """Return a parameter that changes with these parts of the code and the libraries' versions.

    It also changes with the text of `script`, because Snakemake checks only when a script was saved.
    """
    scripts = [sources.digest([WORKFLOW.parent / "scripts" / script])] if script else []
    return " ".join([*(DIGESTS[part] for part in parts), *scripts])


def declarable(paths):
    """Snakemake would read braces and angle brackets in a path. A digest covers such a file."""
    names = (os.path.relpath(path) for path in paths)
    return [name for name in names if not re.search("[{<]", name)]


def papers_of(entries):
    return sorted({f"paper-{entry.paper}" for entry in entries})


def has_changed_since_a_build():
    built = {part: path for part in DIGESTS if (path := Path(*code(part))).exists()}
    stored = [path for path in HARD_CASES.values() if RESULTS not in path.parents]
    own = [*Path(workflow.basedir).glob("Snakefile"), *Path(workflow.basedir).glob("config/*")]
    latest = max(path.stat().st_mtime for path in [*own, *stored, *NOTEBOOK_SOURCES.glob("*.py")])
    return bool(config["conjecture"] or config["datasets"]) or any(
        path.read_text().strip() != DIGESTS[part] or path.stat().st_mtime < latest
        for part, path in built.items()
    )


def papers_running(*experiments):
    return papers_of(entry for name in experiments for entry in study.catalogue.claims_on(name))


def run_files(experiments):
    """A tidy table for each, and notes on what is the same in all rows of a curve."""
    kinds = {"table": "csv", "notes": "json"}
    return {
        f"{kind}_{e}": f"{RESULTS}/runs/{e}.{kinds[kind]}" for e in experiments for kind in kinds
    }


def runs_of(wildcards):
    names = {entry.declared.experiment.name for entry in CHAPTERS[wildcards.chapter]}
    return list(run_files(sorted(names)).values())


def hard_cases_of(wildcards):
    return [HARD_CASES[entry.id] for entry in CHAPTERS[wildcards.chapter] if entry.is_searched]


def report_threads(wildcards):
    """A report that is built alone gets every core."""
    return workflow.cores if len(REPORTS) == 1 and not study.stems else 1


def website_sources():
    """All that the website shows, apart from the library and the results."""
    # The generated pages may not exist yet. They lead to the workflow, and where their sources do.
    linked = [Path("workflow")]
    for notebook in NOTEBOOKS:
        linked += website_inputs.links(NOTEBOOK_SOURCES / f"{notebook}.py", Path("notebooks"))
    for template in filter(None, study.pages.values()):
        linked += website_inputs.links(template, Path("docs"))
    shown = website_inputs.project_files(PROJECT, {}, also=linked)
    own = [*sources.files_in(WORKFLOW.parent / "site"), WORKFLOW.parent / "scripts/website.py"]
    return {str(name): path for name, path in shown.items()} | {str(path): path for path in own}


def website_files(wildcards):
    try:
        website_inputs.library_versions()
        shown = website_sources()
        require_that_no_change_is_hidden(
            PROJECT, lambda: STAMP.exists() and STAMP.read_text() != sources.digest(shown.values())
        )
    except InputError as error:
        raise SystemExit(str(error)) from None  # Snakemake would bury any other in a traceback
    # Snakemake would try to make a committed figure. The digest covers it.
    return declarable(path for name, path in shown.items() if not name.startswith("figures/"))
