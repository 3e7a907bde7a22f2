"""Every figure can be read: no text is cut off or covered, and every problem is defined."""

from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.text import Text

from sgdcheck.core.numbers import read_numbers
from sgdcheck.plots import page
from sgdcheck.report.markup import problems_named
from sgdcheck.report.overviews import overviews
from sgdcheck.report.stored import read_results

FIGURES = Path(__file__).parents[2] / "figures"
RESULTS = read_results(FIGURES)
ENTRIES = RESULTS["entries"]
BY_ID = {entry["id"]: entry for entry in [*ENTRIES, *overviews(RESULTS)]}


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    """Draws a figure, and gives it with the box of each text that was really painted."""

    def draw(spec, stem, medium="paper"):
        boxes, paint = {}, Text.draw

        def noting(text, renderer):
            paint(text, renderer)
            if text.get_visible() and text.get_text().strip():
                boxes[id(text)] = text.get_text(), text.get_window_extent(renderer)

        path = tmp_path / "figure.png"
        figure = page.save(spec, read_numbers(FIGURES / f"{stem}.csv"), medium, path)
        with monkeypatch.context() as patch:
            patch.setattr(Text, "draw", noting)
            with page.styled(medium):
                figure.canvas.draw()
        return figure, list(boxes.values())

    return draw


def faults(figure, boxes):
    whole = figure.bbox.padded(1)
    clipped = [f"clipped: {t}" for t, box in boxes if whole.count_contains(box.corners()) < 4]
    pairs = combinations(boxes, 2)
    return clipped + [f"overlap: {s}, {t}" for (s, a), (t, b) in pairs if a.padded(-1).overlaps(b)]


@pytest.mark.parametrize("name", BY_ID)
def test_no_text_is_clipped_or_overlaps(name, drawn):
    figure, boxes = drawn(BY_ID[name]["figure"], BY_ID[name]["stem"])
    assert boxes
    assert faults(figure, boxes) == []
    for panel in figure.axes:
        low, high = panel.get_ylim()
        assert panel.get_yscale() != "log" or high / low < 1e13


@pytest.mark.parametrize("name", ["comparisons", "tightness", "proof-of-theorem-3"])
def test_slides_too(name, drawn):
    assert faults(*drawn(BY_ID[name]["figure"], BY_ID[name]["stem"], "slides")) == []


@pytest.mark.parametrize(("label", "fault"), [("y_label", "clipped"), ("x_label", "overlap")])
def test_a_long_label_is_caught(label, fault, drawn):
    spec = BY_ID["comparisons"]["figure"]
    panels = [panel | {label: "far too long a label " * 4} for panel in spec["panels"]]
    found = faults(*drawn(spec | {"panels": panels}, "comparisons"))
    assert any(line.startswith(fault) for line in found)


def test_every_problem_is_defined():
    names = {
        name
        for entry in ENTRIES
        for name in (*entry["problems"], *entry["figure"]["problems"], *entry.get("ranges", ()))
    }
    assert [name for name in names if not problems_named([name])] == []
