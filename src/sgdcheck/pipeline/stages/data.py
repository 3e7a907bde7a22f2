"""Makes a setting's problems, with their constants."""

from pathlib import Path
from typing import Any

from sgdcheck.checking.setting import Context
from sgdcheck.core.storage import save
from sgdcheck.pipeline.loading import load_setting


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    (name,) = order["settings"]
    save(outputs[0], list(load_setting(name).cases(Context(**order["context"]))))
