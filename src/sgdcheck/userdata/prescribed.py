"""What the theorems prescribe on a user's problem."""

import numpy as np
import pandas as pd

from sgdcheck.checks import distances
from sgdcheck.checks.comparisons import prescribed_schedules
from sgdcheck.checks.observation import LONGEST_EXACT_HORIZON
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import linear_part
from sgdcheck.solvers.moments import refusal
from sgdcheck.solvers.samplers import Uniform, by_smoothness
from sgdcheck.solvers.sgd import sgd

_COLUMNS = ["theorem", "first step", "prescribed updates", "really arrives after"]


def prescribed_tables(problem: Problem, share: float) -> dict[str, pd.DataFrame]:
    """Give each guarantee's first step size, budget and exact hitting time, where they apply."""
    if not distances.is_covered(problem) or problem.eps0 == 0:
        return {}
    fixed, staged = prescribed_schedules(problem, share).values()
    weighted, _ = prescribed_schedules(problem, share, distances.importance_constants).values()
    important = by_smoothness(linear_part(problem).smoothness)
    rows, fastest, eps = [], [], share * problem.eps0
    for name, schedule, sampler in (
        ("Corollary 1.1", fixed, Uniform()),
        ("Proposition 1.1", staged, Uniform()),
        ("Corollary 1.1 with importance sampling", weighted, important),
    ):
        budget, hitting_time = sum(schedule.lengths), np.nan
        if not refusal(problem, sgd(1.0, sampler)) and budget <= LONGEST_EXACT_HORIZON:
            moments = distances.moments_of_sgd(problem, sampler)
            hitting_time = moments.hitting_time(schedule, eps, 2 * budget + 2)
            if schedule is fixed:
                best = distances.fastest_constant(moments, problem, eps, budget)
                time = moments.hitting_time(best, eps, budget)
                fastest = [("none: the fastest constant step", best.steps[0], np.nan, time)]
        rows.append((name, schedule.steps[0], float(budget), hitting_time))
    levels = pd.DataFrame({"step": staged.steps, "updates": np.array(staged.lengths, dtype=float)})
    levels.insert(0, "stage", levels.index + 1)
    return {"prescriptions": pd.DataFrame(rows + fastest, columns=_COLUMNS), "stages": levels}


def importance_gain(problem: Problem, tables: dict[str, pd.DataFrame]) -> str:
    if "prescriptions" in tables:
        plain, _, weighted, *_ = tables["prescriptions"]["prescribed updates"]
        return (
            f"Importance sampling would multiply Corollary 1.1's budget by {weighted / plain:.2g}."
        )
    L, L_mean = problem.constants.L_max, problem.constants.L_mean
    return f"Importance sampling would take L from {L:.3g} to at most {min(2 * L_mean, L):.3g}."
