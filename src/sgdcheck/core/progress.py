"""Lines from a job to its log, and to the command that started the workflow."""

import json
import os
from pathlib import Path

CHANNEL = "SGDCHECK_PROGRESS"


def report(message: str, kind: str = "progress") -> None:
    print(message, flush=True)
    if channel := os.environ.get(CHANNEL):
        with Path(channel).open("a") as file:
            file.write(json.dumps([kind, message]) + "\n")
