import os
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

from sgdcheck.core.errors import InputError
from sgdcheck.pipeline.catalogue import CHAPTERS
from sgdcheck.pipeline.layout import Layout

HOME = Path(workflow.basedir)


configfile: HOME / "config" / "config.yaml"


report: "../report.rst"


try:
    layout = Layout(config, HOME / "workflow")
except InputError as error:
    raise WorkflowError(f"There is a mistake in the configuration: {error}") from None

BASE, VIEW, SITE = layout.base, layout.view, layout.site
DRAWN = f"{VIEW}/drawn-{layout.config.medium}/{{group}}"
ASSEMBLED = f"{SITE}/provenance.json"
NOTEBOOKS = [f"{VIEW}/notebooks/{name}.ipynb" for name in layout.notebooks]
PUBLISHED = f"{VIEW}/published"
CHECKED = f"{SITE}-checked"
REPORT = f"{BASE}/reports/{{group}}"

# A bare `python` would come from PATH, and this one's path would keep machines from sharing a cache.
os.environ["SGDCHECK_PYTHON"] = sys.executable
JOB = (
    '"$SGDCHECK_PYTHON" -m sgdcheck.pipeline.job {params.order:q}'
    " --inputs {input:q} --outputs {output:q} > {log:q} 2>&1"
)


wildcard_constraints:
    group="[^/]+",
    shard=r"\d+",


onstart:
    try:
        layout.lock()
    except InputError as error:
        raise WorkflowError(str(error)) from None
