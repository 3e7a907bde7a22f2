"""The semidefinite programs of the search, in floating point."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import prod
from time import process_time
from typing import Any, NamedTuple

import clarabel
import numpy as np
from scipy import sparse

from sgdcheck.checks.certificates.obligations import doubled_matrix, gram_blocks
from sgdcheck.checks.certificates.region import NoProofError
from sgdcheck.core.arrays import Array

# An unknown is a letter with one of its terms, or an obligation with a rule and its points.
Unknown = tuple[str, ...]
SCALE = ("k", "1")
# For each obligation and each of its unknowns, a form whose coefficients are rational functions.
System = Mapping[str, Mapping[Unknown, Mapping[Any, Any]]]
# A small cost on the multipliers keeps them few and moderate.
_COST, _FEASIBLE = 1e-6, -3e-7


class Clock:
    """Counts the processor's time, so that other load on the machine changes no verdict."""

    def __init__(self, seconds: float) -> None:
        self.end = process_time() + seconds

    def remaining(self) -> float:
        if (seconds := self.end - process_time()) <= 0:
            raise NoProofError("the search for a certificate ran out of time")
        return seconds


class Solution(NamedTuple):
    values: Array
    margin: float
    duals: list[Array]


def is_signed(unknown: Unknown) -> bool:
    return unknown[0] not in ("V", "U")


@cache
def _triangle(size: int) -> tuple[Array, Array, Array]:
    """Return the entries of a symmetric matrix as Clarabel lists them, with their weights."""
    i, j = np.tril_indices(size)
    return i, j, np.where(i == j, 1, 2**0.5)


def _solve(
    costs: Array,
    equal: tuple[Array, Array],
    at_most: tuple[Array, Array],
    blocks: Sequence[Array],
    clock: Clock,
) -> Solution:
    """Minimise costs.y - margin, where no matrix `block @ y` has an eigenvalue below the margin."""
    rows = [np.pad(matrix, ((0, 0), (0, 1))) for matrix, _ in (equal, at_most)]
    cones = [clarabel.ZeroConeT(len(equal[0])), clarabel.NonnegativeConeT(len(at_most[0]))]
    for block in blocks:
        i, j, weights = _triangle(len(block))
        rows.append(np.column_stack([-block[i, j] * weights[:, None], i == j]))
        cones.append(
            clarabel.PSDTriangleConeT(len(block)) if len(i) > 1 else clarabel.NonnegativeConeT(1)
        )
    matrix = np.vstack(rows)
    matrix[np.abs(matrix) < 1e-13] = 0
    limits = np.append(equal[1], at_most[1])
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.time_limit = False, 1, clock.remaining()
    settings.chordal_decomposition_enable = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    result = clarabel.DefaultSolver(
        sparse.csc_matrix((len(costs) + 1,) * 2),
        np.append(costs, -1),
        sparse.csc_matrix(matrix),
        np.pad(limits, (0, len(matrix) - len(limits))),
        cones,
        settings,
    ).solve()
    values, duals = np.nan_to_num(result.x[:-1]), []
    ends = np.cumsum([len(part) for part in rows])
    for block, part in zip(blocks, np.split(np.nan_to_num(result.z), ends)[2:], strict=False):
        (i, j, weights), dual = _triangle(len(block)), np.zeros(block.shape[:2])
        dual[i, j] = dual[j, i] = part / weights
        duals.append(dual)
    if not np.abs(equal[0] @ values - equal[1]).max() < 1e-6:
        return Solution(values, -np.inf, duals)
    return Solution(values, least_eigenvalue(blocks, values), duals)


def least_eigenvalue(blocks: Sequence[Array], values: Array) -> float:
    return min((np.linalg.eigvalsh(block @ values)[0] for block in blocks), default=0.0)


def widest_margin(blocks: Sequence[Array], normal: Array, clock: Clock) -> Solution:
    """Find a y of moderate size with normal.y = 1, whose matrices are the most definite."""
    box = np.vstack([np.eye(len(normal)), -np.eye(len(normal))])
    return _solve(
        0 * normal, (normal[None], np.ones(1)), (box, np.full(len(box), 200)), blocks, clock
    )


class AtOnePoint:
    """The obligations for one value of each parameter. What fails here has no certificate."""

    def __init__(self, system: System, point: Sequence[float]) -> None:
        def at(polynomial: Any) -> float:
            return sum(float(c) * prod(map(pow, point, powers)) for powers, c in polynomial.items())

        self.unknowns = list(dict.fromkeys(u for forms in system.values() for u in forms))
        units = dict(zip(self.unknowns, np.eye(len(self.unknowns)), strict=True))
        zero, numbers, blocks = 0 * units[SCALE], [], []
        for forms in system.values():
            total: dict[Any, Array] = {}
            for unknown, form in forms.items():
                for key, c in form.items():
                    total[key] = total.get(key, zero) + units[unknown] * (at(c.numer) / at(c.denom))
            numbers += [row for key, row in total.items() if len(key) == 1]
            blocks += [np.array(doubled_matrix(total, names, zero)) for names in gram_blocks(total)]
        sizes = np.abs(
            np.vstack([zero, *numbers, *(row for block in blocks for row in block)])
        ).max(axis=0)
        sizes[(sizes < 1e-12) | (units[SCALE] == 1)] = 1
        self.equations = np.vstack([units[SCALE], *numbers]) / sizes
        # The last block holds the margin at or below 0.
        self.blocks = [*(block / sizes for block in blocks), zero[None, None]]
        self.used: set[Unknown] | None = None  # by the last solution

    def is_feasible(self, kept: set[Unknown], clock: Clock) -> bool:
        if self.used is not None and self.used <= kept:
            return True
        columns = [k for k, unknown in enumerate(self.unknowns) if unknown in kept]
        signed = np.array([is_signed(self.unknowns[k]) for k in columns])
        values, margin, _ = _solve(
            _COST * signed,
            (self.equations[:, columns], np.eye(1, len(self.equations))[0]),
            (-np.eye(len(columns))[signed], np.zeros(signed.sum())),
            [block[..., columns] for block in self.blocks],
            clock,
        )
        if margin >= _FEASIBLE:
            self.used = {
                self.unknowns[k] for k, y in zip(columns, values, strict=True) if abs(y) > 1e-6
            }
        return margin >= _FEASIBLE


def needed(
    system: System, points: Iterable[Sequence[float]], dispensable: Sequence[Unknown], clock: Clock
) -> list[set[Unknown]]:
    """Return the fewest unknowns that serve each point, and all that a cheap solution has used.

    The list is empty if some point has no certificate.
    """
    every, tried = {unknown for forms in system.values() for unknown in forms}, []
    for point in points:
        tried.append(AtOnePoint(system, point))
        if not tried[-1].is_feasible(every, clock):
            return []
    used = {SCALE}.union(*(point.used or () for point in tried))
    kept = every
    for group in (every - used, *({unknown} for unknown in dispensable)):
        if failed := next((p for p in tried if not p.is_feasible(kept - group, clock)), None):
            tried.insert(0, tried.pop(tried.index(failed)))  # it is likely to object again
        else:
            kept = kept - group
    return [kept, used | kept]
