"""What a result was made from."""

import platform
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sgdcheck.core.storage import sha256, write_json
from sgdcheck.pipeline import catalogue


def write_provenance(path: Path, order: Mapping[str, Any], data: Sequence[Path]) -> None:
    config = order["config"]
    given = [Path(d[key]) for d in config["datasets"] for key in ("path", "rhs") if d[key]]
    write_json(
        path,
        {
            "made": datetime.now(UTC).isoformat(timespec="seconds"),
            "platform": platform.platform(),
            "versions": {"sgdcheck": version("sgdcheck"), **catalogue.versions()},
            "seed": config["seed"],
            "config": config,
            "source_digest": order["source"],
            "data_sha256": {str(file): sha256(file) for file in (*given, *data)},
        },
    )
