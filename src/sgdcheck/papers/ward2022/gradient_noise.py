"""The mean and the variance of stochastic gradients, by enumerating every draw."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation, Problem, Statement

from ._problems import STRONGLY_CONVEX_SUM, named
from .theorem_1 import SGD_CONSTANT_STEP

CHAPTER = "noise"

_BATCHES = np.arange(1, 6)
_VARIANCE = r"\mathbb{E}\|g-\nabla F\|^2"


def cases(context: Context) -> Iterator[Case]:
    # Every batch can be listed only for a few rows.
    few = named(context, "7 Gaussian rows", "7 rows of breast cancer")
    yield from (Case(problem, {"batches": True}) for problem in few)
    yield Case(few[0], name="uncorrected weights", role="control")
    points = replace(context.problem("two parabolas", h1=1, h2=1, s=1, w0=1), name="two points")
    yield Case(points, {"reach": [1.0]}, "gradient 1, noise ±1", "tight")
    yield Case(context.problem("rare curvature", kappa=10, sigma=1.0), role="tight")
    yield from map(Case, named(context, "Gaussian", "diabetes", "breast cancer", "digits"))


def measure(case: Case, context: Context) -> Iterator[Observation]:
    yield from means(case)
    if case.role != "control":
        yield from second_moments(case.problem, np.array(case.get("reach", np.logspace(-2, 2, 13))))
    if case.get("batches"):
        yield from batch_variances(case.problem)


def means(case: Case) -> Iterator[Observation]:
    problem, weighted = case.problem, sgdcheck.by_smoothness(case.problem.smoothness)
    samplers: dict[str, Any] = {"uniform": sgdcheck.Uniform(), "importance": weighted}
    if case.get("batches"):
        samplers["batch of 3"] = sgdcheck.Uniform(3)
        samplers["3 distinct rows"] = sgdcheck.Uniform(3, replace=False)
    if case.role == "control":
        samplers = {"uncorrected weights": replace(weighted, corrected=False)}
    for name, sampler in samplers.items():
        # At the start, and conditionally on one of the iterates that may follow it.
        first, _ = sgdcheck.stochastic_gradients(problem, problem.start, sampler)
        for w in (problem.start, problem.start - first[0] / problem.constants.L_max):
            drawn, chances = sgdcheck.stochastic_gradients(problem, w, sampler)
            symbols, floor = {"partial": problem.gradients(w)}, 1e-12 * np.abs(drawn).max()
            yield Observation("mean", chances @ drawn, symbols, name, floor=floor)


def second_moments(problem: Problem, reach: Any) -> Iterator[Observation]:
    points = problem.w_star + reach[:, None] * (problem.start - problem.w_star)
    drawn = np.array([sgdcheck.stochastic_gradients(problem, w)[0] for w in points])
    full, squares = problem.gradients(points), np.vecdot(drawn, drawn)
    variance = np.sum((drawn - full[:, None]) ** 2, axis=2).mean(axis=1)
    symbols = {"grad": np.linalg.norm(full, axis=1), "var": variance}
    yield Observation("second-moment", squares.mean(axis=1), symbols)
    yield Observation("largest", squares.max(axis=1), symbols)
    yield Observation("variance", variance, symbols)


def batch_variances(problem: Problem) -> Iterator[Observation]:
    def variance(B: int, repeats: bool = True) -> float:
        sampler = sgdcheck.Uniform(B, repeats)
        drawn, chances = sgdcheck.stochastic_gradients(problem, problem.start, sampler)
        return float(chances @ np.sum((drawn - problem.gradients(problem.start)) ** 2, axis=1))

    for quantity, repeats in (("with-replacement", True), ("without-replacement", False)):
        values = [variance(B, repeats) for B in _BATCHES.tolist()]
        yield Observation(quantity, values, {"B": _BATCHES, "var": variance(1)})


EXPERIMENT = sgdcheck.experiment(
    "gradient_noise",
    "every stochastic gradient g that the engine can draw at a point",
    cases=cases,
    measure=measure,
    on=STRONGLY_CONVEX_SUM,
    symbols={
        "partial": (r"\partial_j F", "one partial derivative of F"),
        "grad": (r"\|\nabla F\|", "the norm of the gradient of F"),
        "var": (r"\mathrm{Var}", "the variance of a single component's gradient"),
    },
    quantities={
        "mean": (r"\mathbb{E}g_j", "the mean of one coordinate of g"),
        "second-moment": (r"\mathbb{E}\|g\|^2", "the mean squared norm of g"),
        "largest": (r"\|g\|^2", "the squared norm of g, at the worst draw"),
        "variance": (_VARIANCE, "the variance of g"),
        "with-replacement": (
            _VARIANCE + r"\ \mathrm{with\ replacement}",
            "the variance of a batch drawn with replacement",
        ),
        "without-replacement": (
            _VARIANCE + r"\ \mathrm{without}",
            "the variance of a batch of distinct rows",
        ),
    },
    against="grad",
    label="SGD",
)


UNBIASED_GRADIENT = sgdcheck.claim(
    "At any iterate, the stochastic gradient averages to the true gradient.",
    id="unbiased-gradient",
    source="Ward, Algorithm 1 and (1.9); Kale, Definition 10.1",
    experiment=EXPERIMENT,
    quantity="mean",
    relation="==",
    bound="partial",
)


MINIBATCH_VARIANCE = sgdcheck.claim(
    "Averaging a batch of B gradients divides the variance by B, and by more if no row is drawn "
    "twice.",
    id="minibatch-variance",
    source="Ward, section 1",
    experiment=EXPERIMENT,
    quantity="with-replacement",
    relation="==",
    bound="var/B",
    credit="Ward gives no formula. These are the variances of a sample mean.",
    also=(Statement("without-replacement", "==", "var*(n - B)/(B*(n - 1))"),),
)


# Theorem 1's hypotheses imply the affine-variance model.
_AFFINE = "2*sigma2 + 2*L/mu*grad**2"

AFFINE_VARIANCE = sgdcheck.claim(
    "On a strongly convex sum, the variance of the stochastic gradient is at most a constant plus "
    "a multiple of the squared gradient norm.",
    id="affine-variance",
    source="Ward, (1.6) and (1.10)",
    title="The stochastic gradient's size has no constant bound, but an affine one",
    caption="Near the minimiser the stochastic gradient g has a constant size, and further away "
    "it grows with the true gradient. The points lie along a ray, and the bound's constants are "
    "ours.",
    experiment=EXPERIMENT,
    quantity="second-moment",
    bound=_AFFINE,
    assumes=SGD_CONSTANT_STEP.statement.assumes,
    credit="Ward names no constants. These are ours, from Theorem 1's hypotheses.",
    also=(Statement("variance", "<=", _AFFINE, assumes=SGD_CONSTANT_STEP.statement.assumes),),
)
