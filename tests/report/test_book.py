"""What makes the committed pages readable: short captions, plain findings, boxes and folds."""

import re
from pathlib import Path

import jupytext
import pytest
from markdown_it import MarkdownIt

import sgdcheck
from sgdcheck.report.markup import boxed, macro, opening, percent
from sgdcheck.report.overviews import overviews
from sgdcheck.report.pages import readme_results
from sgdcheck.report.stored import read_results

ROOT = Path(__file__).parents[2]
RESULTS = read_results(ROOT / "figures")
ENTRIES = [*RESULTS["entries"], *overviews(RESULTS)]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


def prose(notebook):
    cells = jupytext.read(notebook).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def unfolded(text):
    return re.sub(r"<details>.*?</details>", "", text, flags=re.S)


def test_a_caption_has_two_or_three_sentences():
    captions = {entry["id"]: entry["figure"]["caption"] for entry in ENTRIES}
    lengths = {name: len(re.findall(r"[.?](?: |$)", text)) for name, text in captions.items()}
    assert {name: count for name, count in lengths.items() if count not in (2, 3)} == {}


def test_the_index_leads_to_every_figure():
    index = (ROOT / "figures" / "README.md").read_text()
    for entry in ENTRIES:
        assert f"({entry['stem']}.png)" in index
        assert f'<a id="{entry["id"]}">' in index  # other people's links lead here


def test_the_readme_explains_its_findings_without_symbols():
    findings = (ROOT / "README.md").read_text().split("## Your own")[0]
    assert re.findall(r"[α-ωΔ₀-₉$√]|\b[KLT]\b", findings) == []


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_audit_and_the_answers_are_folded_away(notebook):
    text = prose(notebook)
    assert text.count("**Exercise") <= text.count("<summary>Answer</summary>")
    assert not re.search(r"Cases: |Tightness: |Our criterion", unfolded(text))


def test_a_theorem_is_one_box_with_its_hypotheses():
    text = macro("judged", sgdcheck.Results(ROOT / "figures")["adagrad-stochastic"])
    (box,) = re.findall(r"<blockquote>(.*?)</blockquote>", MarkdownIt().render(text), re.S)
    for part in ("<strong>Ward, Theorem 3.", "is $L$-smooth", "Then, with probability", "$$Q = "):
        assert part in box


@pytest.mark.parametrize(
    ("own", "expected"),
    [("Mine.", r"\| Result.*Mine\."), ("Mine.\n{{ table }}", r"Mine\.\n\| Res.*")],
)
def test_a_papers_text_follows_the_table_unless_it_places_it(tmp_path, own, expected):
    (tmp_path / "kale10").mkdir()
    (tmp_path / "kale10" / "README.md.j2").write_text(own)
    text = readme_results(RESULTS, tmp_path)
    assert re.fullmatch(expected, text, re.S)
    assert text.count("| Result") == 1


def test_the_small_words():
    assert boxed("\na\n\n\n\n$$x$$\n") == "> a\n>\n> $$x$$\n"
    assert opening("if $a$", "Then") == "If $a$, then"
    assert opening("if $a$, for the median run", "Then") == "If $a$, for the median run,"
    assert opening("for the median run", "Also") == "Also, for the median run,"
    assert list(map(percent, (0.9999, 0.667, 0.0154, None))) == ["100%", "67%", "1.5%", ""]
