"""Theorem 1's bound beside the sampler that people really use: a fresh order for each pass."""

from collections.abc import Iterator

import sgdcheck
from sgdcheck import Case, Context, Observation

from ._problems import STRONGLY_CONVEX_SUM, named
from .theorem_1 import SGD_CONSTANT_STEP

CHAPTER = "steps"


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, eta = case.problem, 0.1 / case.problem.constants.L_max
    times = problem.n * sgdcheck.log_times(context.pick(300, 1000, 1000), 30)
    records = context.run(problem, sgdcheck.sgd(eta, sgdcheck.Reshuffled()), times, replicates=64)
    symbols = {"eta": eta, "t": times}
    yield Observation(
        "distance", records["distance"], symbols, "reshuffled", times, assumptions=frozenset()
    )


EXPERIMENT = sgdcheck.experiment(
    "random_reshuffling",
    "SGD with the constant step 0.1/L under random reshuffling, read at the end of a pass",
    cases=lambda context: map(Case, named(context, "Gaussian", "diabetes")),
    measure=measure,
    on=STRONGLY_CONVEX_SUM,
    symbols={"eta": "the step size", "t": "the number of updates"},
    quantities={"distance": SGD_CONSTANT_STEP.experiment.quantities["distance"]},
    label="SGD, reshuffled",
)


RANDOM_RESHUFFLING = sgdcheck.claim(
    "Theorem 1 needs independent draws, so it says nothing about visiting the rows in a fresh "
    "random order on each pass.",
    id="random-reshuffling",
    source="Ward, Algorithm 1",
    experiment=EXPERIMENT,
    quantity="distance",
    bound=SGD_CONSTANT_STEP.statement.bound,
    when="eta < 1/L",
    assumes=SGD_CONSTANT_STEP.statement.assumes,
    credit="The paper does not discuss reshuffling. The bound is that of Theorem 1.",
    expected="not-applicable",
)
