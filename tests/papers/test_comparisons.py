"""The three comparisons, against plain loops."""

import numpy as np
import pytest

from sgdcheck.core.seeds import derive
from sgdcheck.engine.draws import Draws
from sgdcheck.experiments.experiment import Context
from sgdcheck.experiments.solve import measure
from sgdcheck.methods.prescriptions import ghadimi_lan_step
from sgdcheck.papers.ward2022 import constant_vs_piecewise, gd_vs_adagrad, sgd_vs_ghadimi_lan

QUICK = Context(scale="quick")


def compared(module, name):
    case = next(case for case in module.COMPARISON.experiment.cases(QUICK) if case.name == name)
    observations = measure(module.COMPARISON.experiment, case, QUICK).observations
    return case, {seen.series: seen.values for seen in observations}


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
