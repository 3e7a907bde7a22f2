"""What a result was made from."""

import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from sgdcheck.core.storage import sha256, write_json
from sgdcheck.pipeline.fingerprints import source_digest, versions
from sgdcheck.pipeline.study import Study


def write_provenance(path: Path, study: Study, data: Sequence[Path]) -> None:
    config = study.config.model_dump(mode="json", exclude={"shards"})
    given = [file for d in study.config.datasets for file in (d.path, d.rhs) if file]
    write_json(
        path,
        {
            "made": datetime.now(UTC).isoformat(timespec="seconds"),
            "platform": platform.platform(),
            "versions": {"sgdcheck": version("sgdcheck"), **versions()},
            "seed": config["seed"],
            "config": config,
            "source_digest": source_digest(study.catalogue.folder),
            "data_sha256": {str(file): sha256(file) for file in (*given, *data)},
        },
    )
