import os
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

from sgdcheck.core.errors import InputError
from sgdcheck.pipeline import receipts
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


def checked(name, inputs=lambda wildcards: []):
    """The inputs of the rule `name`. A job of it is forced unless its receipt matches its files."""

    def files(wildcards):
        own, given = getattr(rules, name), inputs(wildcards)
        outputs = [path.format(**wildcards) for path in own.output]
        if workflow.is_main_process and os.path.exists(outputs[0]):
            order = own.params.order(wildcards)
            if not receipts.matches(order, list(map(Path, given)), list(map(Path, outputs))):
                workflow.dag.forcefiles.update(outputs)  # as --forcerun does
        return given

    return files


def with_receipt(stem):
    """A result that the shared cache hands over must bring its receipt."""
    return multiext(stem, ".pkl", f".pkl{receipts.SUFFIX}")


wildcard_constraints:
    group="[^/]+",
    shard=r"\d+",


onstart:
    try:
        layout.lock()
    except InputError as error:
        raise WorkflowError(str(error)) from None
