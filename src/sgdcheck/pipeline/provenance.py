"""What a result was made from."""

import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from sgdcheck.core.storage import sha256, write_json
from sgdcheck.pipeline.config import Config
from sgdcheck.pipeline.fingerprints import source_digest, versions


def write_provenance(path: Path, config: Config, data: Sequence[Path] = ()) -> None:
    write_json(
        path,
        {
            "made": datetime.now(UTC).isoformat(timespec="seconds"),
            "platform": platform.platform(),
            "versions": {"sgdcheck": version("sgdcheck"), **versions()},
            "seed": config.seed,
            "config": config.model_dump(mode="json", exclude={"shards"}),
            "source_digest": source_digest(*filter(None, [config.papers])),
            "data_sha256": {str(file): sha256(file) for file in (*config.data_files, *data)},
        },
    )
