"""The advice on a user's data, against plain loops and scikit-learn."""

import re
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import SGDClassifier, SGDRegressor
from sklearn.metrics import log_loss

import sgdcheck
from sgdcheck.checks.experiment import Context
from sgdcheck.core.options import Dataset
from sgdcheck.report.answer import answer
from sgdcheck.report.scripts import scripts
from sgdcheck.solvers.ensemble import simulate
from sgdcheck.solvers.samplers import Listed, Uniform
from sgdcheck.userdata import candidates, scaling
from sgdcheck.userdata.advice import advise
from sgdcheck.userdata.preparation import prepared_file

RNG = np.random.default_rng(0)
X = RNG.standard_normal((60, 3))
Y = X @ [1, -2, 0.5] + RNG.standard_normal(60)
T = 400


def of(ranking, family):
    return [result for result in ranking.results if result.candidate.family == family]


def least(rows, targets):
    design = np.column_stack([rows, np.ones(len(rows))])
    return np.mean((design @ np.linalg.lstsq(design, targets)[0] - targets) ** 2) / 2


def advised(path, rows, targets, budget=T, **options):
    if path.suffix == ".svm":
        dump_svmlight_file(csr_array(rows), targets, str(path))
    else:
        pd.DataFrame(rows).add_prefix("x").assign(y=targets).to_csv(path, index=False)
    dataset = Dataset(name="test", path=path, **options)
    data = prepared_file(dataset, seed=0)
    context = Context(budget=budget, batch=dataset.batch, own_steps=dataset.step or ())
    return advise(data, context, lambda message: None), data, dataset


@pytest.mark.parametrize(
    ("name", "targets", "options"),
    [
        ("t.csv", Y, {"intercept": True, "standardize": True}),
        ("t.svm", Y > 0, {"loss": "logistic", "ridge": 0.01}),
        ("t.csv", Y, {"batch": 4, "ridge": 0.1}),
    ],
)
def test_each_candidates_code_follows_the_engine(tmp_path, name, targets, options):
    steps = ("min(0.1, 1/sqrt(L*(t + 1))) # \n raise", "0.02")
    advice, data, dataset = advised(tmp_path / name, X, targets, step=steps, **options)
    results, said_in_sklearn = advice.given.results, 0
    for result in results:
        ranking = copy(advice.given)
        ranking.best, ranking.results = result, [result, *of(ranking, candidates.BASELINE)]
        code = scripts(replace(advice, given=ranking, other=None), dataset, seed=0)
        exec(code["fit_numpy.py"], plain := {})
        run = result.candidate.run(data.problem, dataset.batch, np.array([T]), 1)
        sampler = Listed(Uniform(dataset.batch), plain["order"].reshape(1, T, -1))
        excess = simulate(replace(run, method=replace(run.method, sampler=sampler)), 0)
        loss = excess[run.record[0]].item() + data.problem.constants.F_star
        assert plain["loss"] == pytest.approx(loss, rel=1e-9)
        compile(code["fit_torch.py"], "fit_torch.py", "exec")
        if dataset.batch == 1 and "best that scikit-learn can run" not in code["fit_sklearn.py"]:
            exec(code["fit_sklearn.py"], peer := {})
            # Its average takes in the last iterate too.
            assert peer["loss"] == pytest.approx(
                loss, rel=1e-3 if result.candidate.is_averaged else 1e-9
            )
            said_in_sklearn += 1
    # All but AdaGrad-Norm and the formula, each with and without reshuffling.
    assert said_in_sklearn == (len(results) - 4 if dataset.batch == 1 else 0)


@pytest.mark.parametrize(
    ("peer", "targets", "options"),
    [
        (SGDRegressor(penalty=None), Y, {}),
        (SGDClassifier(loss="log_loss", penalty=None), np.sign(Y), {"loss": "logistic"}),
        (SGDClassifier(loss="log_loss", alpha=0.1), np.sign(Y), {"loss": "logistic", "ridge": 0.1}),
    ],
)
def test_the_baseline_is_scikit_learns(peer, targets, options):
    problem = sgdcheck.problem(X, targets, **options)
    method = sgdcheck.sgd(candidates.baseline(problem).schedule, sgdcheck.Cyclic())
    ours = sgdcheck.run(problem, method, [120], record="iterate")["iterate"].ravel()
    peer.set_params(fit_intercept=False, shuffle=False, max_iter=2, tol=None).fit(X, targets)
    assert ours == pytest.approx(peer.coef_.ravel())


def test_scaling_is_the_headline_and_mending_it_gives_what_was_said(tmp_path):
    rows = X * [1, 30, 0.1] + [200, 0, 5]
    advice, *_ = advised(tmp_path / "t.csv", rows, Y + 20, step="0.01")
    lines = answer(advice, [])
    assert lines[""].startswith("Add --standardize --intercept: the features' scaling")
    stable = 2 / (rows**2).sum(axis=1).max()
    said = lines["Yours"].partition("0.01 diverged; steps below 2/L_max = ")[2].split()[0]
    assert float(said) == pytest.approx(stable, rel=0.01)
    mended, *_ = advised(tmp_path / "t.csv", rows, Y + 20, standardize=True, intercept=True)
    assert mended.chosen is mended.given
    assert mended.given.best.loss == advice.chosen.best.loss < advice.given.best.loss


def test_scaling_is_not_advised_where_it_gains_nothing_or_fits_worse(tmp_path):
    assert advised(tmp_path / "t.csv", X, Y)[0].chosen.flags == ""
    # On columns of variance 1, this ridge would shrink the weights to nearly nothing.
    assert advised(tmp_path / "t.csv", X * [30, 900, 30], Y, ridge=30)[0].chosen.flags == ""


def test_the_answer_says_when_scaling_was_tried_in_vain(tmp_path):
    alike = 3 * np.column_stack([X[:, 0], X[:, 0] + 1e-5 * X[:, 1]])
    lines = answer(advised(tmp_path / "t.csv", alike, Y, intercept=True)[0], [])
    assert lines[""].startswith("Use")
    assert lines["Tried"].startswith("Adding --standardize gains too little")


def test_a_constant_target_is_named_and_gets_an_intercept(tmp_path):
    advice, data, _ = advised(tmp_path / "t.csv", X, np.full(len(X), 7.0))
    assert "intercept" in advice.chosen.added
    assert "the target is the same in every row" in data.notes[0]


def test_a_column_of_timestamps(tmp_path):
    """The theorems then prescribe more updates than a 64-bit integer holds."""
    rows = np.column_stack([1.7e9 + 3600 * np.arange(len(X)), X])
    sgdcheck.check_data(rows, Y, out=tmp_path, budget=3000)
    best = least(rows - rows.mean(axis=0), Y)
    assert pd.read_csv(tmp_path / "ranking.csv")["loss"][0] == pytest.approx(best, rel=0.01)


def test_centring_without_an_intercept_is_mended(tmp_path):
    advice, *_ = advised(tmp_path / "t.csv", X + 3, Y + 20, standardize=True)
    assert answer(advice, [])[""].startswith("Add --intercept:")


def test_ties_and_failures(tmp_path):
    steps = ("0.01", "1/100", "1e-6", "0.2")
    noise = 0.3 * Y + np.random.default_rng(1).standard_normal(60)
    table = advised(tmp_path / "t.csv", X, noise, step=steps)[0].given.table
    assert table["excess loss"].is_monotonic_increasing
    table = table.set_index("candidate")
    first, twin, slow, noisy = (table.loc[f"your own{k}"] for k in ("", " 2", " 3", " 4"))
    assert first["rank"] == twin["rank"] < slow["rank"]
    assert first["remark"] == "tied"
    assert noisy["remark"].startswith("ends above its start")
    settling = noisy["remark"].split()[-5]
    result, _ = of(advised(tmp_path / "t.csv", X, noise, step=settling)[0].given, "your own")
    assert result.excess < result.problem.Delta


def test_ties_come_from_paired_runs(tmp_path):
    """Two sets of runs overlap almost wholly, but the one loses every pair."""
    best = advised(tmp_path / "t.csv", X, Y)[0].given.best
    assert best.differs_from(replace(best, values=1.01 * best.values))
    assert not best.differs_from(replace(best, values=best.values[:, ::-1]))
    assert not best.differs_from(best)


@settings(max_examples=12, deadline=None)
@given(
    units=st.lists(st.integers(-8, 8), min_size=3, max_size=3),
    offsets=st.lists(st.sampled_from([0, 3, -2024, 1e6]), min_size=3, max_size=3),
    constant=st.sampled_from([0, 1, 2024]),
    name=st.sampled_from(["t.csv", "t.svm"]),
    intercept=st.booleans(),
)
def test_units_and_offsets_do_not_change_the_loss_that_is_reached(
    tmp_path_factory, units, offsets, constant, name, intercept
):
    rows = np.column_stack([(X + offsets) * 10.0 ** np.array(units), np.full(60, constant)])
    path = tmp_path_factory.mktemp("units") / name
    advice, *_ = advised(path, rows, Y + 20, budget=1200, intercept=intercept)
    assert advice.chosen.best.loss == pytest.approx(least(X, Y), rel=0.01)


@pytest.mark.parametrize("filled", [1, 0.1])
@pytest.mark.parametrize("most_small", [10, 10**6])
def test_the_same_numbers_get_the_same_advice(tmp_path, monkeypatch, filled, most_small):
    monkeypatch.setattr(scaling, "_MOST_SMALL", most_small)
    rows = (X * [1, 30, 0.1] + [200, 0, 5]).round(3) * (
        np.random.default_rng(0).random(X.shape) < filled
    )
    table, libsvm = (
        answer(advised(tmp_path / name, rows, Y.round(3) + 20)[0], [])
        for name in ("t.csv", "t.svm")
    )
    assert table == libsvm


def test_the_advice_says_when_it_cannot_centre(tmp_path, monkeypatch):
    monkeypatch.setattr(scaling, "MOST_ENTRIES", 100)
    lines = answer(advised(tmp_path / "t.svm", X + 200, Y)[0], [])
    assert "would not fit in memory" in lines["Scaling"]


@pytest.mark.parametrize("offset", [0, 1013, 1.7e9])
def test_the_target_ignores_an_offset(tmp_path, offset):
    advice, *_ = advised(tmp_path / "t.csv", X, Y + offset, budget=3000, intercept=True)
    assert advice.chosen.target == pytest.approx((Y.var() / 2 - least(X, Y)) / 1024, rel=1e-4)
    assert answer(advice, [])["Target"].startswith("Met")


def test_a_fit_worse_than_the_mean_never_meets_the_target(tmp_path):
    options = {"standardize": True, "intercept": True}
    advice, *_ = advised(tmp_path / "t.csv", X, Y + 1013, ridge=0.01, **options)
    assert answer(advice, [])[""].startswith("Add --center-target: the ridge shrinks the intercept")
    assert advice.chosen.misfit < Y.var() / 2 < advice.given.misfit
    rare = np.arange(60) % 12 == 0
    advice, *_ = advised(tmp_path / "t.csv", X, rare, loss="logistic", ridge=1, **options)
    assert re.match(
        "None.*no better than predicting the mean.*--ridge 0", answer(advice, [])["Target"]
    )
    assert advised(tmp_path / "t.csv", X, rare, loss="logistic", **options)[0].chosen.beats_the_mean


def test_a_larger_budget_is_named_only_where_it_is_the_cure(tmp_path):
    options = {"standardize": True, "intercept": True}
    said = answer(advised(tmp_path / "t.csv", X, Y, budget=20, **options)[0], [])["Target"]
    budget = int(re.fullmatch(r"Missed.* --budget (\d+) meets it.", said)[1])
    longer, *_ = advised(tmp_path / "t.csv", X, Y, budget=budget, **options)
    assert answer(longer, [])["Target"].startswith("Met")
    # The target is the tiny difference of two features, which no scaling brings out.
    alike = np.column_stack([X[:, 0], X[:, 0] + 1e-6 * Y])
    said = answer(advised(tmp_path / "t.csv", alike, Y, **options)[0], [])["Target"]
    assert re.match("Missed.* Even 400,000 updates ended", said)
    assert "--budget" not in said


@pytest.mark.parametrize("is_logistic", [False, True])
def test_what_is_said_of_scikit_learn_is_true_of_it(tmp_path, is_logistic):
    rows, targets = (X - X.mean(axis=0)) / X.std(axis=0), np.sign(Y) if is_logistic else Y
    loss = "logistic" if is_logistic else "squared"
    advice, *_ = advised(tmp_path / "t.csv", rows, targets, loss=loss, intercept=True)
    pattern = r"scikit-learn's (.*) ends at (\S+) to (\S+) in 5 runs, after about (\d+) epochs."
    call, *numbers = re.fullmatch(pattern, answer(advice, [])["Default"]).groups()
    assert call == ("SGDClassifier(loss='log_loss')" if is_logistic else "SGDRegressor()")
    fits = [eval(call).set_params(random_state=k).fit(rows, targets) for k in range(5)]
    losses = [
        log_loss(targets, fit.predict_proba(rows))
        if is_logistic
        else np.mean((fit.predict(rows) - targets) ** 2) / 2
        for fit in fits
    ]
    expected = [min(losses), max(losses), np.median([fit.n_iter_ for fit in fits])]
    assert list(map(float, numbers)) == pytest.approx(expected, rel=1e-5)


def test_scikit_learn_is_not_charged_for_its_intercept_in_silence(tmp_path):
    options = {"intercept": True, "standardize": True, "loss": "logistic", "ridge": 0.1}
    said = answer(advised(tmp_path / "t.csv", X, Y > 2, **options)[0], [])["Default"]
    rows = (X - X.mean(axis=0)) / X.std(axis=0)
    peers = [
        SGDClassifier("log_loss", alpha=0.1, random_state=k).fit(rows, Y > 2) for k in range(5)
    ]
    plain = np.median([log_loss(Y > 2, peer.predict_proba(rows)) for peer in peers])
    assert float(re.search(r"term it has (\S+)", said)[1]) == pytest.approx(plain, rel=1e-4)


def test_every_file_describes_the_headline(tmp_path):
    table = pd.DataFrame(X * [1, 300, 0.01] + [5, 800, 1], columns=[*"abc"]).assign(y=Y + 100)
    sgdcheck.check_data(table, out=tmp_path, budget=3000)
    headline, use = (tmp_path / "summary.txt").read_text().split("Then use ")
    ranking, schedule, weights = (
        pd.read_csv(tmp_path / f"{name}.csv") for name in ("ranking", "schedule", "weights")
    )
    best = ranking.iloc[0]
    assert headline.startswith("Add --standardize --intercept:")
    assert use.startswith(f"{best['candidate']}, with the step {best['step']},")
    assert {*schedule["method"], *schedule["options"]} == {
        best["candidate"],
        "standardize intercept",
    }
    *slopes, intercept = weights["winner"]
    residuals = table[[*"abc"]] @ slopes + intercept - table["y"]
    exec((tmp_path / "fit_numpy.py").read_text(), script := {})
    assert script["steps"][schedule["from_update"]] == pytest.approx(schedule["step"].to_numpy())
    for loss in (np.mean(residuals**2) / 2, script["loss"], best["loss"]):
        assert loss == pytest.approx(least(X, Y), rel=1e-3)
    assert pd.read_csv(tmp_path / "ranking-as-given.csv")["loss"][0] > 2 * best["loss"]
