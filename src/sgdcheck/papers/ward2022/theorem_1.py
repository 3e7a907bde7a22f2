"""Theorem 1: SGD with a constant step on a strongly convex sum."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import asin, ceil, sqrt
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Erratum, Problem, Range, Step

from ._problems import STRONGLY_CONVEX_SUM, strongly_convex
from ._regimes import dominant, rate_and_floor

CHAPTER = "steps"

RATE, FLOOR = "(1 - 2*eta*mu*(1 - eta*L))", "eta*sigma2/(mu*(1 - eta*L))"
SHARP_RATE = "(1 - 2*eta*mu*(1 - sqrt(eta*L/2)))"
SHARP_FLOOR = "eta*sigma2/(mu*(sqrt(2) - sqrt(eta*L))**2)"
# The error settles on its floor within about this many updates.
UNTIL_SETTLED = "max(12/(eta*mu), 100)"


def at_three_steps(problem: Problem, context: Context, role: str = "") -> Iterator[Case]:
    for share in (0.5, 0.1, 0.02):
        given = {"eta": share / problem.constants.L_max, "series": (series := f"ηL = {share:g}")}
        yield Case(problem, given, f"{problem.name}, {series}", role)


def on_the_cones(eta: float, context: Context) -> Case:
    """Fit the widest cone to the angle by which a row throws an iterate that lies at the floor."""
    tilt, r = 0.25, sqrt(eta / 2)
    cones = context.problem("cones", count=300, tilt=tilt, angle=1.15 * asin(2 * r * tilt))
    last = 3 / (eta * cones.constants.mu * (1 - r))  # SHARP_RATE to this power is exp(-6)
    runs = context.pick(256, 2048 if context.is_paper else 1024, 8192)
    return Case(
        cones, {"eta": eta, "last": last, "replicates": runs}, f"cones, ηL = {eta}", "tight"
    )


def cases(context: Context) -> Iterator[Case]:
    rare = context.problem("rare curvature", kappa=10, sigma=0.1)
    yield from at_three_steps(rare, context, "tight")
    for problem in strongly_convex(context):
        yield from at_three_steps(problem, context)
    for eta in (0.75, 0.5, 0.45, 0.25, 0.9, 1.2, 1.5):
        hinges = context.problem("two hinges")
        yield Case(hinges, {"eta": eta, "last": 20}, f"two hinges, ηL = {eta}", "tight")
    # A user's bound gets only the step size at which Theorem 1 is tightest, to save time.
    for eta in (0.25, 0.5, 0.9, 1.2, 1.5) if context.is_paper else (0.5,):
        yield on_the_cones(eta, context)
    for eta in (1.2, 1.5, 1.9):
        yield Case(rare, {"eta": eta}, f"rare curvature, long step ηL = {eta}", "tight")
    at_rest = context.problem("rare curvature", kappa=1, sigma=0.1, w0=0.0)
    yield Case(
        at_rest, {"eta": 2.002, "last": 10**4}, "rare curvature, just beyond ηL = 2", "tight"
    )
    roles = {"worst of two components": "worst-case", "rare curvature": "tight"}
    for sigma, (name, role) in product((0, 1), roles.items()):
        rare = context.problem("rare curvature", kappa=10, sigma=sigma)
        yield Case(rare, {"eta": 0.5, "last": 4, "series": name}, f"σ = {sigma}: {name}", role)


EXPERIMENT = sgdcheck.experiment(
    "theorem_1",
    "SGD with the constant step eta, drawing components uniformly with replacement",
    method=lambda eta: sgdcheck.sgd(eta),
    on=STRONGLY_CONVEX_SUM,
    parameters={"eta": Range(1e-4, 4)},
    updates=UNTIL_SETTLED,
    cases=cases,
    on_data=at_three_steps,
    label="SGD",
)


def proof_cases(context: Context) -> Iterator[Case]:
    rare = context.problem("rare curvature", kappa=10, sigma=0.1)
    for problem, runs in ((rare, 6144), (context.problem("wine"), 96)):
        eta = 1 / (2 * problem.constants.L_max)
        last = ceil(8 / (eta * problem.constants.mu))  # by which the bound has reached its floor
        yield Case(problem, {"eta": eta, "last": last, "replicates": runs})


def terms_of_update(case: Case, at: Mapping[str, Any]) -> dict[str, Any]:
    problem, w = case.problem, at["iterate"]
    drawn, chances = sgdcheck.stochastic_gradients(problem, w)
    at_minimiser, _ = sgdcheck.stochastic_gradients(problem, problem.w_star)
    after, _ = sgdcheck.next_iterates(problem, w, sgdcheck.sgd(case["eta"]))
    vectors = {"next": after - problem.w_star, "moment": drawn, "change": drawn - at_minimiser}
    means = {name: chances @ np.vecdot(v, v) for name, v in vectors.items()}
    return {"error": at["distance"], "slope": (w - problem.w_star) @ problem.gradients(w), **means}


TERMS = {
    "error": r"\|e_t\|^2",
    "next": r"\mathbb{E}_t\|e_{t+1}\|^2",
    "slope": r"\langle e_t,\nabla F(w_t)\rangle",
    "moment": r"\mathbb{E}_t\|g_t\|^2",
    "change": r"\mathbb{E}_t\|g_t-g_t^*\|^2",
    "distance": r"\mathbb{E}\|e_t\|^2",
}


# The proof of Theorem 1, after Needell, Srebro and Ward.
PROOF = sgdcheck.Proof(
    id="proof-of-theorem-1",
    title="Where the proof of Theorem 1 loses on two problems",
    caption="Splitting off the noise is the costliest line on these two problems, at the step "
    "size 1/(2L), though not on every problem. On the wine data strong convexity loses too, "
    "because most directions curve more than μ says.",
    terms=TERMS,
    where={"rho": RATE},
    discount="rho",
    update=[
        "next",
        Step(
            "==",
            "error - 2*eta*slope + eta**2*moment",
            "expansion",
            r"Expand the square of $e_{t+1}=e_t-\eta g_t$, and use "
            r"$\mathbb{E}_tg_t=\nabla F(w_t)$.",
        ),
        Step(
            "<=",
            "error - 2*eta*slope + 2*eta**2*change + 2*eta**2*sigma2",
            "splitting off the noise",
            r"Write $g_t=(g_t-g_t^*)+g_t^*$, and use $\|u+v\|^2\leq2\|u\|^2+2\|v\|^2$ and "
            r"$\mathbb{E}_t\|g_t^*\|^2=\sigma^2$.",
        ),
        Step(
            "<=",
            "error - 2*eta*(1 - eta*L)*slope + 2*eta**2*sigma2",
            "co-coercivity",
            r"A convex, $L$-smooth component has $\|g_t-g_t^*\|^2\leq L\langle e_t,g_t-g_t^*"
            r"\rangle$, and $\mathbb{E}_tg_t^*=\nabla F(w^*)=0$.",
        ),
        Step(
            "<=",
            "rho*error + 2*eta**2*sigma2",
            "strong convexity",
            r"Strong convexity gives $\langle e_t,\nabla F(w_t)\rangle\geq\mu\|e_t\|^2$. The "
            r"factor in front is negative only because $\eta L<1$.",
        ),
    ],
    run=[
        "distance",
        Step(
            "<=",
            "rho**t*eps0 + 2*eta**2*sigma2*(1 - rho**t)/(1 - rho)",
            "recursion",
            r"Take expectations in line 4, and apply it $t$ times. The contraction factor "
            r"$\rho$ lies in $[1/2,1)$, since $\mu\leq L$.",
            sums=True,
            in_expectation=True,
        ),
        Step(
            "<=",
            f"rho**t*eps0 + {FLOOR}",
            "infinite series",
            r"Replace $1-\rho^t$ by 1, and put in $1-\rho=2\eta\mu(1-\eta L)$.",
        ),
    ],
    cases=proof_cases,
    record=["distance"],
    of_update=terms_of_update,
    of_runs=lambda case, records, T: {"distance": records["distance"][T].mean(axis=1)},
)


SGD_CONSTANT_STEP = sgdcheck.claim(
    "With a constant step size below 1/L, the expected squared error of SGD falls linearly to a "
    "noise floor, which shrinks with the step size.",
    id="sgd-constant-step",
    source="Ward, Theorem 1",
    experiment=EXPERIMENT,
    quantity="distance",
    bound=f"{RATE}**t*eps0 + {FLOOR}",
    when="eta < 1/L",
    proof=PROOF,
    parts=rate_and_floor(f"{RATE}**t*eps0", FLOOR, "floor in simulation"),
)


SGD_CONSTANT_STEP_PRINTED = sgdcheck.claim(
    "Theorem 1's bound holds for every constant step size up to 1/μ.",
    id="sgd-constant-step-printed",
    source="Ward, Theorem 1, as printed",
    quote="Consider constant step-size η ≤ 1/μ.",
    experiment=EXPERIMENT,
    quantity="distance",
    bound=SGD_CONSTANT_STEP.statement.bound,
    when="eta <= 1/mu",
    correction=Erratum(
        "Ask for η < 1/L, as the theorem's source already does (Needell, Srebro and Ward, "
        "Theorem 2.1). Every later use of the theorem has η ≤ 1/(2L), so nothing else changes.",
        printed="Between 1/L and 1/μ the factor 1 − ηL is negative, and so is the floor.",
        corrected_by=SGD_CONSTANT_STEP.id,
    ),
)


SGD_SHARP_FLOOR = sgdcheck.claim(
    "For every constant step size below 2/L, the expected squared error falls linearly to a noise "
    "floor that is never above Theorem 1's.",
    id="sgd-sharp-floor",
    source="Ours, after Ward's Theorem 1",
    experiment=EXPERIMENT,
    quantity="distance",
    bound=f"{SHARP_RATE}**t*eps0 + {SHARP_FLOOR}",
    when="eta < 2/L",
    hint="(1 - sqrt(eta*L/2))*grad(w, i) - grad(w_star, i)",
    # Quadratics attain this floor as the step size vanishes, which says nothing of longer steps.
    parts=rate_and_floor(f"{SHARP_RATE}**t*eps0", SHARP_FLOOR)
    | {"floor for ηL ≥ 1/4 in simulation": (dominant(SHARP_FLOOR), "eta*L >= 1/4")},
    credit="This bound is not in Ward's paper. Chapter 3 proves it, and we do not claim that it is "
    "new. That its floor cannot be lowered is simulated, and not proved.",
)
