"""Footnote 2: line search on the sampled component loses its effectiveness under noise."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation

from ._problems import named
from .theorem_1 import SGD_CONSTANT_STEP

CHAPTER = "noise"

_LONGEST_STEP, _MOST_HALVINGS = 4.0, 60


def armijo(eta: float, draw: Any, state: Any) -> float:
    """Halve the step until the sampled squared loss falls by half of what its gradient predicts."""
    residual = draw.prediction - draw.target
    for _ in range(_MOST_HALVINGS):
        after = (residual - eta * residual * draw.row_norm2) ** 2
        # The slack keeps rounding from rejecting a step that meets the test with equality.
        if after <= residual**2 * (1 + 1e-12) - eta * draw.gradient_norm2:
            break
        eta /= 2
    return eta


def cases(context: Context) -> Iterator[Case]:
    points = context.problem("least squares", rows=[[1], [1]], targets=[1, -1], start=[2])
    yield Case(replace(points, name="two points"), {"last": 1000}, "(w ± 1)²/2", "tight")
    for problem in named(context, "Gaussian", "Gaussian consistent"):
        yield Case(problem, {"last": 10_000})
    yield Case(context.problem("diabetes"), {"last": 200_000})


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, times, last = case.problem, sgdcheck.log_times(case["last"], 30), []
    floor, L, mu = (
        Observation.ROUNDING * problem.eps0,
        problem.constants.L_max,
        problem.constants.mu,
    )
    methods = {
        "line search": sgdcheck.method(armijo, _LONGEST_STEP),
        "SGD, 1/t": sgdcheck.sgd(lambda t: 1 / (mu * t + L)),
    }
    for name, method in methods.items():
        errors = context.run(problem, method, times, replicates=64)["distance"]
        last.append(np.maximum(errors[-1], floor))
        yield Observation("distance", errors, {"t": times}, name, floor=floor)
    yield Observation("ratio", [last[0] / last[1]], {"t": times[-1]})


EXPERIMENT = sgdcheck.experiment(
    "line_search",
    "SGD with Armijo's backtracking on the sampled component, and with the step 1/(mu t + L)",
    cases=cases,
    measure=measure,
    symbols={"t": "the number of updates"},
    quantities={
        "ratio": (
            r"\mathrm{error\ of\ line\ search}\,/\,\mathrm{error\ of\ }1/t",
            "the ratio of their last squared distances",
        ),
        "distance": SGD_CONSTANT_STEP.experiment.quantities["distance"],
    },
)


LINE_SEARCH_NOISE = sgdcheck.claim(
    "Line search on the sampled component ends with at least ten times the squared error of a "
    "step size that falls like 1/t.",
    id="line-search-noise",
    source="Ward, footnote 2",
    quote=(
        "However, such methods lose effectiveness in the presence of stochastic noise, and have"
        " a tendency to overfit the noisy gradient directions."
    ),
    experiment=EXPERIMENT,
    quantity="ratio",
    relation=">=",
    bound="10",
    failure="1/2",
    kind="remark",
    expected="depends",
)
