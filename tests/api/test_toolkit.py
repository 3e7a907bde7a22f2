"""The public parts of an experiment, against enumeration and plain loops."""

import doctest
import inspect
import json
import re
from itertools import product

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from scipy.sparse import csr_array

import sgdcheck
from sgdcheck import InputError

X, Y = np.array([[1.0, 0.0], [0.0, 2.0], [1.0, 1.0]]), np.array([1.0, 1.0, 3.0])


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mpl.rc_context():
        yield


@pytest.mark.parametrize("name", [n for n in sgdcheck.__all__ if callable(getattr(sgdcheck, n))])
def test_each_public_name_describes_its_parameters_and_has_an_example_that_runs(name):
    names, text = (
        {"np": np, "pd": pd, "sns": sns, "sgdcheck": sgdcheck},
        inspect.getdoc(getattr(sgdcheck, name)),
    )
    example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried
    assert not failed
    if inspect.isfunction(function := getattr(sgdcheck, name)):
        described = set(re.findall(r"\w+", text.partition("Examples")[0]))
        assert set(inspect.signature(function).parameters) <= described


def test_exact_errors_are_the_mean_over_every_path():
    problem, schedule = sgdcheck.problem(X, Y), sgdcheck.Piecewise((0.3, 0.1), (2,))
    errors = np.zeros(5)
    for path in product(range(3), repeat=5):
        w = np.zeros(2)
        for t, i in enumerate(path):
            w = w - (0.3 if t < 2 else 0.1) * (X[i] @ w - Y[i]) * X[i]
            errors[t] += np.sum((w - np.linalg.lstsq(X, Y)[0]) ** 2) / 3**5
    exact = sgdcheck.ExactSGD(problem)
    assert exact.errors(schedule, [1, 2, 3, 4, 5]) == pytest.approx(errors)
    targets = [errors[3] * 1.001, 2 * problem.eps0, errors[0] * 1.001, 1e-9]
    assert exact.hitting_times(schedule, targets, limit=100).tolist() == [4, 0, 1, np.inf]
    with pytest.raises(InputError, match="no exact errors on breast cancer"):
        sgdcheck.ExactSGD(sgdcheck.bundled_problem("breast cancer"))


def test_a_run_stops_at_its_target():
    w, updates = np.zeros(2), 0
    while (g := X.T @ (X @ w - Y) / 3) @ g > 1e-4:
        w, updates = w - 0.2 * g, updates + 1
    method = sgdcheck.sgd(0.2, sgdcheck.FullBatch())
    records = sgdcheck.run(sgdcheck.problem(X, Y), method, [3, 999], record="iterate", stop_at=1e-4)
    assert records["steps"].ravel().tolist() == [3, updates]
    assert records["iterate"][1, 0] == pytest.approx(w)


def test_records_as_a_tidy_frame():
    record = ["excess", "iterate"]
    records = sgdcheck.run(
        sgdcheck.problem(X, Y), sgdcheck.sgd(0.1), [1, 7], record=record, replicates=3
    )
    frame = records.to_frame().set_index(["t", "replicate"])
    assert list(frame) == ["excess", "iterate_0", "iterate_1", "diverged"]
    assert frame.loc[7, 2].tolist() == [records["excess"][1, 2], *records["iterate"][1, 2], False]
    assert len(frame) == 6


@pytest.mark.parametrize(("step", "is_chaotic"), [(0.5, False), (3.3, True)])
def test_a_run_is_chaotic_if_rounding_decides_it(step, is_chaotic):
    wells = sgdcheck.bundled_problem("log wells")
    w = np.array([wells.start, wells.start * (1 + 1e-15)])
    for _ in range(500):
        w = w - step * 2 * w / (1 + w**2)
    assert (np.abs(w[0] - w[1]).max() > 0.1) == is_chaotic
    records = sgdcheck.run(wells, sgdcheck.sgd(step), [1, 500], record="chaotic")
    assert records["chaotic"].ravel().tolist() == [False, is_chaotic]


@pytest.mark.parametrize(
    "make",
    [
        lambda: sgdcheck.bundled_problem("Gaussian", seed=3),
        lambda: sgdcheck.bundled_problem("log wells", sigma=0.5),
        lambda: sgdcheck.bundled_problem("breast cancer", ridge=0.01),
        lambda: sgdcheck.bundled_problem("wine Cauchy"),
        lambda: sgdcheck.problem(csr_array(X), Y, start=[1, 2], ridge=0.1),
    ],
)
def test_a_problem_survives_its_file(make):
    sgdcheck.save_problem(problem := make(), "problem.npz")
    loaded = sgdcheck.load_problem("problem.npz")
    assert (loaded.name, loaded.summary) == (problem.name, pytest.approx(problem.summary))
    ends = [sgdcheck.run(p, sgdcheck.sgd(0.01), [9], record="iterate") for p in (problem, loaded)]
    assert ends[0]["iterate"] == pytest.approx(ends[1]["iterate"])


def test_tuning_leaves_a_grid_whose_best_point_is_on_its_edge():
    def cost(setting):
        return 1 + (setting[0] - 7.25) ** 2 + (setting[1] + 3) ** 2

    assert sgdcheck.tune(cost, [(0, 0), (1, 0)], (1, 1), halvings=2) == (7.25, -3)


def test_tuning_ends_on_a_plateau_and_where_nothing_works():
    assert sgdcheck.tune(lambda setting: 1 + 2 ** setting[0], [(0,)], (1,)) == (-9,)
    assert sgdcheck.tune(lambda setting: np.inf, [(0,)], (1,)) == (0,)


def test_a_grid_gives_the_gallery_its_numbers_with_their_failures(tmp_path):
    numbers = pd.DataFrame(
        {"problem": ["$a", "b", "b"], "series": "=mine", "x": [1, 1, 2], "y": [5, 4, np.inf]}
    )
    grid = sns.FacetGrid(
        numbers, col="problem", hue="series", hue_kws=sgdcheck.line_styles(numbers)
    )
    sgdcheck.lay_out(grid.map(sns.lineplot, "x", "y"))
    files = ["f.png", "f.csv", "f.json", "f-table.csv"]
    sgdcheck.save_figure(grid, files, title="T", caption="C", finding="F", table=numbers)
    saved = pd.read_csv("f.csv")[["panel", "series", "y"]].to_numpy().tolist()
    assert saved == [[0, "'=mine", 5], [1, "'=mine", 4], [1, "'=mine", np.inf]]
    assert [line.get_xdata().tolist() for line in grid.axes[0, 1].lines] == [[1], [2]]
    assert json.loads((tmp_path / "f.json").read_text())["conclusion"] == "F"


def test_failures_can_be_shaded_in_place_of_crosses():
    numbers = pd.DataFrame({"series": "GD", "x": [1, 2, 3, 4], "y": [np.inf, np.inf, 2, 1]})
    grid = sns.FacetGrid(numbers, hue="series", hue_kws=sgdcheck.line_styles(numbers))
    sgdcheck.lay_out(grid.map(sns.lineplot, "x", "y", estimator=None), shade_failures=True)
    ((shaded,),) = (shading.get_paths() for shading in grid.ax.collections)
    assert (set(shaded.vertices[:, 0]), len(grid.ax.lines)) == ({1, 2}, 1)
    assert [text.get_text() for text in grid.figure.legends[0].texts] == ["GD", "GD fails"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sgdcheck.bundled_problem("iris"), "They are diabetes"),
        (lambda: sgdcheck.bundled_problem("wine", sigma=1), "takes no options"),
        (lambda: sgdcheck.load_problem("nowhere.npz"), "cannot read a problem"),
        (lambda: sgdcheck.bound_value("gd-fixed-step", L=1), "also needs Delta"),
        (lambda: sgdcheck.constant_step(sgdcheck.bundled_problem("log wells"), 1), "not strongly"),
        (lambda: sgdcheck.line_styles(pd.DataFrame({"x": [1], "y": [1]})), "column 'series'"),
        (lambda: sgdcheck.save_figure(None, ["a.svg"], title="", caption=""), "not a.svg"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
