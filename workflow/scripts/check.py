"""Fail if a verdict is not the expected one."""

import sys
from pathlib import Path

from sgdcheck.core.storage import write_json
from sgdcheck.report.stored import surprises

sys.stderr = open(snakemake.log[0], "w")
if found := surprises(Path(snakemake.input.claims).parent):
    sys.exit("\n".join(found))
write_json(Path(snakemake.output[0]), {"surprises": found})
