"""`sgdcheck job STAGE`: the commands that the workflow's rules run."""

import argparse
import gc
import os
from importlib import import_module
from pathlib import Path
from typing import Any

from sgdcheck.core.cores import using
from sgdcheck.core.errors import CheckFailedError, InputError, InternalError
from sgdcheck.core.progress import pass_on
from sgdcheck.core.storage import DamagedFileError

_FILES = {
    "cases": "the experiment's cases",
    "shards": "the shards to merge",
    "runs": "the experiment's measurements",
    "finds": "what the search found",
    "source": "the notebook's source",
    "notebooks": "the executed notebooks",
    "picture": "the picture to write, beside its numbers",
    "pdf": "the same for print",
}
# What each stage does, what it is about, and the files that it takes.
STAGES = {
    "data": ("make an experiment's cases", "experiment", ""),
    "solve": ("run the solvers", "experiment", "cases shards"),
    "search": ("look for counterexamples, and audit", "claim", "runs"),
    "judge": ("compute a verdict", "claim", "runs finds"),
    "plot": ("draw a figure", "claim", "runs finds picture pdf"),
    "gallery": ("write the tables and pages", "", ""),
    "notebook": ("execute a notebook", "", "source"),
    "publish": ("bring the committed files up to date", "", "notebooks source"),
    "publish_figure": ("bring one committed figure up to date", "claim", ""),
    "check": ("fail if a verdict is not the expected one", "", ""),
    "verify": ("name the committed files that are out of date", "", "notebooks source"),
    "own_report": ("report on a user's bound or claim", "", ""),
    "data_report": ("report on a user's data", "dataset", ""),
}


def add_stages(parser: argparse.ArgumentParser) -> None:
    stages = parser.add_subparsers(required=True, dest="stage", metavar="STAGE")
    for name, (summary, subject, files) in STAGES.items():
        own = stages.add_parser(name, help=summary, description=summary)
        if subject:
            own.add_argument(subject)
        for flag in files.split():
            own.add_argument(f"--{flag}", nargs="*", type=Path, default=[], help=_FILES[flag])
        if name == "solve":
            own.add_argument("--shard", metavar="K-of-N", help="run only this share")
        own.add_argument("--out", type=Path, required=name != "verify", help="the file to write")
        own.add_argument("--config", nargs="*", default=[], metavar="KEY=VALUE")
        own.add_argument("--log", type=Path, help="the file for its messages")
        own.add_argument("--fingerprint", help="for the receipt, without which the job is redone")


def run(job: Any) -> None:
    job.terminal = os.fdopen(os.dup(2), "w", buffering=1)  # for what its user must not miss
    if job.log:
        job.log.parent.mkdir(parents=True, exist_ok=True)
        with job.log.open("w") as log:
            for stream in (1, 2):
                os.dup2(log.fileno(), stream)
    from sgdcheck.pipeline import receipts
    from sgdcheck.pipeline.study import Study, parsed

    files = [path for flag in _FILES for path in getattr(job, flag, ())]
    job.written = [job.out, *getattr(job, "picture", ()), *getattr(job, "pdf", ())]
    try:
        study = Study(parsed(job.config))
        config, stage = study.config, import_module(f"sgdcheck.pipeline.stages.{job.stage}")
        homes = [Path()] * bool(config.papers) + [p.parent for p in [config.claim_file] if p]
        homes *= job.stage in ("data", "solve", "search", "own_report")
        with receipts.watching(homes) as opened, using():
            files += stage.run(study, job) or ()
    except (InputError, CheckFailedError, InternalError) as error:
        pass_on(error, type(error).__name__)
        raise
    except DamagedFileError as error:
        # It may be a link into the shared cache, which would hand it over again.
        error.path.resolve().unlink()
        error.path.unlink(missing_ok=True)
        raise InternalError(f"{error}. Run the same command again, to rebuild it") from None
    if job.out and job.fingerprint:
        receipts.write(job.out, job.fingerprint, [*files, *sorted(opened)], job.written)
    gc.freeze()
