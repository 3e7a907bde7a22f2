"""The cyclic Kaczmarz method, and randomized Kaczmarz beside the SGD that it is said to be."""

from collections.abc import Iterator

import numpy as np

import sgdcheck
from sgdcheck import Assumption, Case, Context, Observation, Statement

from ._problems import consistent

CHAPTER = "kaczmarz"

_SWEEPS, _COMPARED = 1000, 300
_DISTANCE = r"\|w_t-w^*\|^2"


def cases(context: Context) -> Iterator[Case]:
    yield Case(context.problem("fan", n=50), role="tight")
    yield from map(Case, [*consistent(context), context.problem("diabetes")])
    yield Case(
        context.problem("Gaussian consistent"), {"relaxation": 2.1}, "overshooting", "control"
    )


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, n, relaxation = case.problem, case.problem.n, case.get("relaxation", 1.0)
    floor, last = Observation.ROUNDING * problem.eps0, n * (_SWEEPS if relaxation == 1 else 1)
    # Every update of the first two sweeps is recorded, and then a thinning sequence of them.
    t = np.union1d(np.arange(min(2 * n, last) + 1), sgdcheck.log_times(last, 60))
    errors = context.run(problem, sgdcheck.kaczmarz(sgdcheck.Cyclic(), relaxation), t)["distance"]
    symbols = {"t": t[1:], "n": n, "before": errors[:-1, 0], "eps0": problem.eps0}
    yield Observation("distance", errors[1:, 0], symbols, updates=t[1:], floor=floor)

    # The paper's components are n (a_i.w - b_i)^2. Its step gamma/|a_i|^2 is a constant one on
    # gradients that are divided by n p_i.
    rows, targets = problem.rows * np.sqrt(2 * n), problem.targets * np.sqrt(2 * n)
    scaled = context.problem("least squares", rows=rows, targets=targets, start=problem.start)
    gamma, norms2, t = relaxation / (2 * n), problem.smoothness, np.arange(1, _COMPARED + 1)
    methods = {
        "Kaczmarz": (problem, sgdcheck.kaczmarz(sgdcheck.Weighted(norms2, corrected=False))),
        "SGD": (scaled, sgdcheck.sgd(gamma * n / norms2.sum(), sgdcheck.Weighted(norms2))),
    }
    runs = {name: context.run(*pair, t, ["iterate", "distance"]) for name, pair in methods.items()}
    gap = np.sum((runs["Kaczmarz"]["iterate"] - runs["SGD"]["iterate"])[:, 0] ** 2, axis=1)
    yield Observation("gap", gap, {"t": t}, updates=t, floor=floor)
    for name, records in runs.items():
        yield Observation("both", records["distance"][:, 0], {"t": t}, name, floor=floor)


EXPERIMENT = sgdcheck.experiment(
    "cyclic_kaczmarz",
    "the Kaczmarz method in cyclic order; and at random, beside SGD with the same indices",
    cases=cases,
    measure=measure,
    symbols={
        "before": (r"\|w_{t-1}-w^*\|^2", "the squared distance at the record before"),
        "eps0": "the squared distance from the start to the solution",
        "n": "the number of rows",
        "t": "the number of updates",
    },
    quantities={
        "distance": (_DISTANCE, "the squared distance to the solution"),
        "both": (_DISTANCE, "the same, for one random run of each method"),
        "gap": (
            r"\|w_t^{\mathrm{Kaczmarz}}-w_t^{\mathrm{SGD}}\|^2",
            "the squared distance between their iterates",
        ),
    },
)


# Von Neumann's and Halperin's theorem, with a finite criterion for the limit.
_CONSISTENT = (Assumption.CONSISTENT, Assumption.STRONGLY_CONVEX)

KACZMARZ_CYCLIC = sgdcheck.claim(
    "If the system has a solution, cyclic projections converge to it. We ask that the squared "
    "error never grow, and that 1000 sweeps take it below 10⁻¹² of its start.",
    id="kaczmarz-cyclic",
    source="Ward, (1.7)",
    quote=(
        "… Halperin later extended von Neumann's convergence result to arbitrarily many "
        "hyperplanes …"
    ),
    experiment=EXPERIMENT,
    quantity="distance",
    bound="before",
    assumes=_CONSISTENT,
    criterion=True,
    also=(Statement("distance", "<=", "eps0/10**12", when=("t >= 1000*n",), assumes=_CONSISTENT),),
)


KACZMARZ_IS_SGD = sgdcheck.claim(
    "Given the same random rows, randomized Kaczmarz and SGD with importance sampling make the "
    "same iterates.",
    id="kaczmarz-is-sgd",
    source="Ward, after Algorithm 2",
    experiment=EXPERIMENT,
    quantity="gap",
    relation="==",
    bound="0",
)
