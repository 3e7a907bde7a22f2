"""The budgets of Corollary 1.1 and Proposition 1.1, and the remarks that compare them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Erratum, Observation, Problem

from ._problems import STRONGLY_CONVEX_SUM, named
from ._regimes import NOISE_DOMINATES
from .theorem_1 import SGD_CONSTANT_STEP

if TYPE_CHECKING:
    import pandas as pd

CHAPTER = "steps"

_DRAWN_K = 10


def cases(context: Context) -> Iterator[Case]:
    def rare(kappa: int, sigma: float = 1.0) -> Problem:
        return context.problem("rare curvature", kappa=kappa, sigma=sigma, L=kappa)

    hard = [replace(rare(1), name="unit constants"), replace(rare(100), name="L/μ = 100")]
    for problem in hard + named(context, "Gaussian", "diabetes"):
        for K in (1, 2, 3, 4, 6, 8, _DRAWN_K):
            yield Case(problem, {"K": K}, f"{problem.name}, K = {K}", "tight" * (problem in hard))
    for kappa in sgdcheck.log_times(1000, context.pick(4, 7, 13)).tolist():
        for noise in np.logspace(-2, 3, context.pick(4, 6, 11)):
            yield Case(rare(kappa, noise**0.5), {"K": 6}, f"map {kappa} {noise:g}", "illustration")


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, K, exact = case.problem, case["K"], sgdcheck.ExactSGD(case.problem)
    eps, L, mu = problem.eps0 / 2**K, problem.constants.L_max, problem.constants.mu
    T, levels = sgdcheck.constant_budget(problem, eps), sgdcheck.piecewise_schedule(problem, K)
    steps: dict[str, Any] = {
        "constant": sgdcheck.constant_step(problem, eps),
        "piecewise": levels,
        "best constant": exact.best_step(eps),
    }
    times = {name: exact.hitting_times(step, [eps])[0] for name, step in steps.items()}
    symbols = {"K": K, "eps": eps, "T": T, "best": times["best constant"]}
    targets = problem.eps0 / 2.0 ** np.arange(1, K + 1)
    unrounded = np.sum(2 * (L / mu + problem.constants.sigma2 / (mu**2 * targets)))
    yield Observation("stages", sum(levels.lengths), symbols, problem.name)
    yield Observation("unrounded", unrounded, symbols, problem.name)
    yield Observation("best", times["best constant"], symbols, problem.name)
    budgets = {"constant, prescribed": T, "piecewise, prescribed": sum(levels.lengths)}
    for name, time in (budgets | times).items():
        yield Observation("race", time, symbols, name)
    for name, step in steps.items() if K == _DRAWN_K else ():
        t = sgdcheck.log_times(T, 60)
        yield Observation("distance", exact.errors(step, t.tolist()), symbols | {"t": t}, name)


def _room_in_the_budget(runs: "pd.DataFrame") -> str:
    best = runs[runs["quantity"] == "best"]
    room = (best["T"] / best["value"]).groupby(best["role"]).max().map(sgdcheck.span)
    return (
        f"The best constant step size beats the Corollary's budget by a factor of up to "
        f"{room['real']} on the diabetes data, but of at most {room['tight']} on the hard problems."
    )


EXPERIMENT = sgdcheck.experiment(
    "budgets",
    "SGD towards the error eps0/2^K, by Corollary 1.1, Proposition 1.1 and the best constant step",
    cases=cases,
    measure=measure,
    on=STRONGLY_CONVEX_SUM,
    symbols={
        "K": "the number of halvings of the error",
        "eps": "the target, eps0/2^K",
        "T": "Corollary 1.1's budget for it",
        "best": "the updates that the best constant step takes",
    },
    quantities={
        "stages": (
            r"\sum_J \lceil T_J \rceil",
            "the length of Proposition 1.1's levels, each rounded up",
        ),
        "unrounded": (r"\sum_J T_J", "the levels' total length before rounding"),
        "best": (
            r"T_{\mathrm{best}}",
            "the best constant step size's hitting time",
        ),
        "race": (r"\mathrm{hitting\ time}", "a schedule's hitting time, or its budget"),
        "distance": SGD_CONSTANT_STEP.experiment.quantities["distance"],
    },
    against="K",
    label="piecewise",
)


# The comparison after Proposition 1.1, from three levels on.
PIECEWISE = "2*K*(L/mu + 2*sigma2*2**K/(K*mu**2*eps0))"
CONSTANT = "2*K*(L/mu + sigma2*2**K/(mu**2*eps0))"

PIECEWISE_BEATS_CONSTANT = sgdcheck.claim(
    "If there is noise and the error must be halved at least three times, the paper allows the "
    "piecewise schedule fewer updates than a constant step size.",
    id="piecewise-beats-constant",
    source="Ward, after Proposition 1.1",
    experiment=EXPERIMENT,
    quantity="stages",
    relation="<",
    bound=CONSTANT,
    when=("K >= 3", "sigma2 > 0"),
    left=PIECEWISE,
)


PIECEWISE_BEATS_CONSTANT_PRINTED = sgdcheck.claim(
    "However often the error must be halved, the paper allows the piecewise schedule fewer "
    "updates than a constant step size.",
    id="piecewise-beats-constant-printed",
    source="Ward, after Proposition 1.1, as printed",
    quote=(
        "… while the constant step-size schedule requires a larger number of iterations $T' = "
        r"2K(\frac{L}{\mu} + \frac{\sigma^2}{\mu^2 \epsilon_0} 2^K)$."
    ),
    experiment=EXPERIMENT,
    quantity="stages",
    relation="<",
    bound=CONSTANT,
    left=PIECEWISE,
    correction=Erratum(
        "Add K ≥ 3 and σ > 0.",
        printed="T and T′ differ only in a factor 2/K on the noise term, "
        "which is no gain for K ≤ 2.",
        corrected_by=PIECEWISE_BEATS_CONSTANT.id,
        fault="missing hypothesis",
    ),
)


PIECEWISE_TOTAL = sgdcheck.claim(
    "The lengths of the schedule's levels add up to the paper's total, less a constant.",
    id="piecewise-total",
    source="Ward, Proposition 1.1",
    title="The levels add up to the printed total, less a constant",
    caption="Once noise dominates, each further halving of the error doubles the length of the "
    "schedule.",
    experiment=EXPERIMENT,
    quantity="unrounded",
    relation="==",
    bound=f"{PIECEWISE} - 4*sigma2/(mu**2*eps0)",
    credit="The constant that is subtracted is ours.",
)

PIECEWISE_IS_FASTER = sgdcheck.claim(
    "Where noise dominates, the piecewise schedule can need fewer updates than Corollary 1.1 "
    "prescribes for the same target.",
    id="piecewise-is-faster",
    source="Ward, after Proposition 1.1",
    quote=(
        "… when the region of confusion dominates the condition number, piecewise constant "
        "decreasing step-size schedules can outperform constant step-size schedules."
    ),
    experiment=EXPERIMENT,
    quantity="stages",
    relation="<",
    bound="T",
    when=NOISE_DOMINATES,
    criterion=True,
    kind="exists",
)


FIXED_STEP_UNIMPROVABLE = sgdcheck.claim(
    "No constant step size reaches the target more than ten times sooner than Corollary 1.1 "
    "guarantees. The paper speaks of the worst case, and we try single problems.",
    id="fixed-step-unimprovable",
    source="Ward, after Corollary 1.1",
    quote=(
        "While this convergence rate cannot really be improved in the setting where the "
        "stepsize is fixed …"
    ),
    experiment=EXPERIMENT,
    quantity="best",
    relation=">=",
    bound="T/10",
    conclusion=_room_in_the_budget,
    kind="remark",
    expected="depends",
)
