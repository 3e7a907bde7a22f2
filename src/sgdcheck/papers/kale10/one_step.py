"""The inequality for one update of projected SGD, with every outcome of its noise enumerated."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Erratum, Observation, Problem, Range, Statement

from ._projected import DISTANCE, SETTING, suite

CHAPTER = "projected"


@sgdcheck.algorithm(x=sgdcheck.Start.ITERATE, slope=sgdcheck.Start.GRADIENT)
def projected_sgd(s: Any, f: Any, i: Any, eta: float) -> None:
    s.w = f.project(s.w - eta * f.grad(s.w, i))


def progress(s: Any, f: Any) -> Any:
    return s.slope @ (s.x - f.w_star)


def cases(context: Context) -> Iterator[Case]:
    steps = {"eta": 2.0 ** np.arange(-7, 4)}
    yield Case(context.problem("ramp"), steps, role="tight")
    yield from (Case(problem, steps) for problem in suite(context, signs=True))


def next_distance(problem: Problem, eta: float) -> float:
    after, chances = sgdcheck.next_iterates(problem, problem.start, sgdcheck.sgd(eta))
    return float(chances @ np.sum((after - problem.w_star) ** 2, axis=1))


def noise_at_the_start(problem: Problem) -> float:
    drawn, chances = sgdcheck.stochastic_gradients(problem, problem.start)
    return float(np.sqrt(chances @ np.sum((drawn - chances @ drawn) ** 2, axis=1)))


def other_inequalities(case: Case, observed: Sequence[Observation]) -> Iterator[Observation]:
    problem, x, eps0 = case.problem, case.problem.start, case.problem.eps0
    after, _ = sgdcheck.next_iterates(problem, x, sgdcheck.sgd(case["eta"]))
    drawn, _ = sgdcheck.stochastic_gradients(problem, x)
    stepped = x - case["eta"] * drawn
    projected, unprojected = (np.sum((y - problem.w_star) ** 2, axis=1) for y in (after, stepped))
    outside = np.sum((after - problem.onto_domain(after)) ** 2, axis=1)
    size, constants = eps0 + x @ x, problem.constants  # the scale of the iterate's rounding
    yield Observation("outside", outside.max(), updates=1, floor=1e-20 * size)
    gain, floor = np.max(projected - unprojected), 1e-13 * (unprojected.max() + size)
    yield Observation("expansion", eps0 + gain, updates=1, floor=floor)
    height = abs(constants.F_star) + (constants.gradient_bound + abs(drawn).max()) * np.sqrt(size)
    yield Observation("convexity", problem.Delta, floor=1e-13 * height)


EXPERIMENT = sgdcheck.experiment(
    "one_step",
    "one update of projected SGD with the step eta",
    method=projected_sgd,
    on=SETTING["on"],
    parameters={"eta": Range(1e-2, 10)},
    # G and sigma are the tightest constants that the lecture's argument allows at this point.
    where={
        **DISTANCE,
        "T": lambda: 1,
        "after": next_distance,
        "tangent": lambda problem: (
            problem.gradients(problem.start) @ (problem.start - problem.w_star)
        ),
        "G": lambda problem: np.sqrt(problem.start_gradient),
        "sigma": noise_at_the_start,
    },
    record=[progress],
    derive=other_inequalities,
    cases=cases,
    symbols={
        "D": "the distance from x_t to the minimiser",
        "after": (
            r"\mathbb{E}\|x_{t+1}-x^*\|^2",
            "the expected squared distance from x_(t+1) to it",
        ),
        "tangent": (
            r"\nabla f(x_t)^\top(x_t-x^*)",
            "the decrease that the tangent at x_t predicts on the way to x*",
        ),
        "G": "the norm of the gradient of f at x_t",
        "sigma": "the standard deviation of the gradient noise there",
    },
    quantities={
        "progress": (r"\nabla f(x_t)^\top(x_t-x^*)", "the decrease that the tangent predicts"),
        "expansion": (
            r"\|x_{t+1}-x^*\|^2-\eta^2\|g\|^2+2\eta g^\top(x_t-x^*)",
            "its largest value over all draws g",
        ),
        "outside": (
            r"\mathrm{dist}(x_{t+1},K)^2",
            "the squared distance from the set, at the worst draw",
        ),
        "convexity": (r"f(x_t)-f^*", "the excess loss"),
    },
    against="eta",
    label="projected SGD",
)


PROJECTED_STEP = sgdcheck.claim(
    "The excess loss at an iterate is at most the next update's expected decrease of the squared "
    "distance to the minimiser, divided by 2η, plus a term that grows with the step size η.",
    id="projected-step",
    source="Kale, section 3",
    title="One update's inequality is an equation until the projection acts",
    caption="On |x|, the two sides of the inequality for one update are equal until the step size "
    "is so long that the projection acts.",
    experiment=EXPERIMENT,
    quantity="progress",
    bound="(D**2 - after)/(2*eta) + eta*(G**2 + sigma**2)/2",
    also=(
        Statement("expansion", "<=", "D**2"),
        Statement("outside", "<=", "0"),
        Statement("convexity", "<=", "tangent"),
    ),
)


PROJECTED_STEP_PRINTED = sgdcheck.claim(
    "The inequality for one update still holds if the next squared distance is divided by 2η once "
    "more.",
    id="projected-step-printed",
    source="Kale, section 3, as printed",
    quote=(
        r"Hence, we have $\nabla f(x_t)^T(x_t - x^*) \leq \frac{1}{2\eta} (\|x_t - x^*\|^2 - "
        r"\frac{1}{2\eta} \mathbb{E}[\|x_{t+1} - x^*\|^2 \mid x_t]) + \frac{\eta}{2} L^2 + "
        r"\frac{\eta}{2} \sigma^2$"
    ),
    experiment=EXPERIMENT,
    quantity="progress",
    bound="(D**2 - after/(2*eta))/(2*eta) + eta*(G**2 + sigma**2)/2",
    correction=Erratum(
        "Drop the inner factor. The sum that follows telescopes only without it.",
        place="The lecture's scribe note, section 3",
        printed=(
            "Two displays have a second factor 1/(2η) inside the bracket, on the next squared "
            "distance."
        ),
        corrected_by=PROJECTED_STEP.id,
        fault="typo",
    ),
)
