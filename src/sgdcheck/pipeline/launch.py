"""Runs the workflow in a folder, passing on its jobs' progress and their errors."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from sgdcheck.core.errors import CheckFailedError, InputError, InternalError
from sgdcheck.core.progress import CHANNEL
from sgdcheck.core.storage import PACKAGE
from sgdcheck.pipeline import warm
from sgdcheck.pipeline.config import Config

# A wheel carries the workflow inside the package; a checkout has it at the top.
HOME = PACKAGE / "bundle" if (PACKAGE / "bundle" / "Snakefile").exists() else PACKAGE.parent.parent
WORKFLOW = HOME / "workflow" / "Snakefile"
_JOBS_DONE = re.compile(r"(\d+) of (\d+) steps")
_ERRORS = {error.__name__: error for error in (InputError, CheckFailedError, InternalError)}


def launch(config: Config, folder: Path, cores: int | None, show: Callable[[str], None]) -> None:
    log = folder / "workflow.log"
    with TemporaryDirectory() as scratch, log.open("w") as output:
        channel, settings = Path(scratch, "progress"), Path(scratch, "config.json")
        channel.touch()
        settings.write_text(config.model_dump_json())
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
        command += ["--cores", str(cores or "all"), "--configfile", str(settings)]
        # A user's own Snakemake settings, such as a cluster's profile, are for their workflows.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SNAKEMAKE_")}
        environment[CHANNEL] = str(channel)
        with (
            warm.serving(environment) as address,
            subprocess.Popen(
                command, cwd=folder, env=environment | address, stdout=output, stderr=output
            ) as process,
            channel.open() as lines,
            log.open(errors="replace") as written,
            ExitStack() as ending,
        ):
            ending.callback(show, "")
            ending.callback(process.kill)  # every result appears whole or not at all
            errors, finished, doing, done = [], False, "", ""
            while not finished:
                finished = process.poll() is not None
                for kind, message in map(json.loads, lines.readlines()):
                    if kind in _ERRORS:
                        errors.append(_ERRORS[kind](message))
                    else:
                        doing = message
                for counts in _JOBS_DONE.findall(written.read()):
                    done = "{} of {} jobs done".format(*counts)
                if line := "; ".join(filter(None, (done, doing))):
                    show(line)
                time.sleep(0 if finished else 0.05)
    if process.returncode:
        raise errors[0] if errors else InternalError(f"the workflow failed; see {log}")
