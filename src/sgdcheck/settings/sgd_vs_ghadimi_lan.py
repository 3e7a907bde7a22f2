"""Ghadimi and Lan's step against tuned and mistuned SGD and AdaGrad-Norm, on the least gradient."""

from collections.abc import Callable, Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Results, Role, Setting
from sgdcheck.core.arrays import Array, lower_median
from sgdcheck.core.seeds import derive
from sgdcheck.engine.run import Records, Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.prescriptions import ghadimi_lan_step
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.landscapes import with_noise
from sgdcheck.problems.losses import CAUCHY
from sgdcheck.problems.problem import Problem
from sgdcheck.settings.shared import gradients, suites

PRINTED, WITH_DELTA = "Ghadimi-Lan", "Ghadimi-Lan, knowing Δ"
ADAGRAD, BEST_SGD, BEST_ADAGRAD = "AdaGrad-Norm, η = 1", "SGD, tuned step", "AdaGrad-Norm, tuned η"
WRONG_SIGMA, WRONG_L = "Ghadimi-Lan, σ × factor", "Ghadimi-Lan, L × factor"
WRONG_ETA = "AdaGrad-Norm, η = factor"
MISTUNED_AT, REPLICATES = 1000, 24
_HORIZONS = (10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_FACTORS = 10.0 ** np.arange(-3, 3.1, 0.5)
_TUNING_REPLICATES = 8
# A tuned method falls back on these wherever they do better than the grid's choice.
_PRESCRIBED = {BEST_SGD: (PRINTED, WITH_DELTA), BEST_ADAGRAD: (ADAGRAD,)}
_RECORDED = ("least-gradient", "excess")
# A method has run away if its median run ends at this many times the starting loss.
RUNAWAY = 2


def cases(context: Context) -> Iterator[Case]:
    yield Case("log wells", Role.SYNTHETIC, with_noise(suites.wells(), 1.0))
    yield Case("diabetes", Role.REAL, suites.robust_diabetes())
    yield Case("wine", Role.REAL, suites.wine(CAUCHY))


def plan(case: Case, context: Context) -> Plan:
    problem, L, sigma = case.problem, case.problem.constants.L_F, case.problem.constants.sigma
    horizons = np.array(_HORIZONS[: context.pick(5, 7, 9)])
    across_T: dict[str, Callable[[int], Method]] = {
        PRINTED: lambda T: sgd(ghadimi_lan_step(L, sigma, T)),
        WITH_DELTA: lambda T: sgd(ghadimi_lan_step(L, sigma, T, problem.Delta)),
        ADAGRAD: lambda T: adagrad_norm(1.0, 1.0),
    }
    mistuned: dict[str, Callable[[float], Method]] = {
        WRONG_SIGMA: lambda factor: sgd(ghadimi_lan_step(L, factor * sigma, MISTUNED_AT)),
        WRONG_L: lambda factor: sgd(ghadimi_lan_step(factor * L, sigma, MISTUNED_AT)),
        WRONG_ETA: lambda factor: adagrad_norm(factor, 1.0),
    }
    # By method and horizon, so that steps which come out equal are run once.
    wanted = {
        **{name: [(build(T), T) for T in horizons.tolist()] for name, build in across_T.items()},
        **{name: [(build(f), MISTUNED_AT) for f in _FACTORS] for name, build in mistuned.items()},
    }
    runs = {key: _run(problem, *key) for keys in wanted.values() for key in keys}

    def observe(results: Results) -> Iterator[Observation]:
        least = {
            name: [_least(results[key], problem)[0] for key in keys]
            for name, keys in wanted.items()
        }
        exponents = np.arange(0, -np.log10(horizons[-1]) - 0.1, -0.25)
        grids = {
            BEST_SGD: [sgd(10.0**k / L) for k in exponents],
            BEST_ADAGRAD: [adagrad_norm(10.0 ** (k + 1.5), 1.0) for k in exponents],
        }
        for name, grid in grids.items():
            tuned = _tuned(problem, grid, horizons, derive(context.seed, case.name))
            rivals = zip(tuned, *(least[other] for other in _PRESCRIBED[name]), strict=True)
            least[name] = [min(each, key=lower_median) for each in rivals]
        slack = 1 / (L * ghadimi_lan_step(L, sigma, MISTUNED_AT))
        by_factor = {"factor": _FACTORS, "T": MISTUNED_AT, "slack": slack}
        by_horizon = by_factor | {"T": horizons, "printed": lower_median(np.array(least[PRINTED]))}
        for name, values in least.items():
            symbols = by_factor if name in mistuned else by_horizon
            quantity = "mistuned" if name in mistuned else "least-gradient"
            # A long step crosses a nonconvex function chaotically.
            is_long = name in (WRONG_SIGMA, WRONG_ETA, WITH_DELTA)
            yield Observation(quantity, np.array(values), symbols, name, unstable=is_long)

    return Plan(observe, runs)


def _run(problem: Problem, method: Method, T: int) -> Run:
    return Run(problem, method, [T], _RECORDED, REPLICATES)


def _least(records: Records, problem: Problem) -> Array:
    """These losses are flat far out, so a method that runs away would seem to win."""
    has_left = np.median(records["excess"], axis=1, keepdims=True) > RUNAWAY * problem.Delta
    return np.where(has_left, np.inf, records["least-gradient"])


def _tuned(problem: Problem, grid: list[Method], horizons: Array, seed: int) -> list[Array]:
    """For each horizon, the runs of the method whose median is best on other random numbers."""
    from sgdcheck.engine.ensemble import simulate  # numba is slow to import

    trials = (
        Run(problem, m, horizons, _RECORDED, _TUNING_REPLICATES, stream="tuning") for m in grid
    )
    medians = [np.median(_least(simulate(trial, seed), problem), axis=1) for trial in trials]
    return [
        _least(simulate(_run(problem, grid[best], T), seed), problem)[0]
        for best, T in zip(np.argmin(medians, axis=0), horizons.tolist(), strict=True)
    ]


_QUANTITY = gradients.QUANTITIES["least-gradient"]
SETTING = Setting(
    method="SGD and AdaGrad-Norm with b0 = 1, one draw an update",
    symbols={},
    quantities={"least-gradient": _QUANTITY, "mistuned": _QUANTITY},
    cases=cases,
    plan=plan,
    horizon="T",
)
