"""Ghadimi and Lan's step against tuned and mistuned SGD and AdaGrad-Norm, on the least gradient."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from sgdcheck.claims.claim import Exhibit
from sgdcheck.claims.conclusions import medians, series, span
from sgdcheck.claims.figure import Curves, Figure, Table
from sgdcheck.core.arrays import Array, lower_median
from sgdcheck.core.numbers import number
from sgdcheck.core.seeds import derive
from sgdcheck.engine.run import Records, Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.experiments import gradients, suites
from sgdcheck.experiments.experiment import Case, Context, Experiment, Plan, Results, Role
from sgdcheck.experiments.grid import Grid, Rising, Several
from sgdcheck.experiments.solve import Measured
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.prescriptions import ghadimi_lan_step
from sgdcheck.methods.sgd import sgd
from sgdcheck.papers.ward2022._tuning import Setting, best_setting
from sgdcheck.problems.landscapes import with_noise
from sgdcheck.problems.losses import CAUCHY
from sgdcheck.problems.problem import Problem

CHAPTER = "stochastic_adagrad"
PRINTED, WITH_DELTA = "Ghadimi-Lan", "Ghadimi-Lan, knowing Δ"
ADAGRAD = "AdaGrad-Norm, η = 1"
BEST_SGD, BEST_ADAGRAD = "SGD, tuned step", "AdaGrad-Norm, tuned η and b₀"
WRONG_SIGMA, WRONG_L = "Ghadimi-Lan, σ × factor", "Ghadimi-Lan, L × factor"
WRONG_ETA = "AdaGrad-Norm, η = factor"
MISTUNED_AT = 1000
_HORIZONS = (10, 30, 100, 300, 1000, 3000, 10_000)
_FACTORS = 10.0 ** np.arange(-3, 3.1, 0.5)
# Short runs are noisier and cheaper, so a trial has more of them.
_TUNING_REPLICATES, _TUNING_UPDATES = (8, 64), 16_000
# A tuned method falls back on these wherever they do better than the tuning's choice.
_PRESCRIBED = {BEST_SGD: (PRINTED, WITH_DELTA), BEST_ADAGRAD: (ADAGRAD,)}
_RECORDED = ("least-gradient", "excess")
# A method has run away if its median run ends at this many times the starting loss.
RUNAWAY = 2


class Horizons(Grid):
    problems: Several[Literal["log_wells", "diabetes", "wine"]] = ("log_wells", "diabetes", "wine")
    # The noise on the log wells, which get a column for each value. Data brings its own.
    sigma: Rising[Annotated[float, Field(gt=0, le=1e6)]] = Field(default=(1.0,), max_length=4)
    T: Rising[Annotated[int, Field(ge=2, le=10**7)]] = _HORIZONS
    b0: float = Field(default=1.0, gt=0)  # AdaGrad's
    replicates: int = Field(default=24, ge=1, le=10_000)


def cases(problems: Sequence[str], sigmas: Sequence[float], context: Context) -> Iterator[Case]:
    for name in problems:
        if name == "log_wells":
            for sigma in sigmas:
                yield Case(_wells(sigma), Role.SYNTHETIC, with_noise(suites.wells(), sigma))
        else:
            real = suites.robust_diabetes() if name == "diabetes" else suites.wine(CAUCHY)
            yield Case(name, Role.REAL, real)


def _wells(sigma: float) -> str:
    return "log wells" if sigma == 1 else f"log wells, σ = {sigma:g}"


def plan(Ts: Sequence[int], b0: float, replicates: int, case: Case, context: Context) -> Plan:
    problem, L, sigma = case.problem, case.problem.constants.L_F, case.problem.constants.sigma
    # Only the default horizons follow the scale.
    horizons = np.array(context.pick(Ts[:5], Ts, (*Ts, 30_000, 100_000)) if Ts == _HORIZONS else Ts)
    across_T: dict[str, Callable[[int], Method]] = {
        PRINTED: lambda T: sgd(ghadimi_lan_step(L, sigma, T)),
        WITH_DELTA: lambda T: sgd(ghadimi_lan_step(L, sigma, T, problem.Delta)),
        ADAGRAD: lambda T: adagrad_norm(1.0, b0),
    }
    mistuned: dict[str, Callable[[float], Method]] = {
        WRONG_SIGMA: lambda factor: sgd(ghadimi_lan_step(L, factor * sigma, MISTUNED_AT)),
        WRONG_L: lambda factor: sgd(ghadimi_lan_step(factor * L, sigma, MISTUNED_AT)),
        WRONG_ETA: lambda factor: adagrad_norm(factor, b0),
    }
    # By method and horizon, so that steps which come out equal are run once.
    wanted = {
        **{name: [(build(T), T) for T in horizons.tolist()] for name, build in across_T.items()},
        **{name: [(build(f), MISTUNED_AT) for f in _FACTORS] for name, build in mistuned.items()},
    }
    runs = {key: _run(problem, *key, replicates) for keys in wanted.values() for key in keys}

    def observe(results: Results) -> Iterator[Observation]:
        least = {
            name: [_least(results[key], problem)[0] for key in keys]
            for name, keys in wanted.items()
        }
        seed = derive(context.seed, case.name)
        for name, methods in tuned(problem, horizons.tolist(), seed).items():
            chosen = _evaluated(problem, methods, replicates, seed)
            rivals = zip(chosen, *(least[other] for other in _PRESCRIBED[name]), strict=True)
            least[name] = [min(each, key=lower_median) for each in rivals]
        by_factor = {"factor": _FACTORS, "T": MISTUNED_AT, "sigma": sigma}
        by_horizon = by_factor | {"T": horizons, "printed": lower_median(np.array(least[PRINTED]))}
        for name, values in least.items():
            symbols = by_factor if name in mistuned else by_horizon
            quantity = "mistuned" if name in mistuned else "least-gradient"
            # A long step crosses a nonconvex function chaotically.
            is_long = name in (WRONG_SIGMA, WRONG_ETA, WITH_DELTA)
            yield Observation(quantity, np.array(values), symbols, name, unstable=is_long)

    return Plan(observe, runs)


def _run(problem: Problem, method: Method, T: int, replicates: int) -> Run:
    return Run(problem, method, [T], _RECORDED, replicates)


def _least(records: Records, problem: Problem) -> Array:
    """These losses are flat far out, so a method that runs away would seem to win."""
    has_left = np.median(records["excess"], axis=1, keepdims=True) > RUNAWAY * problem.Delta
    return np.where(has_left, np.inf, records["least-gradient"])


def tuned(problem: Problem, horizons: list[int], seed: int) -> dict[str, dict[int, Method]]:
    """For each horizon, each method at the setting whose median is best on other random numbers.

    A setting holds powers of 10: SGD's step, or AdaGrad-Norm's eta and b0.
    """
    from sgdcheck.engine.ensemble import simulate  # numba is slow to import

    trials: dict[tuple[Setting, int], Array] = {}

    def method(setting: Setting) -> Method:
        values = [10.0**power for power in setting]
        return sgd(values[0]) if len(values) == 1 else adagrad_norm(values[0], values[1])

    def cost(k: int, setting: Setting) -> float:
        count = int(np.clip(_TUNING_UPDATES // horizons[k], *_TUNING_REPLICATES))
        if (setting, count) not in trials:
            run = Run(
                problem, method(setting), horizons[: k + 1], _RECORDED, count, stream="tuning"
            )
            trials[setting, count] = np.median(_least(simulate(run, seed), problem), axis=1)
        return float(trials[setting, count][k])

    L, sigma = problem.constants.L_F, problem.constants.sigma
    shortest = np.floor(np.log10(ghadimi_lan_step(L, sigma, horizons[-1])))
    steps = [(power,) for power in np.arange(shortest, np.log10(1 / L) + 0.5, 0.5).tolist()]
    etas = [(power, 0.0) for power in np.arange(-2, 1.1, 0.5).tolist()]
    found: dict[str, dict[int, Method]] = {BEST_SGD: {}, BEST_ADAGRAD: {}}
    # The longest horizon comes first, since its trials may serve shorter ones too.
    for k, T in reversed(list(enumerate(horizons))):
        (step,) = best_setting(partial(cost, k), steps, (0.25,))
        # With a large b0, AdaGrad-Norm imitates the tuned step.
        imitations = [(step + b0, b0) for b0 in (1.0, 2.0, 3.0)]
        found[BEST_SGD][T] = method((step,))
        found[BEST_ADAGRAD][T] = method(
            best_setting(partial(cost, k), etas + imitations, (0.25, 1))
        )
    return found


def _evaluated(
    problem: Problem, methods: dict[int, Method], replicates: int, seed: int
) -> list[Array]:
    from sgdcheck.engine.ensemble import simulate

    runs = (_run(problem, methods[T], T, replicates) for T in sorted(methods))
    return [_least(simulate(run, seed), problem)[0] for run in runs]


def conclusion(measured: Sequence[Measured]) -> str:
    T = series(measured, PRINTED)[0].symbols["T"][-1]
    factors = series(measured, WRONG_L)[0].symbols["factor"]
    adagrad, with_delta, fixed, adaptive = (
        medians(measured, name)[:, -1] / medians(measured, PRINTED)[:, -1]
        for name in (ADAGRAD, WITH_DELTA, BEST_SGD, BEST_ADAGRAD)
    )
    worst = (medians(measured, ADAGRAD) / medians(measured, PRINTED)).max()

    def cost(name: str, factor: float) -> str:
        least = medians(measured, name)
        return span(least[:, np.isclose(factors, factor)] / least[:, np.isclose(factors, 1)])

    return (
        f"At T = {T:,}, untuned AdaGrad-Norm's least squared gradient is {span(adagrad)} times "
        f"that of Ghadimi and Lan's printed step (at the worst T, {number(worst, 2)} times). "
        "The step that knows Δ gives "
        f"{span(with_delta)} times, a tuned step {span(fixed)} times, and tuned AdaGrad-Norm "
        f"{span(adaptive)} times. Each method has a constant to get wrong. At T = {MISTUNED_AT:,}, "
        f"a tenth of σ multiplies the printed step's result by {cost(WRONG_SIGMA, 0.1)}, and ten "
        f"times σ by {cost(WRONG_SIGMA, 10)}. A tenth of η multiplies AdaGrad-Norm's by "
        f"{cost(WRONG_ETA, 0.1)}, and ten times η by {cost(WRONG_ETA, 10)}."
    )


def comparison(grid: Horizons) -> Exhibit:
    columns = {
        "log_wells": {_wells(s): f"Log wells (synthetic), σ = {s:g}" for s in grid.sigma},
        "diabetes": {"diabetes": "Diabetes Cauchy"},
        "wine": {"wine": "Wine Cauchy"},
    }
    titles = {name: title for problem in grid.problems for name, title in columns[problem].items()}
    least = partial(Curves, quantity="least-gradient")
    return Exhibit(
        id="tuned-against-adaptive",
        experiment=Experiment(
            name="sgd_vs_ghadimi_lan",
            method="SGD and AdaGrad-Norm, one draw an update",
            symbols={},
            quantities=dict.fromkeys(
                ("least-gradient", "mistuned"), gradients.QUANTITIES["least-gradient"]
            ),
            cases=partial(cases, grid.problems, grid.sigma * ("log_wells" in grid.problems)),
            plan=partial(plan, grid.T, grid.b0, grid.replicates),
            horizon="T",
        ),
        grid=grid,
        on_grid=comparison,
        says="Ghadimi and Lan's step size against untuned and tuned rivals.",
        conclusion=conclusion,
        figure=Figure(
            "SGD and AdaGrad-Norm against Ghadimi and Lan's step",
            "The least squared gradient norm over all t < T, for the median of "
            f"{grid.replicates} runs, with a band from 10% to 90%. Each problem is nonconvex, the "
            f"log wells have Gaussian noise, and AdaGrad-Norm has b₀ = {grid.b0:g} unless it is "
            "tuned. The middle row divides by the printed step's median, and "
            "methods whose bands overlap should be read as level. In the lower row each "
            f"method is given a wrong constant, at T = {MISTUNED_AT:,}; a cross marks one whose "
            f"median run ends above {RUNAWAY} times its starting loss.",
            (
                *(least(title, name) for name, title in titles.items()),
                *(least("", n, per="printed", y_label="ratio to Ghadimi-Lan") for n in titles),
                *(
                    Curves("", n, x="factor", quantity="mistuned", x_label="factor on the constant")
                    for n in titles
                ),
            ),
            columns=len(titles),
            table=Table(
                "The median run's least squared gradient norm.",
                "least-gradient",
                ("T", "sigma") if len(grid.sigma) > 1 else ("T",),
                at=(10, 100, 1000, 10_000, 100_000) if grid.T == _HORIZONS else (),
            ),
        ),
    )


COMPARISON = comparison(Horizons())
