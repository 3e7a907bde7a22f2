"""Alternating projections onto two hyperplanes through the origin, and Aronszajn's rate."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation, Problem

CHAPTER = "kaczmarz"

_ROUNDS = np.arange(1, 21)


def hyperplanes(rows: Any) -> Problem:
    problem = sgdcheck.bundled_problem("least squares", rows=rows, targets=np.zeros(2))
    return replace(problem, name="two hyperplanes")


def cases(context: Context) -> Iterator[Case]:
    for degrees in (10, 25, 45):
        rows = [[1, 0], [np.cos(angle := np.radians(degrees)), np.sin(angle)]]
        yield Case(hyperplanes(rows), name=f"θ = {degrees}°", role="tight")
    random = 1 + context.rng("pair").standard_normal((2, 10))
    yield Case(hyperplanes(random), name="two rows in 10 dimensions")
    zeros = context.problem("digits").rows[[0, 10]]
    yield Case(hyperplanes(zeros), name="two images of a 0", role="real")


def measure(case: Case, context: Context) -> Iterator[Observation]:
    """The operator's columns are the runs from each basis vector."""
    rows, basis, times = case.problem.rows, np.eye(case.problem.d), 2 * _ROUNDS
    method = sgdcheck.kaczmarz(sgdcheck.Cyclic())
    runs = [context.run(replace(case.problem, start=e), method, times, ["iterate"]) for e in basis]
    powers = np.concatenate([records["iterate"] for records in runs], axis=1)
    onto_both = basis - np.linalg.pinv(rows) @ rows
    theta = np.arccos(abs(rows[0] @ rows[1]) / np.prod(np.linalg.norm(rows, axis=1)))
    norms = np.linalg.norm(powers - onto_both, ord=2, axis=(1, 2))
    yield Observation("norm", norms, {"k": _ROUNDS, "theta": theta}, updates=times, floor=1e-11)


EXPERIMENT = sgdcheck.experiment(
    "two_hyperplanes",
    "k rounds of projecting onto one hyperplane and then the other",
    cases=cases,
    measure=measure,
    symbols={"k": "the number of rounds", "theta": "the angle between the hyperplanes"},
    quantities={
        "norm": (r"\|(P_2P_1)^k-P\|", "the distance from the projection onto their intersection")
    },
    against="k",
    label="cyclic Kaczmarz",
)


TWO_HYPERPLANES = sgdcheck.claim(
    "Projecting onto two hyperplanes in turn converges linearly, at a rate that the angle between "
    "them fixes exactly.",
    id="two-hyperplanes",
    source="Ward, section 1.1.2",
    experiment=EXPERIMENT,
    quantity="norm",
    relation="==",
    bound="cos(theta)**(2*k - 1)",
    credit=(
        "Ward gives no formula. The rate is Aronszajn's, and Kayalar and Weinert showed it to "
        "be exact."
    ),
)
