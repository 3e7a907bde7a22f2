"""The libraries and files that the website needs. The Snakefile asks, so this loads quickly."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from urllib.parse import unquote

from sgdcheck.checks.sources import files_in
from sgdcheck.core.errors import InputError
from sgdcheck.report.ownership import Ownership
from sgdcheck.report.readme import README

LIBRARIES = ("furo", "myst-nb", "myst-parser", "sphinx", "sphinx-mathjax-offline")
GALLERY = Path("figures", README)
PAGES = (".md", ".ipynb")
# The target of [text](target), of [text]: target, and of <img src="target">.
_LINK = re.compile(r'(?:\]\(|^\[[^\]]+\]: +|<img [^>]*src=")(?:<([^>#]+)|([^\s)#"]+))', re.M)

# Each file by its path from the top of the project, with the place where it is read.
Files = dict[Path, Path]


def library_versions() -> dict[str, str]:
    try:
        return {name: version(name) for name in LIBRARIES}
    except PackageNotFoundError as error:
        raise InputError(
            f"The website needs {error.name}, which is in the extra 'site'. Install that with "
            '`pip install "sgdcheck[site]"`, or in a clone with `uv sync --extra site`.'
        ) from None


def project_files(top: Path, rebuilt: Mapping[Path, Path], also: Iterable[Path] = ()) -> Files:
    """Find a project's pages, and every file to which they, or the pages in `also`, lead.

    Of what the build writes, only `rebuilt` is taken, so the results of two runs are never mixed.
    """
    generated = Ownership(top / GALLERY.parent).checksums.keys() - {Path(README)}
    manual = (path.relative_to(top) for path in top.glob("docs/[!.]*.md"))
    waiting = [Path(README), Path("CHANGELOG.md"), *manual, *rebuilt, *also]
    found: Files = {}
    while waiting:
        path = waiting.pop()
        is_ours = path.parts and path.parts[0] not in ("..", "results")
        if path in found or not is_ours or (path in generated and path not in rebuilt):
            continue
        source = rebuilt.get(path, top / path)
        # Unlike `Path.is_dir`, these two do not mind a name that is too long to be a file's.
        if os.path.isdir(source):  # noqa: PTH112
            waiting += (file.relative_to(top) for file in files_in(source))
        elif os.path.isfile(source):  # noqa: PTH113
            found[path] = source
            waiting += links(source, path.parent) if path.suffix in PAGES else []
    return dict(sorted(found.items()))


def links(page: Path, folder: Path) -> list[Path]:
    """List the paths to which a page leads, if it stands in `folder`."""
    text = page.read_text("utf-8", errors="replace")
    if page.suffix == ".ipynb":
        try:
            cells = json.loads(text)["cells"]
        except (ValueError, KeyError):
            raise InputError(f"A page leads to {page}, which is not a notebook.") from None
        outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", ())]
        texts = [cell["source"] for cell in cells] + [o.get("text/markdown", "") for o in outputs]
        text = "\n".join(map("".join, texts))
    targets = (unquote(bracketed or bare) for bracketed, bare in _LINK.findall(text))
    # As on GitHub, a path that begins with a slash begins at the top of the project.
    return [Path(os.path.normpath(folder / target).lstrip("/")) for target in targets]
