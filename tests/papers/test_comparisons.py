"""The three comparisons, against plain loops."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sgdcheck.papers.ward2022._tuning import best_setting

from sgdcheck.claims.judge import judge
from sgdcheck.core.seeds import derive
from sgdcheck.engine.draws import Draws
from sgdcheck.experiments import distances, suites
from sgdcheck.experiments.experiment import Context
from sgdcheck.experiments.solve import measure
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.prescriptions import ghadimi_lan_step
from sgdcheck.methods.samplers import FullBatch, Uniform
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.papers.ward2022 import (
    after_theorem_2,
    budgets,
    constant_vs_piecewise,
    gd_vs_adagrad,
    sgd_vs_ghadimi_lan,
)
from sgdcheck.problems.regression import regression

QUICK = Context(scale="quick")


@cache
def measured(module, name):
    experiment = module.COMPARISON.experiment
    case = next(case for case in experiment.cases(QUICK) if case.name == name)
    return case, measure(experiment, case, QUICK)


def compared(module, name):
    case, result = measured(module, name)
    return case, {seen.series: seen.values for seen in result.observations}


def conclusion(module, name):
    return module.conclusion([measured(module, name)[1]])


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


def test_tuning_leaves_a_grid_whose_best_point_is_on_its_edge():
    def cost(setting):
        return 1 + (setting[0] - 7.25) ** 2 + (setting[1] + 3) ** 2

    assert best_setting(cost, [(0, 0), (1, 0)], (1, 1), halvings=2) == (7.25, -3)


def test_tuning_ends_on_a_plateau_and_where_nothing_works():
    assert best_setting(lambda setting: 1 + 2 ** setting[0], [(0,)], (1,)) == (-9,)
    assert best_setting(lambda setting: np.inf, [(0,)], (1,)) == (0,)


def test_the_fastest_constant_step_may_lie_beyond_the_first_grid():
    """The error lies in the flat direction alone, where the best step is four times 2/L_F."""
    rows = np.array([[1.0, 0.0], [0.0, 0.25]])
    problem = regression("flat start", rows, [0.0, 0.0], start=[0.0, 1.0])
    moments = distances.moments_of_sgd(problem, Uniform())
    (step,) = distances.fastest_constant(moments, problem, 1e-6, 1000).steps

    def updates(eta):
        return np.ceil(np.log(1e-6) / np.log((1 + (1 - eta / 16) ** 2) / 2))

    assert updates(step) == updates(np.linspace(0.1, 31.9, 1000)).min()


def test_where_the_piecewise_schedule_overtakes_on_diabetes():
    _, times = compared(constant_vs_piecewise, "diabetes")
    staged, best = times["piecewise, Proposition 1.1"], times["constant, tuned"]
    assert staged[9:13].tolist() == [3_158_556, 4_322_667, 5_564_054, 8_727_142]
    on_a_coarser_grid = np.array([1_857_510, 3_945_370, 8_760_159, 18_163_757])
    assert np.all((0.95 * on_a_coarser_grid < best[9:13]) & (best[9:13] <= on_a_coarser_grid))
    assert (staged < best).tolist() == [False] * 11 + [True] * 5
    own = times["constant, Corollary 1.1"][9]
    assert own / staged[9] == pytest.approx(173, abs=0.5)
    assert times["Corollary 1.1's budget"][9] / own == pytest.approx(2.2, abs=0.05)
    text = conclusion(constant_vs_piecewise, "diabetes")
    assert "schedule is 3.5 times as fast" in text
    assert "its own budget is 108 times what it needs" in text
    assert np.all(times["piecewise, tuned"] < np.minimum(staged, best))


def test_hitting_times_with_exact_gradients():
    case, times = compared(gd_vs_adagrad, "diabetes")
    A, y = case.problem.objective.rows, case.problem.objective.targets
    mu, *_, L = np.linalg.eigvalsh(A.T @ A / len(y))

    def updates(b, adapts):
        w, t = np.zeros(10), 0
        while (g := A.T @ (A @ w - y) / len(y)) @ g > 1e-6:
            b = np.sqrt(b**2 + adapts * (g @ g))
            w, t = w - g / b, t + 1
        return t

    assert times["GD, step 1/L"] == updates(L, adapts=False)
    assert times["AdaGrad-Norm, η = 1"][0] == updates(1e-7 * L, adapts=True)
    assert times["GD, tuned step"][0] <= updates((L + mu) / 2, adapts=False)
    assert np.isinf(times["GD, step η/b₀"][0])


@pytest.mark.parametrize(("eta", "b0", "updates"), [(180, 1, 128), (100, 4e-5, 228)])
def test_a_long_first_step_saves_updates_on_diabetes(eta, b0, updates):
    case, times = compared(gd_vs_adagrad, "diabetes")
    method = adagrad_norm(eta, b0, FullBatch())
    assert settling_times(case.problem, eta, b0, True, 1000) == updates
    assert gd_vs_adagrad.updates_needed(case.problem, method, 1000) == updates
    assert times[gd_vs_adagrad.BEST_ADAGRAD][0] <= updates


@pytest.mark.parametrize("name", ["diabetes", "breast cancer"])
def test_the_tuned_times_are_those_of_a_plain_loop_and_survive_rounding(name):
    case, result = measured(gd_vs_adagrad, name)
    problem, seen = case.problem, {each.series: each for each in result.observations}
    fixed, adaptive = seen[gd_vs_adagrad.BEST_GD], seen[gd_vs_adagrad.BEST_ADAGRAD]
    eta, b0 = adaptive.symbols["best_eta"], adaptive.symbols["best_b0"]
    assert settling_times(problem, eta, b0, True, 1000) == adaptive.values[0]
    assert settling_times(problem, fixed.symbols["best_step"], 1, False, 1000) == fixed.values[0]
    steps = np.geomspace(1, 64, 300) / problem.constants.L_F
    assert settling_times(problem, steps, 1, False, 500).min() >= fixed.values[0] - 1
    ends = [adaptive.symbols["low_eta"], adaptive.symbols["high_eta"]]
    assert np.all(settling_times(problem, ends, b0, True, 1000) >= fixed.values[0])
    nudged = replace(problem, start=problem.start + 1e-15)
    method = adagrad_norm(eta, b0, FullBatch())
    assert gd_vs_adagrad.updates_needed(nudged, method, 1000) == adaptive.values[0]


def test_passing_the_target_is_no_success():
    problem = suites.breast_cancer(0.01)
    step = 55 / problem.constants.L_F
    norms = squared_gradients(problem, step, 1, False, 300)
    assert norms[:30].min() <= 1e-6 < norms[-1]
    assert gd_vs_adagrad.updates_needed(problem, gradient_descent(step), 1000) == np.inf


def test_no_lead_is_claimed_where_the_fixed_step_never_finishes():
    exhibit = gd_vs_adagrad.comparison(gd_vs_adagrad.FirstSteps(problems=["diabetes"], b0=[2], T=5))
    (case,) = exhibit.experiment.cases(QUICK)
    assert "lead" not in exhibit.conclusion([measure(exhibit.experiment, case, QUICK)])
    assert "lead on diabetes" in conclusion(gd_vs_adagrad, "diabetes")


def test_the_cliff_is_where_the_minimiser_turns_unstable():
    experiment = gd_vs_adagrad.comparison(gd_vs_adagrad.FirstSteps(b0=[0.018, 0.1])).experiment
    case = next(case for case in experiment.cases(QUICK) if case.name == "breast cancer")
    A, problem = case.problem.objective.rows, case.problem
    p = 1 / (1 + np.exp(A @ problem.w_star))
    curvature = np.linalg.eigvalsh((A.T * p * (1 - p)) @ A / len(A))[-1] + 0.01
    cliff = measure(experiment, case, QUICK).observations[0].symbols["cliff"]
    assert cliff == pytest.approx(curvature / (2 * problem.constants.L_F), rel=0.02)


def test_the_least_gradient_is_over_every_update_of_a_sampled_run():
    case, least = compared(sgd_vs_ghadimi_lan, "wine")
    A, y, k = case.problem.objective.rows, case.problem.objective.targets, case.problem.constants
    run = next(
        r
        for r in sgd_vs_ghadimi_lan.COMPARISON.experiment.plan(case, QUICK).runs.values()
        if r.times == [100]
    )
    indices, _ = Draws(run, derive(0, "wine"), range(1)).chunk(np.arange(100))
    w, norms = np.zeros(12), []
    for i in indices.ravel():
        slopes = (A @ w - y) / (1 + (A @ w - y) ** 2)
        norms.append(np.sum((A.T @ slopes / len(y)) ** 2))
        w = w - min(1 / k.L_F, 1 / (k.sigma * 10)) * slopes[i] * A[i]
    assert least["Ghadimi-Lan"][2, 0] == pytest.approx(min(norms))
    assert np.isinf(least["AdaGrad-Norm, η = factor"][-1]).all()  # thrown to where F is flat


def test_the_step_that_knows_delta_minimises_the_bound():
    L, sigma, T, Delta = 2, 3, 1000, 5
    steps = np.geomspace(1e-4, 1 / L, 100_000)
    best = steps[np.argmin(2 * Delta / (steps * T) + steps * L * sigma**2)]
    assert ghadimi_lan_step(L, sigma, T, Delta) == pytest.approx(best, rel=1e-3)


def test_both_methods_pay_for_a_wrong_constant():
    _, least = compared(sgd_vs_ghadimi_lan, "wine")
    at_1, at_10 = np.sort(least["AdaGrad-Norm, η = factor"][[6, 8]])[:, 11]
    assert f"ten times η by {at_10 / at_1:.2g}" in conclusion(sgd_vs_ghadimi_lan, "wine")


def verdicts(claim, names):
    cases = [case for case in claim.experiment.cases(QUICK) if case.name in names]
    judgement = judge(claim, [measure(claim.experiment, case, QUICK) for case in cases])
    return judgement.verdict, [case.verdict for case in judgement.cases]


def test_the_limiting_step_is_judged_only_where_it_could_be_stable():
    names = ("diabetes", "breast cancer", "log wells")
    _, each = verdicts(after_theorem_2.ADAGRAD_LIMITING_STEP, names)
    assert each == ["not-applicable", "holds", "not-applicable"]
    for problem, converges in ((suites.diabetes(), False), (suites.breast_cancer(0.01), True)):
        norms = squared_gradients(problem, 2 / problem.constants.L_F, 1, False, 2000)
        assert (norms[-1] <= 1e-6) == converges


def test_the_schedule_needs_to_win_once_and_only_where_noise_dominates():
    names = ("unit constants, K = 1", "L/μ = 100, K = 6", "L/μ = 100, K = 8")
    assert verdicts(budgets.PIECEWISE_IS_FASTER, names) == (
        "holds",
        ["refuted", "not-applicable", "holds"],
    )
