"""Gathers the sources of the website into one folder. Sphinx does the rest."""

import shutil
from collections.abc import Iterable
from math import inf
from pathlib import Path
from urllib.parse import quote

from sgdcheck.checks.study import Study
from sgdcheck.core.storage import HOME
from sgdcheck.report.escaping import markdown
from sgdcheck.report.pages import readme_results
from sgdcheck.report.readme import README, with_results
from sgdcheck.report.site import site_files
from sgdcheck.report.stored import read_results
from sgdcheck.report.website_inputs import GALLERY, PAGES, Files, links, project_files

# With a suffix of its own, so that Sphinx takes no other .rst file for a page.
REFERENCE = Path("reference", "index.autodoc")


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
    pages = [path for path in files if path.suffix in PAGES]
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
