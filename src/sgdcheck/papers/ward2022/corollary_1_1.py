"""Corollary 1.1: SGD with the constant step that it prescribes for a target, for its budget."""

from collections.abc import Iterator

import sgdcheck
from sgdcheck import Case, Context, Erratum, Problem, Range, Statement

from ._problems import STRONGLY_CONVEX_SUM, strongly_convex
from ._regimes import NOISE_DOMINATES
from .theorem_1 import SGD_CONSTANT_STEP

CHAPTER = "steps"


def at_three_targets(problem: Problem, context: Context, role: str = "") -> Iterator[Case]:
    for share in dict.fromkeys((0.5, 2**-4, context.eps)):
        series = f"ε/ε₀ = {share:.3g}"
        yield Case(problem, {"share": share, "series": series}, f"{problem.name}, {series}", role)


def cases(context: Context) -> Iterator[Case]:
    rare = context.problem("rare curvature", kappa=1000, sigma=0.0)
    yield from at_three_targets(rare, context, "tight")
    yield Case(rare, {"share": 0.99}, "rare curvature, ε/ε₀ = 0.99", "tight")
    for problem in strongly_convex(context):
        yield from at_three_targets(problem, context)


EXPERIMENT = sgdcheck.experiment(
    "corollary_1_1",
    "SGD with Corollary 1.1's constant step eta for the target eps, read after its T updates",
    method=lambda eta: sgdcheck.sgd(eta),
    on=STRONGLY_CONVEX_SUM,
    parameters={"share": Range(1e-4, 0.999)},
    where={
        "eps": lambda share, eps0: share * eps0,
        "eta": sgdcheck.FORMULAS["constant_step"],
        "T": sgdcheck.FORMULAS["constant_budget"],
    },
    cases=cases,
    on_data=at_three_targets,
    symbols={"eps": "the target error", "share": "eps/eps0", "T": "the prescribed budget"},
    label="SGD",
)


SGD_TUNED_STEP = sgdcheck.claim(
    "With a constant step size chosen for a target ε, the expected squared error is at most ε "
    "after the stated number of updates.",
    id="sgd-tuned-step",
    source="Ward, Corollary 1.1",
    experiment=EXPERIMENT,
    quantity="distance",
    bound="eps",
    when="eps <= eps0",
    regime="eps <= eps0/2",
    sharper={"chapter 8": [Statement("distance", "<=", "eps")]},
    parts={"with noise": (NOISE_DOMINATES, "eps <= eps0/2")},
)


SGD_TUNED_STEP_PROOF = sgdcheck.claim(
    "With the Corollary's step size and number of updates, Theorem 1's bound is itself at most "
    "the target ε.",
    id="sgd-tuned-step-proof",
    source="Ward, from Theorem 1 to Corollary 1.1",
    quote=(
        "Optimizing the step-size η to balance the two error terms results in the following "
        "sharp convergence rate."
    ),
    experiment=EXPERIMENT,
    quantity="distance",
    bound="eps",
    when="eps <= eps0",
    left=SGD_CONSTANT_STEP.statement.bound,
    criterion=True,
    correction=Erratum(
        "The Corollary is true for ε ≤ ε₀. Summing the geometric series only to t multiplies "
        "the theorem's floor by 1 − ρᵗ, where ρ is its contraction factor, and that sharper "
        "bound gives ε.",
        printed=(
            "For ε ≤ ε₀/e, Corollary 1.1 follows from Theorem 1. For a larger ε the theorem's two "
            "terms can come close to ε and ε/2 at the Corollary's step and budget, and so give "
            "only 1.5 ε."
        ),
        corrected_by="sgd-tuned-step",
        fault="gap in a proof",
    ),
)
