"""Name each committed file that is not the rebuilt one, and run the committed scripts."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sgdcheck.api.jobs import job
from sgdcheck.core.errors import CheckFailedError
from sgdcheck.report import committed
from sgdcheck.report.stored import surprises

with job(snakemake) as study, TemporaryDirectory() as scratch:
    files = committed.rebuilt_files(study, snakemake.input.notebooks, Path(scratch))
    faults = committed.differences(files)
    for stored, _ in committed.new_hard_cases(study):
        faults[stored] = "its statement or the search has changed since it was searched"
    # A script that differs is at fault already, and may hold anything.
    for script in [path for path in files if path.suffix == ".py" and path not in faults]:
        if subprocess.run(
            [sys.executable, "-I", script], stdout=sys.stderr, stderr=sys.stderr
        ).returncode:
            faults[script] = "it does not refute or prove its statement"
    lines = [f"{path}: {reason}" for path, reason in faults.items()]
    if lines := lines + surprises(study.site / committed.FIGURES):
        raise CheckFailedError("\n".join(["These differ from what the pipeline makes:", *lines]))
    print(f"All {len(files)} committed files match, and each script refutes or proves.")
