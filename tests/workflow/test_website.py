"""The website, as a reader and as the owner of a project meet it."""

import html
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import sgdcheck
from sgdcheck.api.scaffold import new_project
from sgdcheck.report import website_inputs
from sgdcheck.report.escaping import markdown

needs_the_extra = pytest.mark.skipif(not find_spec("myst_nb"), reason="needs the extra 'site'")
TITLE = r"<script>x</script> & {{ 1/0 }} \(a\) -- *b*"
NOTES = """\
# Notes

[Down](#mine), [a table](<../data/my table.csv>), [a folder](../data/), [a typo](nowhere.md),
[no anchor](../README.md#nowhere), [outside](../../secret.txt), ![a badge](https://example.org/b.png)

<a id="mine"></a>

## A heading
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def faults(root, site):
    command = [sys.executable, root / "scripts" / "check-site", site]
    return subprocess.run(command, capture_output=True, text=True).stderr.splitlines()


def test_the_reference_lists_every_public_name(root):
    listed = (root / "workflow" / "site" / "reference.rst").read_text()
    assert sorted(re.findall(r"\.\. (?:auto\w+|data):: (\w+)", listed)) == sorted(sgdcheck.__all__)


def test_the_check_finds_each_kind_of_fault(root, tmp_path):
    page = (
        '<a href="a.csv"></a><a href="#b"></a><a href="https://example.org"></a><img src="//c/d">'
    )
    write(tmp_path, {"index.html": page, "e.css": "p { background: url(https://f/g) }"})
    assert faults(root, tmp_path) == [
        "e.css: https://f/g is loaded from outside",
        "index.html: #b has no such anchor",
        "index.html: //c/d is loaded from outside",
        "index.html: a.csv is not in the site",
    ]


def test_only_what_a_page_leads_to_is_published(tmp_path):
    readme = (
        f"[a](a%20b.py) [all](.) [r](results) [up](../up.txt) [long]({'x' * 300})\n\n[c]: /c.md"
    )
    names = ["a b.py", "d.png", "private.txt", "results/r.csv", "../up.txt", "docs/e.md"]
    files = {"README.md": readme, "c.md": '<img src="d.png">'} | dict.fromkeys(names, "")
    write(top := tmp_path / "project", files)
    found = website_inputs.project_files(top, {})
    assert set(map(str, found)) == {"README.md", "a b.py", "c.md", "d.png", "docs/e.md"}


def test_without_the_extra_the_target_stops_at_once(tmp_path):
    new_project(tmp_path)
    snakefile = tmp_path / "Snakefile"
    absent = (
        "import sgdcheck.report.website_inputs as needs\nneeds.LIBRARIES = ['absent-library']\n"
    )
    snakefile.write_text(absent + snakefile.read_text())
    command = [sys.executable, "-m", "snakemake", "site", "--cores", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert 'pip install "sgdcheck[site]"' in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.glob("results/*-0"))


@needs_the_extra
def test_the_site_of_a_project(root, tmp_path, monkeypatch):
    def build(*arguments, succeeds=True):
        command = [sys.executable, "-m", "snakemake", "site", "--cores", "2", *arguments]
        done = subprocess.run([*command, "--config", "scale=quick"], capture_output=True, text=True)
        assert (done.returncode == 0) == succeeds, done.stderr
        return done.stdout + done.stderr

    new_project(top := tmp_path / "a project")
    monkeypatch.chdir(top)
    readme, site = Path("README.md"), Path("results/site")
    body = readme.read_text().partition("\n")[2]
    readme.write_text(f"# {markdown(TITLE)}\n{body}\n[Mine](docs/notes.md#mine)\n")
    mine = {"docs/notes.md": NOTES, "data/my table.csv": "first", "results/site/CNAME": "mine"}
    write(top, mine | {"../secret.txt": "secret"})

    assert "site.log" in build()
    assert not faults(root, site)
    assert not Path("figures").exists()
    home, notes = (site / "index.html").read_text(), (site / "docs/notes.html").read_text()
    assert f'"sidebar-brand-text">{html.escape(TITLE)}<' in notes
    assert not [page for page in site.rglob("*.html") if "<script>x" in page.read_text()]
    assert "scale quick" in home
    assert "#linear-to-a-floor" in home
    assert 'href="docs/notes.html#mine"' in home
    assert all(f'href="{link}"' in notes for link in ("#mine", "../data.html"))
    assert all(text in notes for text in ("a typo", "no anchor", "outside", "a badge"))
    assert not list(site.rglob("secret.txt"))
    reference = (site / "reference/index.html").read_text()
    assert all(f'id="sgdcheck.{name}"' in reference for name in sgdcheck.__all__)
    assert "Nothing to be done" in build("--dry-run")

    (site / "search.html").unlink()
    assert "rule site" in build("--dry-run")
    (site / "index.html").write_text("edited")
    Path("data/my table.csv").write_text("second")
    Path("docs/notes.md").rename("docs/renamed.md")
    shutil.rmtree(".snakemake")
    assert "Your version is kept" in build()
    assert not faults(root, site)
    assert not (site / "docs/notes.html").exists()
    assert [path.read_text() for path in site.rglob("my table.csv")] == ["second"]
    assert (site / "CNAME").read_text() == "mine"

    with Path("profiles/default/config.yaml").open("a") as profile:  # as in an older project
        profile.write("rerun-triggers: [code]\n")
    assert "Nothing to be done" in build("--dry-run")
    readme.write_text("# Another title\n")
    assert "would hide a change" in build("--dry-run", succeeds=False)
