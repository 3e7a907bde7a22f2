"""Execute one notebook on the rebuilt results."""

import sys
from pathlib import Path

from sgdcheck.report.notebooks import execute

sys.stderr = open(snakemake.log[0], "w")
figures = Path(snakemake.input.claims).parent
execute(Path(snakemake.params.source), figures, Path(snakemake.output[0]))
