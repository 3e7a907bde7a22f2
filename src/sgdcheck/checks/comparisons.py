"""The three headline comparisons, for the workflow's problems and for a user's data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.checks.distances import constants_of, is_covered, moments_of_sgd
from sgdcheck.checks.observation import LONGEST_EXACT_HORIZON
from sgdcheck.core.errors import InputError
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.adagrad import adagrad_norm
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.moments import refusal
from sgdcheck.solvers.prescriptions import (
    ghadimi_lan_step,
    staged_schedule,
    stages_for,
    tuned_budget,
    tuned_step,
)
from sgdcheck.solvers.running import run
from sgdcheck.solvers.samplers import FullBatch, Sampler, Uniform
from sgdcheck.solvers.schedules import Piecewise
from sgdcheck.solvers.sgd import sgd


def method_of(setting: Sequence[Any], sampler: Sampler | None = None) -> Method:
    """Return SGD or AdaGrad-Norm, for a setting such as `tune` and `noisy_settings` give.

    Parameters
    ----------
    setting
        SGD's step size alone, or AdaGrad-Norm's eta and b0.
    sampler
        How the components are drawn; by default one at a time, with replacement.

    Examples
    --------
    >>> plain, adaptive = sgdcheck.method_of([0.01]), sgdcheck.method_of([1.0, 0.1])
    """
    step, *b0 = setting
    return adagrad_norm(step, b0[0], sampler) if b0 else sgd(step, sampler)


def prescribed_schedules(
    problem: Problem,
    share: float,
    constants: Callable[[Problem], tuple[float, float, float]] = constants_of,
) -> dict[str, Piecewise]:
    """Return the constant and the piecewise schedule of Ward's paper, by their names.

    Parameters
    ----------
    problem
        A strongly convex sum.
    share
        The expected squared distance that is wanted, as a share of that at the start.
    constants
        Gives L, mu and sigma^2 of the problem; by default those for uniform sampling.

    Examples
    --------
    >>> list(sgdcheck.prescribed_schedules(sgdcheck.bundled_problem("wine"), 1 / 8))
    ['constant, Corollary 1.1', 'piecewise, Proposition 1.1']
    """
    if not (is_covered(problem) and 0 < share < 1):
        raise InputError("the schedules need a strongly convex sum, and a share between 0 and 1")
    given, eps0 = constants(problem), problem.eps0
    step, budget = tuned_step(share * eps0, *given), tuned_budget(share * eps0, eps0, *given)
    return {
        "constant, Corollary 1.1": Piecewise((step,), (budget,)),
        "piecewise, Proposition 1.1": staged_schedule(stages_for(share), eps0, *given),
    }


def errors_along(
    problem: Problem, schedules: Mapping[str, Piecewise], budget: int = 10_000, seed: int = 0
) -> pd.DataFrame:
    """Follow SGD's expected squared distance along each schedule, as a share of its start.

    Parameters
    ----------
    problem, schedules
        The function, and the schedules by their names.
    budget, seed
        Where the error cannot be computed exactly, it is the mean of 8 runs from this seed, which
        stop after this many updates.

    Examples
    --------
    >>> wine = sgdcheck.bundled_problem("wine")
    >>> list(sgdcheck.errors_along(wine, sgdcheck.prescribed_schedules(wine, 1 / 8)))
    ['problem', 'method', 't', 'error', 'step']
    """
    moments = None if refusal(problem, sgd(1.0)) else moments_of_sgd(problem, Uniform())
    tables, limit = [], LONGEST_EXACT_HORIZON if moments else budget
    for name, whole in schedules.items():
        # The times include both sides of each change of the step size.
        schedule, last = whole.capped(limit), min(sum(whole.lengths), limit)
        ends = np.cumsum(schedule.lengths)
        t = np.unique([*np.geomspace(1, last, 100).round().astype(int), *ends - 1, *ends])
        t = t[(t > 0) & (t <= last)]
        if moments:
            errors = moments.expected(schedule, t)["distance"]
        else:
            runs = run(problem, sgd(schedule), t.tolist(), replicates=8, seed=seed)
            errors = runs["distance"].mean(axis=1)
        columns = {"method": name, "t": t, "error": errors / problem.eps0, "step": schedule(t)}
        tables.append(pd.DataFrame({"problem": problem.name, **columns}))
    return pd.concat(tables)


def b0_sweep(
    problem: Problem, ratios: Iterable[float], times: Sequence[int], record: str, eta: float = 1.0
) -> pd.DataFrame:
    """Run gradient descent and AdaGrad-Norm with exact gradients, both from the step eta/b0.

    Parameters
    ----------
    problem
        The function.
    ratios
        The values of b0/(eta L).
    times, record
        After which updates to record, and which quantity.
    eta
        The numerator of both methods' steps.

    Examples
    --------
    >>> list(sgdcheck.b0_sweep(sgdcheck.bundled_problem("wine"), [1, 10], [100], "excess"))
    ['problem', 'method', 'b0/(eta*L)', 't', 'excess', 'step']
    """
    tables = []
    for ratio in ratios:
        b0 = ratio * eta * problem.constants.L_F
        labels = {"problem": problem.name, "b0/(eta*L)": ratio}
        table = run(problem, sgd(eta / b0, FullBatch()), times, record=[record]).to_frame()
        tables.append(table.assign(**labels, method="GD", step=eta / b0))
        adagrad = adagrad_norm(eta, b0, FullBatch())
        table = run(problem, adagrad, times, record=[record, "b"]).to_frame()
        tables.append(table.assign(**labels, method="AdaGrad-Norm", step=eta / table["b"]))
    return pd.concat(tables, ignore_index=True)[
        ["problem", "method", "b0/(eta*L)", "t", record, "step"]
    ]


def noisy_settings(
    problem: Problem, sigma: float, T: int, b0: float
) -> dict[str, tuple[float, ...]]:
    """Return the settings of Ghadimi and Lan's step size and its untuned rivals, by their names.

    Parameters
    ----------
    problem, sigma
        The function, and the size of its gradients' noise.
    T
        The number of updates.
    b0
        AdaGrad-Norm's first denominator.

    Examples
    --------
    >>> list(sgdcheck.noisy_settings(sgdcheck.bundled_problem("wine"), 1.0, 1000, 0.1))
    ['Ghadimi-Lan', 'Ghadimi-Lan, knowing Δ', 'SGD, step 1/L', 'AdaGrad-Norm, η = 1']
    """
    L = problem.constants.L_F
    return {
        "Ghadimi-Lan": (ghadimi_lan_step(L, sigma, T),),
        "Ghadimi-Lan, knowing Δ": (ghadimi_lan_step(L, sigma, T, problem.Delta),),
        "SGD, step 1/L": (1 / L,),
        "AdaGrad-Norm, η = 1": (1.0, b0),
    }
