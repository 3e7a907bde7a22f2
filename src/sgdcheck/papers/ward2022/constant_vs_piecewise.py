"""Constant against piecewise-constant steps, as prescribed and as tuned, by exact hitting times."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product
from math import ceil
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from sgdcheck.backends.moments import Moments
from sgdcheck.claims.claim import Exhibit
from sgdcheck.claims.conclusions import in_words, listed, medians, series, span
from sgdcheck.claims.figure import Curves, Figure, Table
from sgdcheck.core.arrays import Array
from sgdcheck.evidence.observation import LONGEST_EXACT_HORIZON, Observation
from sgdcheck.experiments import distances, suites
from sgdcheck.experiments.experiment import Case, Context, Experiment, Plan, Quantity, Results, Role
from sgdcheck.experiments.grid import Grid, Rising, Several
from sgdcheck.experiments.solve import Measured
from sgdcheck.methods.prescriptions import staged_schedule, tuned_budget, tuned_step
from sgdcheck.methods.samplers import Uniform
from sgdcheck.methods.schedules import Piecewise, constant
from sgdcheck.papers.ward2022._tuning import Setting, best_setting
from sgdcheck.problems.problem import Problem

CHAPTER = "steps"
COROLLARY, PROPOSITION = "constant, Corollary 1.1", "piecewise, Proposition 1.1"
BEST_CONSTANT, BEST_PIECEWISE = "constant, tuned", "piecewise, tuned"
BUDGETS = {COROLLARY: "Corollary 1.1's budget", PROPOSITION: "Proposition 1.1's budget"}
_STAGES, _QUOTED_K = 36, 10


class Targets(Grid):
    problems: Several[Literal["Gaussian", "diabetes", "wine"]] = ("Gaussian", "diabetes", "wine")
    K: Rising[Annotated[int, Field(ge=1, le=24)]] = tuple(range(1, 17))


def cases(problems: Sequence[str], context: Context) -> Iterator[Case]:
    for name in problems:
        if name == "Gaussian":
            yield Case(name, Role.SYNTHETIC, suites.gaussian(context))
        else:
            yield Case(name, Role.REAL, suites.diabetes() if name == "diabetes" else suites.wine())


def plan(halvings: Sequence[int], case: Case, context: Context) -> Plan:
    problem, K = case.problem, np.array(halvings)
    constants, targets = distances.constants_of(problem), (problem.eps0 / 2.0**K).tolist()
    staged = staged_schedule(halvings[-1], problem.eps0, *constants)

    def observe(results: Results) -> Iterator[Observation]:
        moments = distances.moments_of_sgd(problem, Uniform())

        def hit(schedule: Piecewise, eps: float) -> float:
            return moments.hitting_time(schedule, eps, LONGEST_EXACT_HORIZON)

        own = [hit(constant(tuned_step(eps, *constants)), eps) for eps in targets]
        best = [
            hit(distances.fastest_constant(moments, problem, eps, LONGEST_EXACT_HORIZON), eps)
            for eps in targets
        ]
        times = {
            COROLLARY: own,
            PROPOSITION: moments.hitting_times(staged, targets, LONGEST_EXACT_HORIZON),
            BEST_CONSTANT: best,
            # A constant step is a schedule of one level.
            BEST_PIECEWISE: np.minimum(
                best, _fastest_piecewise(moments, problem, targets, context)
            ),
            BUDGETS[COROLLARY]: [tuned_budget(eps, problem.eps0, *constants) for eps in targets],
            BUDGETS[PROPOSITION]: np.cumsum(staged.lengths)[K - 1],
        }
        symbols = {"K": K, "best": np.array(best)}
        for name, values in times.items():
            yield Observation("hitting-time", np.array(values, dtype=float), symbols, name)

    return Plan(observe)


def _fastest_piecewise(
    moments: Moments, problem: Problem, targets: list[float], context: Context
) -> Array:
    """Each level halves the step eta, and lasts c/(mu eta) updates. The Proposition has c = 1."""
    spacing, constants = context.pick(1, 0.5, 0.25), problem.constants
    limit = LONGEST_EXACT_HORIZON

    @cache
    def times(setting: Setting) -> Array:
        """A setting holds powers of 2: the first step over 1/L_F, and c."""
        nonlocal limit
        steps, c = 2.0 ** (setting[0] - np.arange(_STAGES)) / constants.L_F, 2.0 ** setting[1]
        schedule = Piecewise(tuple(steps), tuple(ceil(c / (constants.mu * eta)) for eta in steps))
        found = moments.hitting_times(schedule.capped(limit), targets, limit)
        limit = int(min(found[-1], limit))
        return found

    def cost(k: int, setting: Setting) -> float:
        return float(times(setting)[k])

    # Whole halvings of a first step come in a row, since they share their powers of the map.
    grid = [
        (-offset - skipped, c)
        for offset, skipped, c in product(
            np.arange(0, 1, spacing), range(12), np.arange(-4, 3.1, spacing)
        )
    ]
    costs = [partial(cost, k) for k in range(len(targets))]
    return np.array([each(best_setting(each, grid, (spacing, spacing))) for each in costs])


def conclusion(measured: Sequence[Measured]) -> str:
    constant, staged, best, tuned = (
        medians(measured, name) for name in (COROLLARY, PROPOSITION, BEST_CONSTANT, BEST_PIECEWISE)
    )
    K = series(measured, COROLLARY)[0].symbols["K"]
    k = np.abs(K - _QUOTED_K).argmin()
    constant_budget, staged_budget = (medians(measured, name)[:, k] for name in BUDGETS.values())
    first_wins = [np.flatnonzero(losing).max(initial=-1) + 1 for losing in staged >= best]
    return (
        f"To halve the squared error K = {K[k]} times, the budgets predict that Proposition 1.1's "
        f"schedule is {span(constant_budget / staged_budget)} times as fast as Corollary 1.1's "
        f"constant step. On the {in_words(case.name for case in measured)} data it is "
        f"{listed(constant[:, k] / staged[:, k])} times as fast, because its own budget is "
        f"{listed(staged_budget / staged[:, k])} times what it needs, and the constant step's "
        f"{listed(constant_budget / constant[:, k])} times. Against the best constant step, the "
        f"schedule takes up to {listed((staged / best).max(axis=1))} times the updates, and wins "
        f"from K = {listed(np.append(K, np.nan)[first_wins])} on. At "
        f"K = {K[-1]} it is {span(best[:, -1] / staged[:, -1])} times as fast as that step, or "
        f"{span(best[:, -1] / tuned[:, -1])} times if it is tuned too."
    )


def comparison(grid: Targets) -> Exhibit:
    curves = partial(Curves, quantity="hitting-time", log="y")
    titles = {"Gaussian": "Gaussian (synthetic)", "diabetes": "Diabetes", "wine": "Wine"}
    return Exhibit(
        id="constant-against-piecewise",
        experiment=Experiment(
            name="constant_vs_piecewise",
            method="SGD on least squares, until the expected squared distance is eps0/2^K",
            symbols={},
            quantities={"hitting-time": Quantity("T", "the updates until the target is met")},
            cases=partial(cases, grid.problems),
            plan=partial(plan, grid.K),
            horizon="K",
        ),
        grid=grid,
        on_grid=comparison,
        says="Corollary 1.1 and Proposition 1.1 against their tuned rivals.",
        conclusion=conclusion,
        figure=Figure(
            "Constant against piecewise-constant steps",
            "Updates until the exact expected squared distance to the minimiser is ε₀/2ᴷ, for "
            "least squares from w₀ = 0. Dashed lines are the budgets that the paper guarantees. "
            "The lower row divides by the best constant step's time: notice where the "
            "Proposition's schedule falls below 1.",
            (
                *(curves(titles[name], name, y_label="hitting time") for name in grid.problems),
                *(
                    curves(
                        "", name, series="[cp]*", per="best", y_label="ratio to the tuned constant"
                    )
                    for name in grid.problems
                ),
            ),
            columns=len(grid.problems),
            table=Table(
                "Updates until the expected squared distance is ε₀/2ᴷ, and the budgets, to six "
                "digits.",
                "hitting-time",
                ("K",),
                at=(1, 3, 6, _QUOTED_K, 12, 16) if grid.K == Targets().K else (),
            ),
        ),
    )


COMPARISON = comparison(Targets())
