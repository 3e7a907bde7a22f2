"""Fixed-step gradient descent against AdaGrad-Norm across b0, and each at its best."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from sgdcheck.claims.claim import Exhibit
from sgdcheck.claims.conclusions import in_words, listed, medians, series
from sgdcheck.claims.figure import Curves, Figure, Table
from sgdcheck.core.arrays import Array
from sgdcheck.core.numbers import number
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.experiments import suites
from sgdcheck.experiments.experiment import Case, Context, Experiment, Plan, Quantity, Results, Role
from sgdcheck.experiments.grid import Grid, Rising, Several
from sgdcheck.experiments.solve import Measured
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import FullBatch
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.papers.ward2022._descent_times import (
    LIMIT,
    RECORDED,
    TARGET,
    hitting_time,
    journal_eta,
)
from sgdcheck.problems.problem import Problem

CHAPTER = "batch_adagrad"
GD, ADAGRAD, JOURNAL = "GD, step η/b₀", "AdaGrad-Norm, η = 1", "AdaGrad-Norm, η = F(w₀)"
LEMMA = "GD, step 1/L"
BEST_GD, BEST_ADAGRAD = "GD, tuned step", "AdaGrad-Norm, tuned η and b₀"
# First steps in units of 1/L. On least squares the best one is just below 2.
_TUNED_STEPS = np.union1d(2.0 ** np.arange(-1, 7, 0.125), 2 - 0.5 ** np.arange(3, 9))
_LATER = 250 * np.arange(1, 9)
_TUNED_ETAS = 10.0 ** np.arange(3, -1.1, -0.5)


class FirstSteps(Grid):
    problems: Several[Literal["log_wells", "diabetes", "breast_cancer"]] = (
        "log_wells",
        "diabetes",
        "breast_cancer",
    )
    # In units of eta L, and closer together where a fixed step begins to fail. 1 is always run.
    b0: Rising[Annotated[float, Field(ge=1e-12, le=1e6)]] = (
        *(1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.018, 0.032, 0.056),
        *(0.1, 0.18, 0.32, 0.56, 1.0, 1.8, 3.2, 5.6, 10.0),
    )
    T: int = Field(default=LIMIT, ge=1, le=10**7)  # the most updates of a run


def cases(problems: Sequence[str], context: Context) -> Iterator[Case]:
    for name in problems:
        if name == "log_wells":
            yield Case("log wells", Role.SYNTHETIC, suites.wells())
        else:
            real = suites.diabetes() if name == "diabetes" else suites.breast_cancer(0.01)
            yield Case(real.name, Role.REAL, real)


def plan(b0: Sequence[float], limit: int, case: Case, context: Context) -> Plan:
    problem, L, ratios = case.problem, case.problem.constants.L_F, np.union1d(b0, 1.0)

    def adagrad(eta: float, ratio: float) -> Method:
        return adagrad_norm(eta, ratio * eta * L, FullBatch())

    methods = {
        GD: [gradient_descent(1 / (ratio * L)) for ratio in ratios],
        ADAGRAD: [adagrad(1.0, ratio) for ratio in ratios],
        JOURNAL: [adagrad(journal_eta(problem), ratio) for ratio in ratios],
    }
    runs = {
        (name, k): _run(problem, method, limit)
        for name, sweep in methods.items()
        for k, method in enumerate(sweep)
    }

    def observe(results: Results) -> Iterator[Observation]:
        times = {
            name: np.array([hitting_time(results[name, k], problem) for k in range(len(sweep))])
            for name, sweep in methods.items()
        }
        times[GD][[not _stays(problem, *pair) for pair in zip(ratios, times[GD], strict=True)]] = (
            np.inf
        )
        rivals = {
            BEST_GD: (gradient_descent(step / L) for step in _TUNED_STEPS),
            BEST_ADAGRAD: (adagrad(eta, 1 / step) for eta in _TUNED_ETAS for step in _TUNED_STEPS),
        }
        swept = {BEST_GD: times[GD].min(), BEST_ADAGRAD: min(*times[ADAGRAD], *times[JOURNAL])}
        for name, candidates in rivals.items():
            times[name] = np.full(len(ratios), _fastest(problem, candidates, swept[name], limit))
        symbols = {
            "b0": ratios * L,
            "eta": 1.0,
            "L": L,
            "cliff": _cliff(problem, ratios, times[GD], limit),
        }
        for name, values in times.items():
            yield Observation("hitting-time", values, symbols, name)
        yield Observation("hitting-time", times[GD][ratios == 1], symbols | {"b0": L}, LEMMA)

    return Plan(observe, runs)


def _run(problem: Problem, method: Method, limit: int) -> Run:
    return Run(problem, method, [limit], RECORDED, stop_at=TARGET)


def _fastest(problem: Problem, candidates: Iterable[Method], best: float, limit: int) -> float:
    """No candidate runs for longer than the best so far."""
    from sgdcheck.engine.ensemble import simulate  # numba is slow to import

    for method in candidates:
        records = simulate(_run(problem, method, int(min(best, limit))), seed=0)
        best = min(best, hitting_time(records, problem))
    return best


def _stays(problem: Problem, ratio: float, arrival: float) -> bool:
    """A step that is unstable at the minimiser wanders chaotically, and passes it now and then."""
    from sgdcheck.engine.ensemble import simulate

    if np.isinf(arrival) or ratio >= 1:
        return bool(np.isfinite(arrival))
    method = gradient_descent(1 / (ratio * problem.constants.L_F))
    later = Run(problem, method, int(arrival) + _LATER, ("gradient",))
    return bool((simulate(later, seed=0)["gradient"] <= TARGET).all())


def _cliff(problem: Problem, ratios: Array, times: Array, limit: int) -> float:
    """The b0/(eta L) at which a fixed step begins to fail, by bisection between the grid's."""
    if not len(edges := np.flatnonzero(np.isinf(times[:-1]) & np.isfinite(times[1:]))):
        return np.nan
    fails, works = ratios[edges[-1] : edges[-1] + 2]
    while works > 1.005 * fails:
        middle = np.sqrt(fails * works)
        method = gradient_descent(1 / (middle * problem.constants.L_F))
        is_met = _stays(problem, middle, _fastest(problem, [method], np.inf, limit))
        fails, works = (fails, middle) if is_met else (middle, works)
    return float(fails)


def conclusion(measured: Sequence[Measured]) -> str:
    adagrad, lemma, best, tuned = (
        medians(measured, name) for name in (ADAGRAD, LEMMA, BEST_GD, BEST_ADAGRAD)
    )
    symbols = series(measured, GD)[0].symbols
    ratios = symbols["b0"] / (symbols["eta"] * symbols["L"])
    fails_from = [seen.symbols["cliff"] for seen in series(measured, GD)]
    slowest = adagrad[:, ratios <= 1].max(axis=1) / lemma[:, 0]
    is_level = np.isfinite(best).all() and np.allclose(best, tuned, rtol=0.1)
    return (
        f"A fixed step fails below b₀/(ηL) = {listed(fails_from)} on the "
        f"{in_words(case.name for case in measured)}, whereas AdaGrad-Norm with η = 1 needs at "
        f"most {listed(slowest)} times the updates of the step 1/L, from any b₀/(ηL) between 1 and "
        f"{number(ratios[0], 1)}. Tuned, the fixed step needs {listed(best[:, 0], 3)} updates and "
        f"AdaGrad-Norm {listed(tuned[:, 0], 3)}"
        f"{', so AdaGrad saves the tuning and not updates' if is_level else ''}."
    )


def comparison(grid: FirstSteps) -> Exhibit:
    titles = {
        "log_wells": "Log wells (synthetic)",
        "diabetes": "Diabetes",
        "breast_cancer": "Breast cancer",
    }
    return Exhibit(
        id="gd-against-adagrad",
        experiment=Experiment(
            name="gd_vs_adagrad",
            method=f"exact gradients, until the least squared gradient norm is {TARGET:g}",
            symbols={},
            quantities={"hitting-time": Quantity("T", "the updates until the target is met")},
            cases=partial(cases, grid.problems),
            plan=partial(plan, grid.b0, grid.T),
            horizon="b0/(eta*L)",
        ),
        grid=grid,
        on_grid=comparison,
        says="Lemma 1.1 and Theorem 2 across b₀, with tuned rivals.",
        conclusion=conclusion,
        figure=Figure(
            "A fixed step against AdaGrad-Norm",
            "Updates with exact gradients until the least squared gradient norm is 10⁻⁶. The "
            "breast cancer data has the ridge 0.01. The first step size is η/b₀, so it is 1/L at "
            "b₀/(ηL) = 1. A cross marks a run that had not met the target below its starting loss "
            f"after {grid.T:,} updates, or a step η/b₀ that only passed it and left again. Notice "
            "the fixed step's cliff, and that AdaGrad-Norm has none. Tuned, it may take η up to "
            "1000, and is then nearly a fixed step. A tuned method need only meet the target once.",
            tuple(
                Curves(
                    titles[name],
                    name.replace("_", " "),
                    quantity="hitting-time",
                    y_label="hitting time",
                    y_limits=(None, grid.T),
                )
                for name in grid.problems
            ),
            table=Table(
                "Updates until the least squared gradient norm is 10⁻⁶; inf where a run failed.",
                "hitting-time",
                ("b0/(eta*L)",),
                at=(1e-7, 1e-2, 0.1, 1, 10) if grid.b0 == FirstSteps().b0 else (),
            ),
        ),
    )


COMPARISON = comparison(FirstSteps())
