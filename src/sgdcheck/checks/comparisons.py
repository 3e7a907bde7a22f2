"""The three headline comparisons, for the workflow's problems and for a user's data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.checks.distances import constants_of, moments_of_sgd
from sgdcheck.checks.observation import LONGEST_EXACT_HORIZON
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

GHADIMI_LAN, WITH_DELTA = "Ghadimi-Lan", "Ghadimi-Lan, knowing Δ"
SGD, ADAGRAD = "SGD, step 1/L", "AdaGrad-Norm, η = 1"


def method_of(setting: Sequence[Any], sampler: Sampler | None = None) -> Method:
    """A setting is SGD's step size, or AdaGrad-Norm's eta and b0."""
    step, *b0 = setting
    return adagrad_norm(step, b0[0], sampler) if b0 else sgd(step, sampler)


def prescribed_schedules(
    problem: Problem,
    share: float,
    constants: Callable[[Problem], tuple[float, float, float]] = constants_of,
) -> dict[str, Piecewise]:
    """Return the paper's two ways to cut the expected squared distance to a share of eps0."""
    given, eps0 = constants(problem), problem.eps0
    step, budget = tuned_step(share * eps0, *given), tuned_budget(share * eps0, eps0, *given)
    return {
        "constant, Corollary 1.1": Piecewise((step,), (budget,)),
        "piecewise, Proposition 1.1": staged_schedule(stages_for(share), eps0, *given),
    }


def errors_along(
    problem: Problem, schedules: Mapping[str, Piecewise], budget: int = 0, seed: int = 0
) -> pd.DataFrame:
    """Follow SGD's expected error: exactly if that can be done, and else for `budget` updates."""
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
            errors = run(problem, sgd(schedule), t.tolist(), replicates=8, seed=seed)[
                "distance"
            ].mean(axis=1)
        columns = {"method": name, "t": t, "error": errors / problem.eps0, "step": schedule(t)}
        tables.append(pd.DataFrame({"problem": problem.name, **columns}))
    return pd.concat(tables)


def b0_sweep(
    problem: Problem, ratios: Iterable[float], times: Sequence[int], record: str, eta: float = 1.0
) -> pd.DataFrame:
    """Run gradient descent and AdaGrad-Norm with exact gradients, both from the step eta/b0."""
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
    """Return the untuned rivals for T noisy gradients."""
    L = problem.constants.L_F
    return {
        GHADIMI_LAN: (ghadimi_lan_step(L, sigma, T),),
        WITH_DELTA: (ghadimi_lan_step(L, sigma, T, problem.Delta),),
        SGD: (1 / L,),
        ADAGRAD: (1.0, b0),
    }
