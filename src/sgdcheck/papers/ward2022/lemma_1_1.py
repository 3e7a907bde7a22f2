"""Lemma 1.1: gradient descent with the fixed step eta/b on a smooth function."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Family, Problem, Range, Step

from ._problems import smooth
from ._regimes import INFORMATIVE

CHAPTER = "batch_adagrad"

BOUND = "2*b*Delta/(eta*T)"
BUMP = {"L": Range(0.1, 10), "slope": Range(1e-3, 10), "last": Range(1, 300, integer=True)}
_STEP = {"eta": Range(0.1, 10), "b": Range(0.01, 300)}


def bump(L: float, slope: float, last: int, eta: float = 1.0, b: float = 1.0) -> Problem:
    """Build the function on which every iterate of gradient descent meets the same slope."""
    return sgdcheck.bundled_problem("bump", L=L, slopes=slope, steps=np.full(last - 1, eta / b))


def steep_bump(last: int) -> Problem:
    """Build a bump for the step 1 = 1/L that starts above its bound, which then is not vacuous."""
    slopes = np.append(1.25, np.ones(last - 1))
    return sgdcheck.bundled_problem("bump", L=1.0, slopes=slopes, steps=slopes[1:])


def at_ratio(problem: Problem, ratio: float, last: int, name: str = "", role: str = "") -> Case:
    series = f"b = {ratio:g} ηL"
    given = {"eta": 1.0, "b": ratio * problem.constants.L_F, "last": last}
    return Case(
        problem,
        given | {"series": "" if name else series},
        name or f"{problem.name}, {series}",
        role,
    )


def at_two_steps(problem: Problem, context: Context) -> list[Case]:
    return [at_ratio(problem, ratio, context.pick(300, 1000, 10_000)) for ratio in (1, 10)]


def cases(context: Context) -> Iterator[Case]:
    for problem in smooth(context):
        yield from at_two_steps(problem, context)
    for ratio in (0.4, 0.5, 0.6):
        yield at_ratio(context.problem("parabola"), ratio, 60, role="tight")
    for name in ("diabetes", "breast cancer"):
        yield at_ratio(context.problem(name), 0.45, 60)
    yield at_ratio(bump(1.0, 1.0, 20), 1, 20, "bump", "tight")
    yield at_ratio(steep_bump(400), 1, 400, "steep bump", "tight")
    unit = context.problem("parabola", start=2**0.5)
    yield at_ratio(unit, 1, context.pick(8, 20, 40), "worst case", "worst-case")


EXPERIMENT = sgdcheck.experiment(
    "lemma_1_1",
    "gradient descent with the fixed step eta/b",
    method=lambda eta, b: sgdcheck.sgd(eta / b),
    on="smooth, nonconvex",
    parameters=_STEP,
    record=["least-gradient", "gradient"],
    cases=cases,
    families=[Family("bump", BUMP | _STEP, bump)],
    on_data=at_two_steps,
    symbols={"eta": "the step size's numerator", "b": "the step size's denominator"},
    against="T",
    label="GD",
)


def proof_cases(context: Context) -> Iterator[Case]:
    yield at_ratio(bump(1.0, 1.0, 20), 1, 20, "Bump, step size 1/L")
    yield at_ratio(context.problem("diabetes Cauchy"), 2, 20, "Diabetes Cauchy, step size 1/(2L)")


def terms_of_update(case: Case, at: Mapping[str, Any], method: Any) -> dict[str, Any]:
    problem, w = case.problem, at["iterate"]
    (after,), _ = sgdcheck.next_iterates(problem, w, method)
    return {"now": problem.values(w), "next": problem.values(after), "gradient": at["gradient"]}


def terms_of_run(case: Case, records: Mapping[str, Any], T: Any) -> dict[str, Any]:
    F0, FT = (case.problem.values(records["iterate"][time, 0]) for time in (0, T))
    least, mean = (records[f"{name}-gradient"][T, 0] for name in ("least", "mean"))
    return {"least": least, "mean": mean, "F0": F0, "FT": FT}


RECORDED = ("gradient", "least-gradient", "mean-gradient")
TERMS = {
    "now": "F(w_t)",
    "next": "F(w_{t+1})",
    "gradient": r"\|\nabla F(w_t)\|^2",
    "least": EXPERIMENT.quantities["least-gradient"].latex,
    "mean": EXPERIMENT.quantities["mean-gradient"].latex,
    "F0": "F(w_0)",
    "FT": "F(w_T)",
}
MINIMUM = Step("<=", "mean", "minimum ≤ mean", "A minimum is at most the mean.")
LOWER_BOUND = "lower bound F*"

PROOF = sgdcheck.Proof(
    id="proof-of-lemma-1-1",
    caption=(
        "At the bump's last update, the descent lemma is the only line that loses anything. "
        "On real data the main loss is that the minimum lies far below the mean."
    ),
    terms=TERMS,
    where={"h": "eta/b"},
    update=[
        "next",
        Step(
            "<=",
            "now - h*gradient + L*h**2/2*gradient",
            "smoothness",
            r"Apply the descent lemma to the update $-h\nabla F(w_t)$.",
        ),
        Step("<=", "now - h/2*gradient", "step below 1/L", r"By hypothesis, $hL\leq1$."),
    ],
    run=[
        "least",
        MINIMUM,
        Step(
            "<=",
            "2*(F0 - FT)/(h*T)",
            "sum",
            "Sum line 2 over the updates. The values of $F$ telescope.",
            sums=True,
        ),
        Step("<=", BOUND, LOWER_BOUND, r"Use $F(w_T)\geq F^*$."),
    ],
    cases=proof_cases,
    record=RECORDED,
    of_update=lambda case, at: terms_of_update(
        case, at, sgdcheck.sgd(case["eta"] / case["b"], sgdcheck.FullBatch())
    ),
    of_runs=terms_of_run,
)


SOLVED_FOR_THE_TARGET = (
    "The paper gives the number of updates that reach a target, and we solve that for the target."
)

GD_FIXED_STEP = sgdcheck.claim(
    "On a smooth function, gradient descent with a step size of at most 1/L finds a squared "
    "gradient norm of order 1/T within T updates.",
    id="gd-fixed-step",
    source="Ward, Lemma 1.1",
    experiment=EXPERIMENT,
    quantity="least-gradient",
    bound=BOUND,
    when="b >= eta*L",
    proof=PROOF,
    regime=INFORMATIVE,
    credit=SOLVED_FOR_THE_TARGET,
)


GD_DIVERGES = sgdcheck.claim(
    "With a step size of 2/L or more, gradient descent can fail: on some smooth function the "
    "gradient never shrinks.",
    id="gd-diverges",
    source="Ward, Lemma 1.1",
    experiment=EXPERIMENT,
    quantity="gradient",
    relation=">=",
    bound="first",
    when="b <= eta*L/2",
    kind="exists",
)
