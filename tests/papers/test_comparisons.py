"""The three comparisons, against plain loops. `verify` holds the scripts to these files."""

import re
import runpy
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import sgdcheck
from sgdcheck.checks import distances
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.judge import judge
from sgdcheck.checks.solve import measure
from sgdcheck.core.seeds import derive
from sgdcheck.papers.ward2022 import after_theorem_2, budgets
from sgdcheck.problems.regression import regression
from sgdcheck.solvers.draws import Draws
from sgdcheck.solvers.prescriptions import ghadimi_lan_step
from sgdcheck.solvers.run import Run
from sgdcheck.solvers.samplers import Uniform

QUICK = Context(scale="quick")
RESULTS = sgdcheck.Results(FIGURES := Path(__file__).parents[2] / "figures")
PROBLEMS = {
    "diabetes": (1, sgdcheck.bundled_problem("diabetes")),
    "breast cancer": (2, sgdcheck.bundled_problem("breast cancer", ridge=0.01)),
}


@cache
def drawn(figure, panel):
    """A column for each series, and a row for each x."""
    numbers = pd.read_csv(FIGURES / f"{RESULTS[figure]['stem']}.csv")
    return numbers[numbers["panel"] == panel].pivot_table("y", "x", "series")


def squared_gradients(problem, eta, b0, adapts, updates):
    """Of GD or AdaGrad-Norm, a column for each eta, on diabetes or on breast cancer."""
    A, y = problem.objective.rows, problem.objective.targets
    eta = np.atleast_1d(eta)[:, None]
    w, b2, norms = np.zeros((len(eta), A.shape[1])), b0**2, []
    with np.errstate(all="ignore"):
        for _ in range(updates):
            slopes = w @ A.T - y if problem.name == "diabetes" else -y / (1 + np.exp(w @ A.T * y))
            g = slopes @ A / len(y) + problem.objective.ridge * w
            norms.append(np.sum(g**2, axis=1))
            b2 = b2 + adapts * norms[-1][:, None]
            w = w - eta / np.sqrt(b2) * g
    return np.array(norms)


def settling_times(*run):
    """The update after the last one that misses the target."""
    misses = ~(squared_gradients(*run) <= 1e-6)
    return len(misses) - misses[::-1].argmax(axis=0)


def test_the_fastest_constant_step_may_lie_beyond_the_first_grid():
    """The error lies in the flat direction alone, where the best step is four times 2/L_F."""
    rows = np.array([[1.0, 0.0], [0.0, 0.25]])
    problem = regression("flat start", rows, [0.0, 0.0], start=[0.0, 1.0])
    moments = distances.moments_of_sgd(problem, Uniform())
    (step,) = distances.fastest_constant(moments, problem, 1e-6, 1000).steps

    def updates(eta):
        return np.ceil(np.log(1e-6) / np.log((1 + (1 - eta / 16) ** 2) / 2))

    assert updates(step) == updates(np.linspace(0.1, 31.9, 1000)).min()


def test_the_errors_are_those_of_a_plain_recursion_and_lie_under_their_bounds():
    problem = sgdcheck.bundled_problem("Gaussian")
    errors, steps = drawn("constant-against-piecewise", 0), drawn("constant-against-piecewise", 3)
    A, name = problem.objective.rows, "piecewise, Proposition 1.1"
    residuals, schedule = A @ problem.w_star - problem.objective.targets, steps[name].dropna()
    mean, second, plain = -problem.w_star, np.outer(problem.w_star, problem.w_star), {}
    for t in range(400):
        eta = schedule.asof(max(t, 1))
        maps = np.eye(10) - eta * A[:, :, None] * A[:, None, :]
        kicks = -eta * residuals[:, None] * A
        cross = (maps @ mean).T @ kicks / len(A)
        second = (maps @ second @ maps).mean(axis=0) + cross + cross.T + kicks.T @ kicks / len(A)
        mean = (maps @ mean + kicks).mean(axis=0)
        plain[t + 1] = np.trace(second) / problem.eps0
    early = errors[name].dropna().loc[:400]
    assert schedule.loc[:400].nunique() > 1
    assert early.tolist() == pytest.approx([plain[t] for t in early.index], rel=1e-4)
    for run, bound in ((name, "Proposition 1.1"), ("constant, Corollary 1.1", "Theorem 1")):
        both = errors[[run, f"{bound}'s bound"]].dropna()
        assert len(both) >= 16
        assert (both[run] <= both[f"{bound}'s bound"]).all()


@pytest.mark.parametrize("panel", range(3))
def test_the_piecewise_run_meets_the_target_before_the_best_constant_one(panel):
    errors = drawn("constant-against-piecewise", panel)
    times = drawn("piecewise-against-tuned", panel).loc[16]
    for name in ("piecewise, Proposition 1.1", "constant, tuned"):
        run = errors[name].dropna()
        assert (run <= 2**-16).tolist() == (run.index >= times[name]).tolist()
    assert times["piecewise, Proposition 1.1"] < times["constant, tuned"]


@pytest.mark.parametrize(
    "figure", ["constant-against-piecewise", "gd-against-adagrad", "tuned-against-adaptive"]
)
def test_an_opening_finding_names_a_winner_in_plain_words(figure):
    finding = RESULTS[figure]["conclusion"]
    sentences = finding.split(". ")
    assert len(sentences) <= 3
    assert re.search(" win| beats", sentences[0])
    assert len(re.findall(r"\d[\d,.]*(?: to \d[\d,.]*)?", finding)) <= 2
    assert finding.isascii()
    assert not re.search(r"\b(K|L|T|b0|eta|wells)\b", finding)


def test_the_readmes_figure_draws_the_numbers_of_the_diabetes_panels():
    halvings, cliff, noisy = (drawn("comparisons", panel) for panel in range(3))
    for name, errors in halvings.items():
        times = drawn("piecewise-against-tuned", 1)[name]
        assert errors.dropna().index.tolist() == times.tolist()
        assert errors.dropna().tolist() == pytest.approx(2.0**-times.index, rel=1e-5)
    assert cliff.loc[100].equals(drawn("adagrad-against-tuned", 1).loc[0.01, cliff.columns])
    assert noisy.loc[100].equals(drawn("tuned-against-adaptive", 1).loc[100, noisy.columns])


def test_where_the_piecewise_schedule_overtakes_on_diabetes():
    times = drawn("piecewise-against-tuned", 1)
    staged, best = times["piecewise, Proposition 1.1"], times["constant, tuned"]
    assert staged.loc[10:13].tolist() == pytest.approx([3158556, 4322667, 5564054, 8727142], 1e-5)
    on_a_coarser_grid = np.array([1_857_510, 3_945_370, 8_760_159, 18_163_757])
    assert (best.loc[10:13] / on_a_coarser_grid).between(0.95, 1).all()
    assert (staged < best).tolist() == [False] * 11 + [True] * 5
    assert np.all(times["piecewise, tuned"] < np.minimum(staged, best))
    slowest = (staged / best).max()
    assert f"can be {slowest:.0f} times as slow" in RESULTS["piecewise-against-tuned"]["conclusion"]


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("ratio", [1e-7, 0.56, 10])
def test_the_gradients_and_hitting_times_are_those_of_a_plain_loop(name, ratio):
    panel, problem = PROBLEMS[name]
    gradients = drawn("gd-against-adagrad", panel).loc[ratio]
    times = drawn("adagrad-against-tuned", panel).loc[ratio]
    for method, label in (("GD", "GD, step η/b₀"), ("AdaGrad-Norm", "AdaGrad-Norm, η = 1")):
        run = problem, 1, ratio * problem.constants.L_F, method != "GD", 9000
        if method == "GD" and ratio == 1e-7:
            assert not squared_gradients(*run)[-1] < 1
            assert times[label] == gradients[label] == np.inf
            continue
        assert gradients[label] == pytest.approx(squared_gradients(*run)[100], 1e-5)
        assert times[label] == settling_times(*run)


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_tuned_times_are_those_of_a_plain_loop(name):
    panel, problem = PROBLEMS[name]
    times = drawn("adagrad-against-tuned", panel).min()
    fixed, adaptive = times["GD, tuned step"], times["AdaGrad-Norm, tuned η and b₀"]
    best = RESULTS.table("adagrad-against-tuned").set_index("problem").loc[name]
    b0, ends = best["and b₀"], best[["its lead ends below η", "and above η"]].to_numpy()
    assert abs(settling_times(problem, best["AdaGrad's best η"], b0, True, 1000) - adaptive) <= 1
    assert abs(settling_times(problem, best["GD's best step"], 1, False, 1000) - fixed) <= 1
    steps = np.geomspace(1, 64, 300) / problem.constants.L_F
    assert settling_times(problem, steps, 1, False, 500).min() >= fixed - 1
    assert np.all(settling_times(problem, ends, b0, True, 1000) >= fixed)
    # The tuned step is drawn once, at the b0/(eta L) that gives it.
    (ratio,) = drawn("adagrad-against-tuned", panel)["GD, tuned step"].dropna().index
    assert ratio * best["GD's best step"] * problem.constants.L_F == pytest.approx(1, rel=1e-4)


@pytest.mark.parametrize(("eta", "b0", "updates"), [(180, 1, 128), (100, 4e-5, 228)])
def test_the_tuning_finds_a_long_first_step_on_diabetes(eta, b0, updates):
    assert settling_times(sgdcheck.bundled_problem("diabetes"), eta, b0, True, 1000) == updates
    assert drawn("adagrad-against-tuned", 1)["AdaGrad-Norm, tuned η and b₀"].min() <= updates


def test_passing_the_target_is_no_success(tmp_path, monkeypatch):
    problem = PROBLEMS["breast cancer"][1]
    norms = squared_gradients(problem, 55 / problem.constants.L_F, 1, False, 300)
    assert norms[:30].min() <= 1e-6 < norms[-1]
    sgdcheck.save_problem(problem, tmp_path / "problem.npz")
    given = SimpleNamespace(
        input=SimpleNamespace(problems=[tmp_path / "problem.npz"]),
        params=SimpleNamespace(b0=[1 / 55], most_updates=100),
        output=SimpleNamespace(times=tmp_path / "times.csv", best=tmp_path / "best.csv"),
        log=[tmp_path / "log"],
    )
    monkeypatch.setattr(sys, "stderr", sys.stderr)
    runpy.run_path(
        FIGURES.parent / "workflow/scripts/gd_vs_adagrad/rivals.py", {"snakemake": given}
    )
    updates = pd.read_csv(given.output.times, index_col="method")["updates"]
    assert updates["GD, tuned step"] < updates["GD, step η/b₀"] == np.inf


def test_the_cliff_is_where_the_minimiser_turns_unstable():
    problem = PROBLEMS["breast cancer"][1]
    A = problem.objective.rows
    p = 1 / (1 + np.exp(A @ problem.w_star))
    curvature = np.linalg.eigvalsh((A.T * p * (1 - p)) @ A / len(A))[-1] + 0.01
    cliff = RESULTS.table("adagrad-against-tuned")["GD fails below b₀/(ηL)"].iloc[2]
    assert cliff == pytest.approx(curvature / (2 * problem.constants.L_F), rel=0.02)


def test_the_least_gradient_is_over_every_update_of_a_sampled_run():
    problem = sgdcheck.bundled_problem("wine Cauchy")
    A, y, known = problem.objective.rows, problem.objective.targets, problem.constants
    step, least = min(1 / known.L_F, 1 / (known.sigma * 10)), []
    for replicate in range(24):
        run = Run(problem, sgdcheck.sgd(step), [100], replicates=24)
        indices, _ = Draws(run, derive(0, "wine"), range(replicate, replicate + 1)).chunk(
            np.arange(100)
        )
        w, norms = np.zeros(12), []
        for i in indices.ravel():
            slopes = (A @ w - y) / (1 + (A @ w - y) ** 2)
            norms.append(np.sum((A.T @ slopes / len(y)) ** 2))
            w = w - step * slopes[i] * A[i]
        least.append(min(norms))
    medians = drawn("tuned-against-adaptive", 2)
    assert medians.loc[100, "Ghadimi-Lan"] == pytest.approx(sorted(least)[11], rel=1e-5)
    assert (medians["Ghadimi-Lan"] < medians["Ghadimi-Lan's bound"]).all()
    assert drawn("wrong-constants", 2).loc[1000, "AdaGrad-Norm, η = factor"] == np.inf


def test_the_step_that_knows_delta_minimises_the_bound():
    L, sigma, T, Delta = 2, 3, 1000, 5
    steps = np.geomspace(1e-4, 1 / L, 100_000)
    best = steps[np.argmin(2 * Delta / (steps * T) + steps * L * sigma**2)]
    assert ghadimi_lan_step(L, sigma, T, Delta) == pytest.approx(best, rel=1e-3)


def verdicts(claim, names):
    cases = [case for case in claim.experiment.cases(QUICK) if case.name in names]
    judgement = judge(claim, [measure(claim.experiment, case, QUICK) for case in cases])
    return judgement.verdict, [case.verdict for case in judgement.cases]


def test_the_limiting_step_is_judged_only_where_it_could_be_stable():
    names = ("diabetes", "breast cancer", "log wells")
    _, each = verdicts(after_theorem_2.ADAGRAD_LIMITING_STEP, names)
    assert each == ["not-applicable", "holds", "not-applicable"]
    for problem, converges in (
        (sgdcheck.bundled_problem("diabetes"), False),
        (sgdcheck.bundled_problem("breast cancer", ridge=0.01), True),
    ):
        norms = squared_gradients(problem, 2 / problem.constants.L_F, 1, False, 2000)
        assert (norms[-1] <= 1e-6) == converges


def test_the_schedule_needs_to_win_once_and_only_where_noise_dominates():
    names = ("unit constants, K = 1", "L/μ = 100, K = 6", "L/μ = 100, K = 8")
    assert verdicts(budgets.PIECEWISE_IS_FASTER, names) == (
        "holds",
        ["refuted", "not-applicable", "holds"],
    )


@pytest.mark.parametrize(
    ("claim", "series", "column"),
    [
        ("ghadimi-lan", "Ghadimi-Lan", "Ghadimi-Lan"),
        ("adagrad-stochastic", "AdaGrad-Norm", "AdaGrad-Norm, η = 1"),
    ],
)
def test_a_theorems_figure_shows_the_same_minimum_as_the_comparison(claim, series, column):
    """A minimum over only the recorded updates would be several times as large."""
    folder = Path(__file__).parents[2] / "figures" / "stochastic_adagrad"
    drawn = pd.read_csv(folder / f"{claim}.csv").query("panel == 0 and mark == 'line'")
    drawn = drawn[drawn["series"] == series].dropna(subset="y")
    least = np.exp(np.interp(np.log(1000), np.log(drawn["x"]), np.log(drawn["y"])))
    if claim == "adagrad-stochastic":  # its figure is relative to the start
        problem = sgdcheck.bundled_problem("diabetes Cauchy")
        least *= np.sum(problem.gradients(problem.start) ** 2)
    compared = pd.read_csv(folder / "tuned-against-adaptive-table.csv").set_index(["problem", "T"])
    assert 1 / 1.6 < least / compared.loc[("diabetes Cauchy", 1000), column] < 1.6
