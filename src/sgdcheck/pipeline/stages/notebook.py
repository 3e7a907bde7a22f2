"""Executes one notebook on the site's results. An error in a cell fails the job."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

from sgdcheck.core.storage import FOLDER_VARIABLE, write_text


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    execute(inputs[0], Path(order["site"], "figures"), outputs[0])


def execute(source: Path, figures: Path, executed: Path) -> None:
    notebook = jupytext.read(source)
    os.environ[FOLDER_VARIABLE] = str(figures.resolve())
    # Sockets in a private folder, since a job on a shared machine should open no port.
    with TemporaryDirectory() as folder:
        sockets = Config(KernelManager={"transport": "ipc", "ip": f"{folder}/kernel"})
        NotebookClient(
            notebook, kernel_name="python3", record_timing=False, timeout=600, config=sockets
        ).execute()
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": kernel, "language_info": {"name": "python"}}
    )
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", nbformat.from_dict({})
    write_text(executed, nbformat.writes(notebook) + "\n")
