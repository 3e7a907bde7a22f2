"""The notebooks' exercises run, and their mathematics survives Markdown."""

import html
import re
from pathlib import Path

import jupytext
import matplotlib as mpl
import numpy as np
import pytest
from markdown_it import MarkdownIt

from sgdcheck.report.markup import CODE_OR_MATHEMATICS, portable

ROOT = Path(__file__).parents[2]
SOURCES = sorted(ROOT.glob("workflow/notebooks/*.py"))
PAGES = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("docs/*.md"), *ROOT.glob("figures/**/*.md")]


def markdown(path):
    if path.suffix == ".md":
        return [path.read_text()]
    return [
        cell.source if cell.cell_type == "markdown" else output["data"].get("text/markdown", "")
        for cell in jupytext.read(path).cells
        for output in ([None] if cell.cell_type == "markdown" else cell.outputs)
    ]


def damaged(text):
    """The formulas that Markdown changes, or that GitHub does not take for formulas."""
    rendered = html.unescape(MarkdownIt().enable("table").render(text))
    return [
        match[0]
        for match in CODE_OR_MATHEMATICS.finditer(text)
        if match["fence"]
        and (match[0] not in rendered or text[match.start() - 1 : match.start()] not in " \n(")
    ]


@pytest.mark.parametrize("path", sorted(PAGES), ids=lambda path: path.name)
def test_mathematics_survives_markdown(path):
    assert [formula for text in markdown(path) for formula in damaged(text)] == []


@pytest.mark.parametrize(
    "text", [r"$\|w\|$", "$w^*$ and $F^*$", r"$\mathbb{E}_t$ or $x_{t}$", r"$\{a\,b\}$"]
)
def test_respelling_is_needed_and_enough(text):
    assert damaged(text)
    assert not damaged(portable(text))


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_prose_types_no_measurement(source):
    """A number with decimals or thousands comes from the results, unless it names a result."""
    prose = CODE_OR_MATHEMATICS.sub("", "\n".join(markdown(source)))
    named = r"(Lemma|Corollary|Proposition|Theorem|Definition|Assumptions?) [\d.]+( and [\d.]+)?"
    assert re.findall(r"\d+[.,]\d+", re.sub(rf"{named}|\(\d\.\d+\)", "", prose)) == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("source", SOURCES[1:8], ids=lambda path: path.stem)
def test_every_value_that_an_exercise_suggests(source, monkeypatch):
    mpl.use("agg")
    monkeypatch.chdir(ROOT / "notebooks")
    cells = jupytext.read(source).cells
    setup = next(cell.source for cell in cells if cell.cell_type == "code")
    (place,) = [k for k, cell in enumerate(cells) if "plt.show()" in cell.source]
    defaults, experiment = cells[place].source.split("\n\n", 1)
    suggestions = re.findall(r"`(\w+ = [^`]+)`", cells[place + 1].source)
    assert suggestions
    with np.errstate(), mpl.rc_context():
        for suggestion in suggestions:
            names = {}
            for code in (setup, defaults, suggestion, experiment.replace("plt.show()", "")):
                exec(code, names)
            figure = names["plt"].gcf()
            figure.canvas.draw()
            low, high = figure.axes[0].get_ylim()
            heights = np.asarray(figure.axes[0].lines[0].get_ydata())
            names["plt"].close(figure)
            assert ((low <= heights) & (heights <= high)).any(), suggestion
