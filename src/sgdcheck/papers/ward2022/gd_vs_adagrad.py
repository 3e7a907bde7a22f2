"""Fixed-step gradient descent against AdaGrad-Norm across b0, and each at its best."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from sgdcheck.claims.claim import Exhibit
from sgdcheck.claims.conclusions import in_words, listed, medians, series
from sgdcheck.claims.figure import Curves, Figure, Table
from sgdcheck.core.arrays import Array
from sgdcheck.core.numbers import number, rounded
from sgdcheck.engine.run import Records, Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.experiments import suites
from sgdcheck.experiments.experiment import Case, Context, Experiment, Plan, Quantity, Results, Role
from sgdcheck.experiments.grid import Grid, Rising, Several
from sgdcheck.experiments.solve import Measured
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import FullBatch
from sgdcheck.methods.schedules import steps_at
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.papers.ward2022._descent_times import (
    LIMIT,
    RECORDED,
    TARGET,
    curvature,
    hitting_time,
    journal_eta,
)
from sgdcheck.papers.ward2022._tuning import Setting, best_setting
from sgdcheck.problems.problem import Problem

CHAPTER = "batch_adagrad"
GD, ADAGRAD, JOURNAL = "GD, step η/b₀", "AdaGrad-Norm, η = 1", "AdaGrad-Norm, η = F(w₀)"
LEMMA = "GD, step 1/L"
BEST_GD, BEST_ADAGRAD = "GD, tuned step", "AdaGrad-Norm, tuned η and b₀"
# A long step can pass the target by luck, so a run must stay there for this many updates.
STAY = 200
# Where the tuning starts, as powers of 2: the first step over 1/L, and b0 over the first gradient's
# norm. At one end b0 is negligible, and at the other AdaGrad-Norm is all but a fixed step.
_SPACING, _HALVINGS = 1 / 8, 7
_FIRST_STEPS = np.arange(-1, 11, _SPACING).tolist()
_FIRST_DENOMINATORS = (-20, -2, 0, 2, 4, 6, 20)
# The fixed step has one parameter, and gets as many trials on a finer grid.
_FIXED_STEPS = np.arange(-1, 11, _SPACING / len(_FIRST_DENOMINATORS)).tolist()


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
            name: np.array([_settled(runs[name, k], results[name, k]) for k in range(len(ratios))])
            for name in methods
        }
        symbols = {
            "b0": ratios * L,
            "eta": 1.0,
            "L": L,
            "cliff": _cliff(problem, ratios, times[GD], limit),
        }
        for name, values in times.items():
            yield Observation("hitting-time", values, symbols, name)
        for name, (time, found) in tuned(problem, limit).items():
            yield Observation("hitting-time", np.full(len(ratios), time), symbols | found, name)
        yield Observation("hitting-time", times[GD][ratios == 1], symbols | {"b0": L}, LEMMA)

    return Plan(observe, runs)


def _run(problem: Problem, method: Method, limit: int) -> Run:
    return Run(problem, method, [limit], RECORDED, stop_at=TARGET)


def _settled(run: Run, records: Records) -> float:
    """The one rule of success: the first update from which the target holds for STAY more.

    A run fails if that is over STAY updates after it first met the target, or if its last step is
    unstable at the minimiser, so that it would leave later.
    """
    from sgdcheck.engine.ensemble import simulate  # numba is slow to import

    if np.isinf(first := hitting_time(records, run.problem)):
        return np.inf
    problem, method, times = run.problem, run.method, int(first) + np.arange(2 * STAY + 1)
    watched = simulate(Run(problem, method, times, ("gradient", "b")), seed=0)
    delay = int(np.flatnonzero(watched["gradient"] > TARGET).max(initial=-1)) + 1
    b = watched["b"][-1, 0] if method.program.scalars else 1.0
    is_stable = steps_at(method.schedule, times)[-1] / b * curvature(problem) < 2
    is_in_time = delay <= STAY and first + delay < run.times[-1]
    return first + delay if is_stable and is_in_time else np.inf


def updates_needed(problem: Problem, method: Method, limit: int) -> float:
    """Infinity unless they are fewer than `limit`."""
    from sgdcheck.engine.ensemble import simulate

    run = _run(problem, method, limit)
    return _settled(run, simulate(run, seed=0))


def tuned(problem: Problem, limit: int) -> dict[str, tuple[float, dict[str, float]]]:
    """Each method's fewest updates, and the parameters that give them."""
    L, gradient = problem.constants.L_F, np.sqrt(problem.start_gradient)

    def eta_and_b0(setting: Setting) -> tuple[float, float]:
        b0 = 2.0 ** setting[1] * gradient
        return 2.0 ** setting[0] / L * np.hypot(b0, gradient), b0

    (step,), fixed = _fastest(
        problem,
        lambda setting: gradient_descent(2.0 ** setting[0] / L),
        product(_FIRST_STEPS + _FIXED_STEPS),
        (_SPACING,),
        limit,
    )
    best, adaptive = _fastest(
        problem,
        lambda setting: adagrad_norm(*eta_and_b0(setting), FullBatch()),
        product((step, *_FIRST_STEPS), _FIRST_DENOMINATORS),
        (_SPACING, 1),
        limit,
    )
    eta, b0 = eta_and_b0(best)

    def end_of_lead(factor: float) -> float:
        other = eta
        while updates_needed(problem, adagrad_norm(other, b0, FullBatch()), rival) < rival:
            other *= factor
        return other

    rival = int(min(fixed, limit))
    lead = {"low_eta": end_of_lead(1 / 1.05), "high_eta": end_of_lead(1.05)}
    return {
        BEST_GD: (fixed, {"best_step": 2.0**step / L}),
        BEST_ADAGRAD: (adaptive, {"best_eta": eta, "best_b0": b0, **lead}),
    }


def _fastest(
    problem: Problem,
    method: Callable[[Setting], Method],
    grid: Iterable[Setting],
    spacing: Setting,
    limit: int,
) -> tuple[Setting, float]:
    """No candidate runs for longer than the best so far."""
    fewest = np.inf

    def cost(setting: Setting) -> float:
        nonlocal fewest
        needed = updates_needed(problem, method(setting), int(min(fewest, limit)))
        fewest = min(fewest, needed)
        return needed

    best = best_setting(cost, grid, spacing, _HALVINGS)
    return best, updates_needed(problem, method(best), limit)


def _cliff(problem: Problem, ratios: Array, times: Array, limit: int) -> float:
    """The b0/(eta L) at which a fixed step begins to fail, by bisection between the grid's."""
    if not len(edges := np.flatnonzero(np.isinf(times[:-1]) & np.isfinite(times[1:]))):
        return np.nan
    fails, works = ratios[edges[-1] : edges[-1] + 2]
    while works > 1.005 * fails:
        middle = np.sqrt(fails * works)
        method = gradient_descent(1 / (middle * problem.constants.L_F))
        is_met = np.isfinite(updates_needed(problem, method, limit))
        fails, works = (fails, middle) if is_met else (middle, works)
    return float(fails)


def _lead(name: str, found: dict[str, float]) -> str:
    return (
        f" Its lead on {name} comes from η = {rounded(found['best_eta'])} "
        f"and b₀ = {rounded(found['best_b0'])}, and with that b₀ it is gone at "
        f"η = {rounded(found['low_eta'])} and at η = {rounded(found['high_eta'])}."
    )


def conclusion(measured: Sequence[Measured]) -> str:
    adagrad, lemma, fixed, adaptive = (
        medians(measured, name) for name in (ADAGRAD, LEMMA, BEST_GD, BEST_ADAGRAD)
    )
    symbols = series(measured, GD)[0].symbols
    ratios = symbols["b0"] / (symbols["eta"] * symbols["L"])
    fails_from = [seen.symbols["cliff"] for seen in series(measured, GD)]
    with np.errstate(invalid="ignore"):
        slowest = adagrad[:, ratios <= 1].max(axis=1) / lemma[:, 0]
    leads = [
        _lead(case.name, seen.at(0))
        for case, seen, rival in zip(measured, series(measured, BEST_ADAGRAD), fixed, strict=True)
        if 2 * seen.values[0] < rival[0] < np.inf
    ]
    return (
        f"A fixed step fails below b₀/(ηL) = {listed(fails_from)} on the "
        f"{in_words(case.name for case in measured)}. AdaGrad-Norm with η = 1 needs at most "
        f"{listed(slowest)} times the updates of the step 1/L, at every b₀/(ηL) tried from "
        f"{number(ratios[0], 2)} to 1. At the best settings found, the fixed step needs "
        f"{listed(fixed[:, 0], 3)} updates, and AdaGrad-Norm {listed(adaptive[:, 0], 3)}."
        + "".join(leads)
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
            method=f"exact gradients, until the squared gradient norm stays below {TARGET:g}",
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
            "Updates with exact gradients until the squared gradient norm is 10⁻⁶ and stays there. "
            "The breast cancer data has the ridge 0.01. The fixed step η/b₀ is 1/L at "
            f"b₀/(ηL) = 1. A cross means no convergence within {grid.T:,} updates. The tuned "
            "methods choose their own parameters, and so are drawn as levels.",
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
                "Updates until the squared gradient norm stays below 10⁻⁶; inf where a run failed.",
                "hitting-time",
                ("b0/(eta*L)",),
                at=(1e-7, 1e-2, 0.1, 1, 10) if grid.b0 == FirstSteps().b0 else (),
            ),
        ),
    )


COMPARISON = comparison(FirstSteps())
