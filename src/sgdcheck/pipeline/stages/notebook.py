"""Executes one notebook on the site's results. An error in a cell fails the job."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from sgdcheck.core.storage import FOLDER_VARIABLE, write_text


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    execute(Path(order["source"]), Path(order["site"], "figures"), outputs[0])


def execute(source: Path, figures: Path, executed: Path) -> None:
    notebook = jupytext.read(source)
    os.environ[FOLDER_VARIABLE] = str(figures.resolve())
    with TemporaryDirectory() as folder:
        manager = AsyncKernelManager(
            kernel_name="python3",
            # With no folder to look in, "python3" is this Python, and never a user's other one.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            # Sockets in a private folder, since a job on a shared machine should open no port.
            transport="ipc",
            ip=f"{folder}/kernel",
        )
        NotebookClient(notebook, km=manager, record_timing=False, timeout=600).execute(
            cleanup_kc=True, env=os.environ | {"IPYTHONDIR": folder}
        )
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": kernel, "language_info": {"name": "python"}}
    )
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", nbformat.from_dict({})
    write_text(executed, nbformat.writes(notebook) + "\n")
