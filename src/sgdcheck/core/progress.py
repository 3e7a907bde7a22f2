"""Lines from a job to its log, and to the command that started the workflow."""

import json
import os
from pathlib import Path

CHANNEL = "SGDCHECK_PROGRESS"


def report(message: str) -> None:
    print(message, flush=True)
    pass_on(message, "progress")


def pass_on(message: object, kind: str) -> None:
    if channel := os.environ.get(CHANNEL):
        with Path(channel).open("a") as file:
            file.write(json.dumps([kind, str(message)]) + "\n")
