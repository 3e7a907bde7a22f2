"""Fills a notebook's text in from the results, and executes it. An error in a cell is raised."""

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
from sgdcheck.report.escaping import entry_for_markdown
from sgdcheck.report.markup import prose
from sgdcheck.report.pages import errata
from sgdcheck.report.stored import read_results


def execute(source: Path, figures: Path, executed: Path) -> None:
    notebook = jupytext.read(source)
    entries = list(map(entry_for_markdown, read_results(figures)["entries"]))
    by_id = {entry["id"]: entry for entry in entries}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = prose(cell.source, by_id, errata=errata(entries))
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
        (startup := Path(folder, "profile_default", "startup")).mkdir(parents=True)
        (startup / "plain.py").write_text(
            "__import__('matplotlib').rcdefaults()  # no matplotlibrc"
        )
        NotebookClient(notebook, km=manager, record_timing=False, timeout=600).execute(
            cleanup_kc=True, env=os.environ | {"IPYTHONDIR": folder}
        )
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata = nbformat.from_dict(
        {"kernelspec": kernel, "language_info": {"name": "python"}}
    )
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{number}", nbformat.from_dict(_folding(cell))
    write_text(executed, nbformat.writes(notebook) + "\n")


def _folding(cell: nbformat.NotebookNode) -> dict[str, Any]:
    """Return metadata that folds a cell in Jupyter, with the tags that do so on the website."""
    is_figure = cell.source.startswith("results.show_figure(")
    tags = ["remove-input"] if is_figure else cell.metadata.get("tags", [])
    is_folded = bool({"remove-input", "hide-input"}.intersection(tags))
    return {"jupyter": {"source_hidden": is_folded}, "tags": tags} if tags else {}
