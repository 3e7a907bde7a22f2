"""Algorithm 2: Strohmer and Vershynin's rate, with the floor that an inconsistent system adds."""

from collections.abc import Iterator

import numpy as np

import sgdcheck
from sgdcheck import Assumption, Case, Context, Family, Problem, Range

from ._problems import STRONGLY_CONVEX_SUM, consistent, named
from ._regimes import rate_and_floor

CHAPTER = "kaczmarz"


def cases(context: Context) -> Iterator[Case]:
    yield Case(context.problem("identity", d=10), role="tight")
    parallel = context.problem("two rows", r1=1.0, r2=1.0, y=2.0, w0=10.0)
    yield Case(parallel, name="two parallel lines", role="tight")
    yield from map(Case, consistent(context) + named(context, "Gaussian", "diabetes"))


def least_residual(problem: Problem) -> float:
    if Assumption.QUADRATIC not in problem.assumptions or problem.constants.mu_min:
        raise sgdcheck.InputError("needs a linear system: the squared loss without a ridge")
    if Assumption.CONSISTENT in problem.assumptions:
        return 0.0
    return float(np.linalg.norm(problem.rows @ problem.w_star - problem.targets))


EXPERIMENT = sgdcheck.experiment(
    "randomized_kaczmarz",
    "the Kaczmarz method, drawing row i in proportion to |a_i|^2; a user's step relaxes the "
    "projection",
    method=lambda L_i: sgdcheck.kaczmarz(sgdcheck.Weighted(L_i, corrected=False)),
    on=STRONGLY_CONVEX_SUM,
    where={
        "residual": least_residual,
        "smin": lambda n, mu: np.sqrt(n * mu),
        "fro": lambda n, L_mean: np.sqrt(n * L_mean),
    },
    updates="max(12*L_mean/mu, 100)",
    cases=cases,
    families=[
        Family(
            "identity",
            {"d": Range(1, 3, integer=True), "scale": Range(0.1, 10)},
            lambda d, scale: sgdcheck.bundled_problem("identity", d=d, scale=scale),
        )
    ],
    on_data=lambda problem, context: [Case(problem)],
    symbols={
        "smin": (r"s_{\min}", "the smallest singular value of A"),
        "fro": (r"\|A\|_F", "the Frobenius norm of A"),
        "residual": (r"\|r\|", "the norm of the least residual"),
    },
    label="randomized Kaczmarz",
)


_RATE, _FLOOR = "(1 - smin**2/fro**2)**t*eps0", "residual**2/smin**2"

KACZMARZ_RANDOMIZED = sgdcheck.claim(
    "The expected squared error of randomized Kaczmarz falls linearly, down to a noise floor that "
    "is zero if the system has a solution.",
    id="kaczmarz-randomized",
    source="Ward, Algorithm 2",
    experiment=EXPERIMENT,
    quantity="distance",
    bound=f"{_RATE} + {_FLOOR}",
    parts=rate_and_floor(_RATE, _FLOOR),
    credit=(
        "Ward gives no formula. The rate is Strohmer and Vershynin's, and the floor Zouzias and"
        " Freris's."
    ),
)
