"""Names the committed files that `publish` would replace, and changes none."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sgdcheck.core.errors import CheckFailedError
from sgdcheck.pipeline.committed import update
from sgdcheck.pipeline.stages.check import surprises
from sgdcheck.pipeline.study import Study


def run(study: Study, job: Any) -> None:
    with TemporaryDirectory() as scratch:
        made = update(study, list(zip(job.source, job.notebooks, strict=True)), Path(scratch))
    if found := [*made.reasons, *surprises(study.site)]:
        raise CheckFailedError("\n".join(["These differ from what the pipeline makes:", *found]))
    print("Every committed figure, table, page and notebook matches.")
