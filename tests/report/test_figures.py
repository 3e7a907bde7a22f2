"""Figures can be read, show the right cases, and come with the numbers that they draw."""

import runpy
import sys
from functools import cache
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import matplotlib as mpl
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.text import Text

import sgdcheck
from sgdcheck.checks.catalogue import catalogue
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.findings import Findings
from sgdcheck.checks.measurements import judged, read_measurements
from sgdcheck.checks.solve import measure_all
from sgdcheck.report import overview_figures, page
from sgdcheck.report.figures import illustrated
from sgdcheck.report.markup import problems_named
from sgdcheck.report.overviews import headlines
from sgdcheck.report.proof_figure import HOW_TO_READ
from sgdcheck.report.stored import read_results

FIGURES = Path(__file__).parents[2] / "figures"
RESULTS = read_results(FIGURES)
ENTRIES = RESULTS["entries"]
QUICK = Context(scale="quick")


def painted(figure, medium):
    """The figure, with the box of each text that was really painted."""
    boxes, paint = {}, Text.draw

    def noting(text, renderer):
        paint(text, renderer)
        if text.get_visible() and text.get_text().strip():
            boxes[id(text)] = text.get_text(), text.get_window_extent(renderer)

    with mock.patch.object(Text, "draw", noting), page.styled(medium):
        figure.canvas.draw()
    return figure, list(boxes.values())


@cache
def evidence(name):
    claim = catalogue().entry(name).declared
    measured = measure_all(claim.experiment, list(claim.experiment.cases(QUICK)), QUICK, str)
    return judged(claim, measured, Findings(), QUICK)


def drawn(name, medium="paper"):
    given = evidence(name) if name in catalogue().entries else ({}, None)
    return illustrated(catalogue().figure_of(name), *given, medium)


def faults(figure, boxes):
    whole = figure.bbox.padded(1)
    clipped = [f"clipped: {t}" for t, box in boxes if whole.count_contains(box.corners()) < 4]
    pairs = combinations(boxes, 2)
    return clipped + [f"overlap: {s}, {t}" for (s, a), (t, b) in pairs if a.padded(-1).overlaps(b)]


@pytest.mark.parametrize("medium", ["paper", "slides"])
@pytest.mark.parametrize(
    "name", ["gd-diverges", "proof-of-lemma-1-1", "second-moment", "region-of-confusion"]
)
def test_no_text_is_clipped_or_overlaps(name, medium):
    figure, boxes = painted(drawn(name, medium)[0].figure, medium)
    assert boxes
    assert faults(figure, boxes) == []


@pytest.mark.parametrize("medium", ["paper", "slides"])
def test_the_overview_of_tightness_has_each_bounds_ratio(medium):
    shown = page.page(lambda: overview_figures.tightness(RESULTS), medium)
    assert faults(*painted(shown.figure, medium)) == []
    worst = shown.numbers.query("mark == 'worst problem found'")["x"]
    audited = [e for e in ENTRIES if e.get("mutants") and e["id"] in headlines(RESULTS)]
    assert sorted(worst) == sorted(e["tightness"] for e in audited)


def test_without_headlines_the_overview_of_tightness_names_the_sources():
    figure = page.page(lambda: overview_figures.tightness(RESULTS | {"papers": []}), "paper").figure
    assert "Ward, Theorem 1" in [label.get_text() for label in figure.axes[0].get_yticklabels()]


def test_a_proof_colours_its_four_costliest_lines_and_lists_all_in_order():
    shown, entry = drawn("proof-of-projected-sgd")
    bars = shown.figure.axes[2]
    names = [label.get_text() for label in bars.get_yticklabels()]
    assert names == sorted(names) and len(names) == 6
    assert len({bar.get_facecolor() for bar in bars.patches}) == 5
    assert entry["figure"]["caption"].endswith(HOW_TO_READ)


def test_a_series_keeps_its_chosen_colour_in_every_panel():
    _, (left, right) = sgdcheck.panels("", "")
    rows = {"t": [1, 2], "value": [2, 1], "series": "mine"}
    sgdcheck.plot_runs(left, rows, "t", colours={"mine": "#123456"})
    sgdcheck.plot_runs(right, rows, "t")
    assert left.lines[0].get_color() == right.lines[0].get_color() == "#123456"


def test_an_overview_takes_its_curves_from_other_figures():
    own = {"panels": {"sgd-constant-step": [1, "One step size"]}, "series": {"ηL = 0.1": "SGD"}}
    results = RESULTS | {"papers": [{"overview": own}]}
    numbers = page.page(lambda: overview_figures.overview(results, FIGURES), "paper").numbers
    whole = pd.read_csv(FIGURES / "steps/sgd-constant-step.csv")
    part = whole.query("panel == 1 and series == 'ηL = 0.1' and mark == 'line'")
    assert set(numbers["series"]) == {"SGD"}
    assert numbers["y"].tolist() == part["y"].tolist()


@pytest.mark.parametrize(("label", "fault"), [("ylabel", "clipped"), ("xlabel", "overlap")])
def test_a_long_label_is_caught(label, fault):
    figure = drawn("gd-diverges")[0].figure
    for axes in figure.axes:
        axes.set(**{label: "far too long a label " * 6})
    assert any(line.startswith(fault) for line in faults(*painted(figure, "paper")))


def test_a_remark_that_depends_shows_a_case_of_each_kind():
    claim = catalogue().entry("adagrad-matches-gd").declared
    shown, entry = illustrated(claim, *evidence(claim.id), "paper")
    titles = [panel["title"] for panel in entry["figure"]["panels"]]
    assert titles == ["Diabetes: true here", "Log wells: not true here"]
    assert set(shown.numbers.query("mark == 'violation'")["panel"]) == {1}


def test_the_default_figure_passes_over_a_tighter_case_without_noise():
    verdict, table = evidence("kaczmarz-randomized")
    _, entry = illustrated(catalogue().entry(verdict["id"]).declared, verdict, table, "paper")
    assert verdict["exemplar"]["on"] == "identity"
    for problem in entry["figure"]["problems"]:
        assert table[table["problem"] == problem]["residual"].min() > 0.1
    assert len(entry["figure"]["problems"]) == 2


def test_measurements_pass_through_their_file_unchanged(tmp_path):
    _, table = evidence("second-moment-printed")
    table.to_csv(tmp_path / "table.csv", index=False)
    assert table["violated"].any()
    pd.testing.assert_frame_equal(
        read_measurements(tmp_path / "table.csv"), table, check_exact=True
    )


def test_the_numbers_of_a_figure_in_plain_seaborn_and_matplotlib_are_read_off():
    def draw():
        figure, (left, right) = sgdcheck.panels("lines", "cells", sharey=False)
        sns.lineplot(x=[1, 2, 1, 2], y=[3, 4, 5, 6], hue=[*"aabb"], errorbar=None, ax=left)
        left.axhline(7, linestyle=":", label="level")
        right.imshow([[8, 9]])
        return figure

    numbers = page.page(draw, "paper").numbers
    assert numbers["series"].tolist() == [*"aabb", "level", "level", "", ""]
    assert numbers["y"].tolist()[:6] == [3, 4, 5, 6, 7, 7]
    assert numbers.query("panel == 1")["z"].tolist() == [8, 9]


def test_dollar_signs_stay_text_and_a_matplotlibrc_has_no_effect(tmp_path):
    def draw():
        figure, (axes,) = sgdcheck.panels("")
        names = {"series": r"$\nonsense$", "source": r"$\nonsense 2$", "latex": r"\nonsense"}
        sgdcheck.plot_runs(axes, {"t": [1, 2], "value": [2, 1], "bound": 3, **names}, "t")
        return figure

    page.page(draw, "paper").save(tmp_path / "plain.png")
    with mpl.rc_context({"font.size": 30, "lines.linewidth": 9, "savefig.dpi": 20}):
        page.page(draw, "paper").save(tmp_path / "styled.png")
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "styled.png").read_bytes()


@pytest.mark.parametrize("medium", ["paper", "slides"])
def test_the_readmes_figure_can_be_read_and_names_each_curve(medium, tmp_path, monkeypatch):
    sgdcheck.save_problem(sgdcheck.bundled_problem("wine"), problem := tmp_path / "wine.npz")
    stems = {entry["id"]: entry["stem"] for entry in ENTRIES}
    sources = "piecewise-against-tuned", "adagrad-against-tuned", "tuned-against-adaptive"
    given = SimpleNamespace(
        input=SimpleNamespace(
            numbers=[FIGURES / f"{stems[name]}.csv" for name in sources], problems=[problem] * 3
        ),
        params=SimpleNamespace(medium=medium, columns=[1, 1, 1]),
        output=[tmp_path / "figure.png"],
        log=[tmp_path / "log"],
    )
    monkeypatch.setattr(sys, "stderr", sys.stderr)
    with mpl.rc_context():
        script = FIGURES.parent / "workflow/scripts/plot_comparisons.py"
        grid = runpy.run_path(script, {"snakemake": given})["grid"]
    assert faults(*painted(grid.figure, medium)) == []
    for axes in grid.axes.flat:
        assert any(words in axes.get_title("left") for words in ("win", "close second"))
        assert 2 <= len(axes.lines) <= len(axes.texts) <= 3


def test_every_problem_is_defined():
    names = {
        name
        for entry in ENTRIES
        for name in (*entry["problems"], *entry["figure"]["problems"], *entry.get("ranges", ()))
    }
    assert [name for name in names if not problems_named([name])] == []
