"""Fixed-step gradient descent against AdaGrad-Norm across b0, and each at its best."""

from collections.abc import Iterable, Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import Array
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import FullBatch
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.problems.problem import Problem
from sgdcheck.settings.shared import suites
from sgdcheck.settings.shared.descent_times import (
    LIMIT,
    RECORDED,
    TARGET,
    hitting_time,
    journal_eta,
)

GD, ADAGRAD, JOURNAL = "GD, step η/b₀", "AdaGrad-Norm, η = 1", "AdaGrad-Norm, η = F(w₀)"
LEMMA = "GD, step 1/L"
BEST_GD, BEST_ADAGRAD = "GD, tuned step", "AdaGrad-Norm, tuned η and b₀"
# b0/(eta L), closer together where a fixed step begins to fail.
_RATIOS = 10.0 ** np.concatenate([np.arange(-7, -2), np.arange(-2, 1.1, 0.25)])
# First steps in units of 1/L. On least squares the best one is just below 2.
_TUNED_STEPS = np.union1d(2.0 ** np.arange(-1, 7, 0.125), 2 - 0.5 ** np.arange(3, 9))
_TUNED_ETAS = 10.0 ** np.arange(3, -1.1, -0.5)


def cases(context: Context) -> Iterator[Case]:
    yield Case("log wells", Role.SYNTHETIC, suites.wells())
    for problem in (suites.diabetes(), suites.breast_cancer(0.01)):
        yield Case(problem.name, Role.REAL, problem)


def plan(case: Case, context: Context) -> Plan:
    problem, L = case.problem, case.problem.constants.L_F

    def adagrad(eta: float, ratio: float) -> Method:
        return adagrad_norm(eta, ratio * eta * L, FullBatch())

    methods = {
        GD: [gradient_descent(1 / (ratio * L)) for ratio in _RATIOS],
        ADAGRAD: [adagrad(1.0, ratio) for ratio in _RATIOS],
        JOURNAL: [adagrad(journal_eta(problem), ratio) for ratio in _RATIOS],
    }
    runs = {
        (name, k): _run(problem, method, LIMIT)
        for name, sweep in methods.items()
        for k, method in enumerate(sweep)
    }

    def observe(results: Results) -> Iterator[Observation]:
        times = {
            name: np.array([hitting_time(results[name, k], problem) for k in range(len(sweep))])
            for name, sweep in methods.items()
        }
        rivals = {
            BEST_GD: (gradient_descent(step / L) for step in _TUNED_STEPS),
            BEST_ADAGRAD: (adagrad(eta, 1 / step) for eta in _TUNED_ETAS for step in _TUNED_STEPS),
        }
        swept = {BEST_GD: times[GD].min(), BEST_ADAGRAD: min(*times[ADAGRAD], *times[JOURNAL])}
        for name, candidates in rivals.items():
            times[name] = np.full(len(_RATIOS), _fastest(problem, candidates, swept[name]))
        symbols = {"b0": _RATIOS * L, "eta": 1.0, "L": L, "cliff": _cliff(problem, times[GD])}
        for name, values in times.items():
            yield Observation("hitting-time", values, symbols, name)
        yield Observation("hitting-time", times[GD][_RATIOS == 1], symbols | {"b0": L}, LEMMA)

    return Plan(observe, runs)


def _run(problem: Problem, method: Method, limit: int) -> Run:
    return Run(problem, method, [limit], RECORDED, stop_at=TARGET)


def _fastest(problem: Problem, candidates: Iterable[Method], best: float) -> float:
    """No candidate runs for longer than the best so far."""
    from sgdcheck.engine.ensemble import simulate  # numba is slow to import

    for method in candidates:
        records = simulate(_run(problem, method, int(min(best, LIMIT))), seed=0)
        best = min(best, hitting_time(records, problem))
    return best


def _cliff(problem: Problem, times: Array) -> float:
    """The b0/(eta L) at which a fixed step begins to fail, by bisection between the grid's."""
    last = np.flatnonzero(np.isinf(times))[-1]
    fails, works = _RATIOS[last : last + 2]
    while works > 1.005 * fails:
        middle = np.sqrt(fails * works)
        method = gradient_descent(1 / (middle * problem.constants.L_F))
        is_met = np.isfinite(_fastest(problem, [method], np.inf))
        fails, works = (fails, middle) if is_met else (middle, works)
    return float(fails)


SETTING = Setting(
    method=f"exact gradients, until the least squared gradient norm is {TARGET:g}",
    symbols={},
    quantities={"hitting-time": Quantity("T", "the updates until the target is met")},
    cases=cases,
    plan=plan,
    horizon="b0/(eta*L)",
)
