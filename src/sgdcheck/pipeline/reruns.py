"""Makes receipts decide what Snakemake reruns. Only this module uses its undocumented parts."""

import atexit
import os
import sys
import sysconfig
from contextlib import ExitStack
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import IO, Any

from snakemake.io import Mtime

from sgdcheck.core.storage import exclusive
from sgdcheck.pipeline import receipts, warm
from sgdcheck.pipeline.ownership import keep

_WORTH_WARMING = 4  # jobs


def follow_receipts(workflow: Any) -> None:
    """Gives each rule that has a fingerprint one more input function, which adds no file."""
    stale = count(1)

    def check(rule: Any, wildcards: Any) -> list[str]:
        if not workflow.is_main_process:
            return []
        if is_running := workflow.executor_plugin and not workflow.dryrun:
            _lock()
        outputs = [output.apply_wildcards(wildcards) for output in rule.output]
        exists = any(map(os.path.exists, outputs))
        if exists and receipts.matches(Path(outputs[0]), rule.params.fingerprint(wildcards)):
            # An output of this time is never compared with its inputs.
            workflow.iocache.mtime.update(dict.fromkeys(outputs, Mtime(local=0)))
            return []
        for path in receipts.edited(Path(outputs[0])) if is_running else ():
            print(keep(path), file=sys.stderr)
        if exists:
            workflow.dag.forcefiles.update(outputs)  # as --forcerun does
        if is_running and workflow.local_exec and next(stale) >= _WORTH_WARMING:
            _warm_up()
        return []

    for rule in workflow.rules:
        if rule.output and "fingerprint" in rule.params.keys():  # noqa: SIM118, it is a list
            rule.set_input(partial(check, rule))


def use_this_sgdcheck() -> None:
    """So that the command `sgdcheck` is that of this Python, even if it was not activated."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


@cache
def _warm_up() -> None:
    if warm.ADDRESS not in os.environ:  # a command of ours has seen to it
        atexit.register((ending := ExitStack()).close)
        os.environ.update(ending.enter_context(warm.serving(os.environ)))


@cache
def _lock() -> IO[str]:
    """Keeps the folder to this run, until its process ends. A module has no `onstart`."""
    Path("results").mkdir(exist_ok=True)
    return exclusive(Path("results", ".lock"))
