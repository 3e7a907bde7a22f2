"""Proposition 1.1: SGD with a piecewise-constant step, read at the end of each level."""

from collections.abc import Iterator
from math import ceil

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Problem, Range, Statement

from ._problems import STRONGLY_CONVEX_SUM, strongly_convex
from ._regimes import NOISE_DOMINATES

CHAPTER = "steps"


def at_each_level(problem: Problem, context: Context, role: str = "") -> Iterator[Case]:
    yield Case(problem, {"K": range(1, ceil(-np.log2(context.eps)) + 1)}, role=role)


def cases(context: Context) -> Iterator[Case]:
    rare = context.problem("rare curvature", kappa=100, sigma=0.3)
    yield from at_each_level(rare, context, "tight")
    for problem in strongly_convex(context):
        yield from at_each_level(problem, context)


EXPERIMENT = sgdcheck.experiment(
    "proposition_1_1",
    "SGD with Proposition 1.1's schedule, each level rounded up, read after K levels",
    method=lambda problem, K: sgdcheck.sgd(sgdcheck.piecewise_schedule(problem, K)),
    on=STRONGLY_CONVEX_SUM,
    parameters={"K": Range(1, 10, integer=True)},
    where={
        "eps": "eps0/2**K",
        "eta": sgdcheck.FORMULAS["constant_step"],
        "T_K": sgdcheck.FORMULAS["level_length"],
        "T": lambda problem, K: sum(sgdcheck.piecewise_schedule(problem, K).lengths),
    },
    cases=cases,
    on_data=at_each_level,
    symbols={
        "K": "the number of levels, and t the sum of their lengths",
        "eps": "the target of level K; each level has its own, and its own step size and length",
        "eta": "the last level's step size",
        "T_K": "the last level's length",
    },
    against="K",
    label="piecewise",
)


SGD_PIECEWISE = sgdcheck.claim(
    "If the step size is lowered in levels, on a fixed timetable, each level halves the bound on "
    "the expected squared error.",
    id="sgd-piecewise",
    source="Ward, Proposition 1.1",
    experiment=EXPERIMENT,
    quantity="distance",
    bound="eps0/2**K",
    regime=(),
    sharper={"chapter 8": [Statement("distance", "<=", "0.78*eps0/2**K")]},
    parts={"with noise": NOISE_DOMINATES},
)
