"""Gathers the sources of the website into one folder. Sphinx does the rest."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from importlib.metadata import PackageNotFoundError, version
from math import inf
from pathlib import Path
from urllib.parse import quote, unquote

from sgdcheck.checks.sources import files_in
from sgdcheck.checks.study import Study
from sgdcheck.core.errors import InputError
from sgdcheck.core.storage import HOME
from sgdcheck.report.escaping import markdown
from sgdcheck.report.ownership import Ownership
from sgdcheck.report.pages import readme_results
from sgdcheck.report.readme import README, with_results
from sgdcheck.report.site import site_files
from sgdcheck.report.stored import read_results

LIBRARIES = ("furo", "myst-nb", "myst-parser", "sphinx", "sphinx-mathjax-offline")
GALLERY = Path("figures", README)
# With a suffix of its own, so that Sphinx takes no other .rst file for a page.
REFERENCE = Path("reference", "index.autodoc")
_PAGES = (".md", ".ipynb")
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
            waiting += links(source, path.parent) if path.suffix in _PAGES else []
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


def write_sources(study: Study, top: Path, notebooks: Iterable[str], folder: Path) -> None:
    """Fill `folder` with the pages of the project at `top`, and the results of this study."""
    results = read_results(study.site / GALLERY.parent)
    rebuilt = {path: study.site / path for path in site_files(results, study.pages)}
    rebuilt |= {Path("notebooks", Path(name).name): Path(name) for name in notebooks}

    home = rebuilt[Path(README)] = folder / README
    folder.mkdir(parents=True)
    if (top / README).is_file():
        table = readme_results(results, study.catalogue.folder) if study.is_complete else ""
        home.write_bytes(with_results(top / README, table))
    else:
        title = markdown(", ".join(paper.title for paper in study.catalogue.papers))
        home.write_text(f"# {title}\n\nThe results are in [the gallery]({GALLERY}).\n", "utf-8")
    gather(project_files(top, rebuilt), folder, study.catalogue.chapters)


def announcement(study: Study) -> str:
    """Tell the reader if these are not the results that the project commits."""
    config = study.config
    settings = f"scale {config.scale}, seed {config.seed}, for {config.medium}"
    part = "a run" if study.is_complete else "a partial run"
    return "" if study.is_reference else f"From {part} at {settings}"


def gather(files: Files, folder: Path, chapters: Iterable[str]) -> None:
    """Copy the files into `folder`, and add the tables of contents, which GitHub could not show."""
    for path, source in files.items():
        if source != folder / path:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / path)
    (folder / REFERENCE).parent.mkdir(exist_ok=True)
    shutil.copyfile(HOME / "workflow" / "site" / "reference.rst", folder / REFERENCE)
    pages = [path for path in files if path.suffix in _PAGES]
    for linked in {link for page in pages for link in links(folder / page, page.parent)}:
        if inside := [path for path in files if linked.parts and linked in path.parents]:
            _list_folder(folder, linked, inside)

    # The manual has the order in which the README names its pages for the last time.
    order = {path: place for place, path in enumerate(links(folder / README, Path()))}
    manual = [page for page in pages if page.parent == Path("docs")]
    manual.sort(key=lambda page: order.get(page, inf))
    gallery = [GALLERY.parent / chapter / README for chapter in chapters]
    contents = {
        "The book": [page for page in pages if page.parent == Path("notebooks")],
        "Results": [GALLERY],
        "Manual": [*manual, *(page for page in pages if page == Path("CHANGELOG.md"))],
        "Reference": [REFERENCE],
    }
    for caption, entries in contents.items():
        _add_contents(folder / README, entries, caption)
    _add_contents(folder / GALLERY, [p.relative_to(GALLERY.parent) for p in gallery if p in files])


def _add_contents(page: Path, entries: list[Path], caption: str = "") -> None:
    options = [":hidden:", *([f":caption: {caption}"] if caption else [])]
    if entries:
        with page.open("a", encoding="utf-8") as file:
            print("\n\n```{toctree}", *options, "", *entries, "```", sep="\n", file=file)


def _list_folder(top: Path, folder: Path, files: list[Path]) -> None:
    """MyST takes a link to a folder for one to the page of the same name."""
    names = [str(path.relative_to(folder)) for path in files]
    items = "".join(f"- [{markdown(n)}]({quote(f'{folder.name}/{n}')})\n" for n in names)
    if not (page := top / f"{folder}.md").exists():
        page.write_text(f"---\nnosearch: true\n---\n# {markdown(str(folder))}/\n\n{items}", "utf-8")
