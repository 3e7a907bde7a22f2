"""Theorem 1 for components drawn partly by their smoothness, after Needell, Srebro and Ward."""

from collections.abc import Iterator, Sequence

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation, Problem, Range, Statement

from ._problems import STRONGLY_CONVEX_SUM, strongly_convex
from ._regimes import rate_and_floor
from .theorem_1 import UNTIL_SETTLED

CHAPTER = "steps"


def at_one_step(problem: Problem, context: Context, role: str = "") -> Iterator[Case]:
    given = {"eta": 1 / (4 * problem.constants.L_mean), "series": "importance"}
    yield Case(problem, given, role=role)


def cases(context: Context) -> Iterator[Case]:
    rare = context.problem("rare curvature", kappa=100, sigma=1e-3)
    yield from at_one_step(rare, context, "tight")
    for problem in (context.problem("uneven rows"), *strongly_convex(context)):
        yield from at_one_step(problem, context)


def reweighted_constants(case: Case, observed: Sequence[Observation]) -> Iterator[Observation]:
    problem = case.problem
    factors = sgdcheck.by_smoothness(problem.smoothness).corrections(problem.n)
    yield Observation("smoothness", np.max(factors * problem.smoothness))
    yield Observation("noise", np.mean(factors * problem.squared_gradients(problem.w_star)))


EXPERIMENT = sgdcheck.experiment(
    "importance_sampling",
    "SGD with the constant step eta on f_i/(n p_i), drawn with p_i = 1/(2n) + L_i/(2 sum L)",
    method=lambda eta, L_i: sgdcheck.sgd(eta, sgdcheck.by_smoothness(L_i)),
    on=STRONGLY_CONVEX_SUM,
    parameters={"eta": Range(1e-4, 100)},
    updates=UNTIL_SETTLED,
    derive=reweighted_constants,
    cases=cases,
    on_data=at_one_step,
    quantities={
        "smoothness": (r"\max_i L_i/(n p_i)", "L of the reweighted components"),
        "noise": (r"\sum_i p_i\|\nabla f_i(w^*)/(n p_i)\|^2", "their sigma^2"),
    },
    label="SGD, importance",
)
# This is Theorem 1 with the mean L in the place of the largest, and neither factor of 2.
WITHOUT_THE_FACTORS = Statement(
    "distance",
    "<=",
    "(1 - 2*eta*mu*(1 - eta*L_mean))**t*eps0 + eta*sigma2/(mu*(1 - eta*L_mean))",
    when=("eta < 1/L_mean",),
)


_RATE = "(1 - 2*eta*mu*(1 - 2*eta*L_mean))**t*eps0"
_FLOOR = "2*eta*sigma2/(mu*(1 - 2*eta*L_mean))"

IMPORTANCE_SAMPLING = sgdcheck.claim(
    "If the components with a large smoothness constant are drawn more often, Theorem 1 holds "
    "with twice the mean constant in the place of the largest, L, and with at most twice the noise "
    "σ².",
    id="importance-sampling",
    source="Ward, section 1.1.2",
    experiment=EXPERIMENT,
    quantity="distance",
    bound=f"{_RATE} + {_FLOOR}",
    when="eta < 1/(2*L_mean)",
    also=(
        Statement("smoothness", "<=", "2*L_mean"),
        Statement("noise", "<=", "2*sigma2"),
    ),
    parts=rate_and_floor(_RATE, _FLOOR),
    sharper={"chapter 8, by a weighted split of the noise": [WITHOUT_THE_FACTORS]},
    credit="Ward gives no formula: this is Theorem 1 with the weights of Needell, Srebro and Ward.",
)
