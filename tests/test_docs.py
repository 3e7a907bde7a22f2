"""The manual's links lead somewhere, and its Python runs."""

import re
from pathlib import Path

import pytest

import sgdcheck

ROOT = Path(__file__).parent.parent
PAGES = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("figures/**/README.md")),
    *sorted(ROOT.glob("docs/*.md")),
]


def anchors(page):
    headings = re.findall(r'(?:^#+ |<a id=")([^"\n]*)', page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted(ROOT.glob("notebooks/*.ipynb"))],
    ids=lambda p: f"{p.parent.name}/{p.name}",
)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for page in ("own-data.md", "own-claims.md"):
        for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S):
            exec(code, names)
    assert (tmp_path / "mine" / "report.html").exists()
    assert names["outcome"].verdict == "refuted"
    assert names["records"]["excess"].shape == (2, 50)


def test_every_public_name_is_documented():
    manual = "".join((ROOT / "docs" / f"own-{page}.md").read_text() for page in ("claims", "paper"))
    assert not [name for name in sgdcheck.__all__ if f"`{name}" not in manual]
