"""The averaged display: projected SGD with any constant step."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Assumption, Case, Context, Observation, Problem, Range, Step

from ..ward2022._regimes import dominant
from ._projected import DISTANCE, QUANTITIES, SETTING, suite
from .best_step import PROJECTED_SGD

CHAPTER = "projected"

_START, _STEP_TERM = "D**2/(2*eta*T)", "eta*(G**2 + sigma**2)/2"
_HORIZON, _STEPS = 64, {0.25: "η = η*/4", 1.0: "η = η*", 4.0: "η = 4η*"}


def best_step(problem: Problem, T: int) -> float:
    moment = problem.constants.gradient_bound**2 + problem.constants.sigma**2
    return float(np.sqrt(problem.eps0 / (T * moment)))


def cases(context: Context) -> Iterator[Case]:
    runs, hardest = context.pick(256, 1024, 4096), context.problem("max of x", d=_HORIZON)
    for problem in (hardest, *suite(context)):
        for factor in (1.0,) if problem.n > 1000 else _STEPS:
            given = {"eta": factor * best_step(problem, _HORIZON), "series": _STEPS[factor]}
            name, role = f"{problem.name}, {_STEPS[factor]}", "tight" * (problem is hardest)
            yield Case(problem, given | {"last": _HORIZON, "replicates": runs}, name, role)
    free = context.problem("|x|", start=1.0, radius=1e3).with_noise(1.0)
    given = {"eta": 0.5, "last": 1000, "replicates": runs}
    yield Case(free, given, "|x| far from its boundary", "tight")


def jensens_gap(case: Case, observed: Sequence[Observation]) -> Iterator[Observation]:
    """Take it at its largest over the runs, or in expectation where that is exact."""
    mean, average = (
        [s for s in observed if s.quantity == f"{of}-excess"] for of in ("mean", "average")
    )
    for lower, upper in zip(average, mean, strict=True):
        if not lower.is_limit:
            gap = (lower.values - upper.values).reshape(len(lower), -1).max(axis=1)
            floor = 1e-12 * np.max(upper.values) + 1e3 * lower.floor
            yield Observation("jensen", gap, lower.symbols, updates=lower.updates, floor=floor)


EXPERIMENT = sgdcheck.experiment(
    "any_step",
    "projected SGD with the constant step eta",
    method=lambda eta: sgdcheck.sgd(eta),
    parameters={"eta": Range(1e-3, 10)},
    where=DISTANCE,
    record=["mean-excess", "average-excess"],
    derive=jensens_gap,
    cases=cases,
    quantities={
        **QUANTITIES,
        "jensen": (
            r"f(\bar x_T)-\frac{1}{T}\sum_{t<T}f(x_t)",
            "Jensen's gap, at its largest over all runs",
        ),
    },
    **SETTING,
)


def proof_cases(context: Context) -> Iterator[Case]:
    noisy = context.problem("|x|", start=1.0, radius=2.0).with_noise(0.7, signs=True)
    for problem, name in ((noisy, "|x|, noise ±0.7"), (context.problem("diabetes in a box"), "")):
        yield Case(problem, {"eta": best_step(problem, 300), "last": 300, "replicates": 192}, name)


def terms_of_update(case: Case, at: Mapping[str, Any]) -> dict[str, Any]:
    problem, x, method = case.problem, at["iterate"], sgdcheck.sgd(case["eta"])
    drawn, chances = sgdcheck.stochastic_gradients(problem, x)
    exact, error = problem.gradients(x), x - problem.w_star
    after = sgdcheck.next_iterates(problem, x, method)[0] - problem.w_star
    vectors = {"stepped": error - case["eta"] * drawn, "next": after, "moment": drawn}
    means = {name: chances @ np.vecdot(v, v) for name, v in vectors.items()}
    known = {"excess": at["excess"], "now": at["distance"]}
    return means | known | {"slope": exact @ error, "gradient": exact @ exact}


def terms_of_runs(case: Case, records: Mapping[str, Any], T: Any) -> dict[str, Any]:
    return {
        "average": records["average-excess"][T].mean(axis=1),
        "mean": np.cumsum(records["excess"].mean(axis=1))[T - 1] / T,
        "distance": records["distance"][T].mean(axis=1),
    }


TERMS = {
    "excess": "f(x_t)-f^*",
    "slope": r"\langle\nabla f(x_t),x_t-x^*\rangle",
    "now": r"\|x_t-x^*\|^2",
    "stepped": r"\mathbb{E}_t\|y_{t+1}-x^*\|^2",
    "next": r"\mathbb{E}_t\|x_{t+1}-x^*\|^2",
    "moment": r"\mathbb{E}_t\|g_t\|^2",
    "gradient": r"\|\nabla f(x_t)\|^2",
    "average": QUANTITIES["average-excess"][0],
    "mean": QUANTITIES["mean-excess"][0],
    "distance": QUANTITIES["distance"][0],
}
_PROGRESS = "(now - next)/(2*eta)"

PROOF = sgdcheck.Proof(
    id="proof-of-projected-sgd",
    title="Where the proof for projected SGD loses",
    caption="At the last update, Jensen's inequality is the costliest line on both problems. On "
    "|x| it is the only loss, because the iterates straddle the minimiser and their mean is better "
    "than they are.",
    terms=TERMS,
    update=[
        "excess",
        Step("<=", "slope", "convexity", "A convex function lies above its tangent at $x_t$."),
        Step(
            "==",
            "(now - stepped)/(2*eta) + eta/2*moment",
            "expansion",
            r"Expand the square of $y_{t+1}-x^*=x_t-x^*-\eta g_t$, and use "
            r"$\mathbb{E}_tg_t=\nabla f(x_t)$.",
        ),
        Step(
            "<=",
            f"{_PROGRESS} + eta/2*moment",
            "projection",
            "Projecting onto a convex set moves no point away from $x^*$, which lies in the set.",
        ),
        Step(
            "<=",
            f"{_PROGRESS} + eta/2*(gradient + sigma**2)",
            "variance ≤ σ²",
            r"The second moment is the squared mean plus the variance, which is at most "
            r"$\sigma^2$.",
        ),
        Step(
            "<=",
            f"{_PROGRESS} + eta/2*(G**2 + sigma**2)",
            "gradient ≤ G",
            r"By hypothesis, $\|\nabla f(x_t)\|\leq G$.",
        ),
    ],
    run=[
        "average",
        Step("<=", "mean", "Jensen's inequality", "Jensen's inequality, since $f$ is convex."),
        Step(
            "<=",
            "(D**2 - distance)/(2*eta*T) + eta/2*(G**2 + sigma**2)",
            "sum",
            "Take expectations in line 5, and average over the updates. The distances telescope.",
            sums=True,
            in_expectation=True,
        ),
        Step(
            "<=",
            f"{_START} + {_STEP_TERM}",
            "last distance",
            "Drop the last squared distance, which is subtracted.",
        ),
    ],
    cases=proof_cases,
    record=["excess", "average-excess", "distance"],
    of_update=terms_of_update,
    of_runs=terms_of_runs,
)


PROJECTED_SGD_ANY_STEP = sgdcheck.claim(
    "With any constant step size, the excess loss averaged over T iterates is at most a term that "
    "falls like 1/T, plus a floor that grows with the step size.",
    id="projected-sgd-any-step",
    source="Kale, section 3",
    experiment=EXPERIMENT,
    quantity="mean-excess",
    bound=f"{_START} + {_STEP_TERM}",
    regime=(),
    proof=PROOF,
    parts={"1/T term": dominant(_START), "step term": dominant(_STEP_TERM)},
)


PROJECTED_JENSEN = sgdcheck.claim(
    "The loss at the mean of the iterates is at most the mean of their losses.",
    id="projected-jensen",
    source="Kale, section 3",
    experiment=EXPERIMENT,
    quantity="jensen",
    bound="0",
    assumes=(Assumption.CONVEX,),
)


PROJECTED_OPTIMAL_STEP = sgdcheck.claim(
    "The step size that makes the bound's two terms equal gives the smallest bound.",
    id="projected-optimal-step",
    source="Kale, section 3",
    experiment=EXPERIMENT,
    quantity="mean-excess",
    bound=PROJECTED_SGD_ANY_STEP.statement.bound,
    left=PROJECTED_SGD.statement.bound,
)
