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
from sgdcheck.pipeline.launch import launch

# Checked before any work is done; every other name is checked before anything is copied.
_SURE_TO_BE_WRITTEN = ("verdicts.csv", "cases.csv", "summary.txt", "claims.json")
_DELIVERED = ("figures/", "docs/", "notebooks/", "print/", "provenance.json")


@dataclass(frozen=True)
class RunOptions:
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


def data(entry: Mapping[str, Any], out: Path, options: RunOptions | None = None) -> None:
    validated(Dataset, {**entry, "name": "yours"})  # so that a slip is named as it was typed
    paths = {key: Path(entry[key]).resolve() for key in ("path", "rhs") if entry.get(key)}
    _own(
        {"datasets": [{**entry, **paths, "name": "yours"}]},
        "data-yours",
        out,
        options or RunOptions(),
    )


def bound(conjecture: Mapping[str, Any], out: Path, options: RunOptions) -> None:
    validated(Conjecture, conjecture)  # so that a slip is named as it was typed
    _own({"conjecture": conjecture}, "own", out, options)


def claim(file: Path, out: Path, options: RunOptions) -> None:
    _own({"claim_file": file.resolve()}, "own", out, options)


def reproduce(settings: Mapping[str, Any], out: Path, options: RunOptions) -> None:
    from sgdcheck.pipeline.study import Study

    study = Study({"seed": options.seed, "scale": options.scale, **settings})
    # The grids are spelt out, since a checkout's config may have changed them.
    config, folder = study.config.model_copy(update=study.grids), workspace(out)
    require_free(out, ["figures/verdicts.csv", "figures/README.md"])
    with exclusive(folder / "command.lock"):
        surprise = None
        try:
            launch(config, folder, options.cores, options.show)
        except CheckFailedError as error:  # the tables are written, and show what went wrong
            surprise = error
        site = files_under(folder / study.site).items()
        deliver({name: path for name, path in site if name.startswith(_DELIVERED)}, out)
    if surprise:
        raise surprise


def _own(settings: Mapping[str, Any], group: str, out: Path, options: RunOptions) -> None:
    config = validated(
        Config, {"seed": options.seed, "scale": options.scale, "claims": [], **settings}
    )
    for dataset in config.datasets:
        for path in filter(None, (dataset.path, dataset.rhs)):
            require_file_size(path)
    require_free(out, _SURE_TO_BE_WRITTEN)
    folder = workspace(out)
    with exclusive(folder / "command.lock"):
        launch(config, folder, options.cores, options.show)
        deliver(files_under(folder / config.results / "reports" / group), out)
