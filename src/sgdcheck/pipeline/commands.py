"""What the commands do: make a configuration, run the workflow on it, and deliver its results."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sgdcheck.core.errors import CheckFailedError, InputError
from sgdcheck.core.options import Conjecture, Dataset, validated
from sgdcheck.core.storage import exclusive
from sgdcheck.datasets.limits import require_file_size
from sgdcheck.pipeline.config import Config
from sgdcheck.pipeline.delivery import WORKSPACE, deliver, files_under, require_free
from sgdcheck.pipeline.launch import HOME, launch
from sgdcheck.pipeline.layout import OWN, Layout

# Checked before any work is done; every other name is checked before anything is copied.
_SURE_TO_BE_WRITTEN = ("verdicts.csv", "cases.csv", "summary.txt", "claims.json")


@dataclass(frozen=True)
class Manner:
    seed: int = 0
    scale: str = "default"
    cores: str = "all"
    show: Callable[[str], None] = lambda message: None


def workspace(out: Path) -> Path:
    try:
        (out / WORKSPACE).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    return (out / WORKSPACE).resolve()


def data(entry: Mapping[str, Any], out: Path, manner: Manner | None = None) -> None:
    validated(Dataset, {**entry, "name": "yours"})  # so that a slip is named as it was typed
    paths = {key: Path(entry[key]).resolve() for key in ("path", "rhs") if entry.get(key)}
    _own({"datasets": [{**entry, **paths, "name": "yours"}]}, "data-yours", out, manner or Manner())


def bound(conjecture: Mapping[str, Any], out: Path, manner: Manner) -> None:
    from sgdcheck.pipeline.entries import load_entries

    load_entries(validated(Conjecture, conjecture).model_dump())  # a slip is named at once
    _own({"conjecture": conjecture}, OWN, out, manner)


def claim(file: Path, out: Path, manner: Manner) -> None:
    if file.suffix != ".py" or not file.is_file():
        raise InputError(f"there is no Python file {file}")
    _own({"claim_file": file.resolve()}, OWN, out, manner)


def reproduce(settings: Mapping[str, Any], out: Path, manner: Manner) -> None:
    config = validated(Config, {"seed": manner.seed, "scale": manner.scale, **settings})
    layout, folder = Layout(config.model_dump(), HOME / "workflow"), workspace(out)
    require_free(out, ["figures/verdicts.csv", "figures/README.md"])
    with exclusive(folder / "command.lock"):
        surprise = None
        try:
            launch(config, folder, manner.cores, manner.show)
        except CheckFailedError as error:  # the tables are written, and show what went wrong
            surprise = error
        notebooks = (
            files_under(folder / layout.view / "notebooks", "notebooks/")
            if layout.notebooks
            else {}
        )
        site = {
            name: path
            for name, path in files_under(folder / layout.site).items()
            if not name.startswith("captions")
        }
        deliver(site | notebooks, out)
    if surprise:
        raise surprise


def _own(settings: Mapping[str, Any], group: str, out: Path, manner: Manner) -> None:
    config = validated(
        Config, {"seed": manner.seed, "scale": manner.scale, "claims": [], **settings}
    )
    for dataset in config.datasets:
        for path in filter(None, (dataset.path, dataset.rhs)):
            require_file_size(path)
    layout = Layout(config.model_dump(), HOME / "workflow")
    require_free(out, _SURE_TO_BE_WRITTEN)
    folder = workspace(out)
    with exclusive(folder / "command.lock"):
        launch(config, folder, manner.cores, manner.show)
        deliver(files_under(folder / layout.base / "reports" / group), out)
