"""Singular values and least-squares solutions that survive badly scaled columns."""

from dataclasses import dataclass

import numpy as np

from sgdcheck.core.arrays import EPSILON, Array, Matrix
from sgdcheck.core.errors import InputError
from sgdcheck.problems.rows import dense, is_dense, row_norms2

# Up to this many columns a matrix is factorised; beyond it, estimates are iterative.
MOST_FACTORISED_COLUMNS = 2500
_MOST_WORK = 2e11
_ROWS_AT_ONCE = 8192
_ITERATIONS = 2000


@dataclass(frozen=True)
class Spectrum:
    """The extreme eigenvalues of A'A/n, without the ridge, and the ridge regression's solution."""

    largest: float
    smallest: float
    solution: Array


def is_factorised(rows: Matrix) -> bool:
    """If not, `largest` is only an upper bound, and `smallest` is the lower bound 0."""
    n, d = rows.shape
    return bool(d <= MOST_FACTORISED_COLUMNS and n * d * d <= _MOST_WORK)


def spectrum(rows: Matrix, targets: Array, ridge: float) -> Spectrum:
    n, d = rows.shape
    if not is_factorised(rows):
        return Spectrum(_largest_bound(rows) / n, 0.0, _iterate(rows, targets, ridge))
    factor = _triangular_factor(rows, targets)
    triangle, rotated = factor[:, :d], factor[:, d]
    lengths = np.linalg.norm(triangle, axis=0)
    lengths[lengths == 0] = 1
    # The rank is that of the equilibrated matrix, so that units cannot change it.
    _, singular, right = np.linalg.svd(triangle / lengths, full_matrices=False)
    cutoff = EPSILON * max(n, d)
    full_rank = len(singular) >= d and singular[d - 1] > cutoff * singular[0]
    # The norm of the inverse keeps its digits where a smallest singular value would lose them.
    smallest = _norm(right / singular[:, None] / lengths) ** -2 / n if full_rank else 0.0
    if ridge > 0:
        triangle = np.vstack([triangle, np.sqrt(n * ridge) * np.eye(d)])
        rotated = np.concatenate([rotated, np.zeros(d)])
        lengths = np.linalg.norm(triangle, axis=0)
    solution = np.linalg.lstsq(triangle / lengths, rotated, rcond=cutoff)[0] / lengths
    if ridge == 0 and not full_rank:
        shortest = np.linalg.lstsq(triangle, rotated, rcond=cutoff)[0]
        solution = _preferring(shortest, solution, triangle, targets)
    return Spectrum(_norm(factor[:, :d]) ** 2 / n, smallest, solution)


def _norm(matrix: Array) -> float:
    return float(np.linalg.svd(matrix, compute_uv=False)[0])


def _triangular_factor(rows: Matrix, targets: Array) -> Array:
    """R of [A y] = QR, from a few rows at a time, so that sparse data is never dense as a whole."""
    factor = np.empty((0, rows.shape[1] + 1))
    for first in range(0, len(targets), _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        block = np.column_stack([dense(rows[part]), targets[part]])
        factor = np.asarray(np.linalg.qr(np.vstack([factor, block]), mode="r"))
    return factor


def _largest_bound(rows: Matrix) -> float:
    """Return an upper bound on the largest eigenvalue of A'A.

    Power iterations approach it from below, which would make a prescribed step too long. The
    Collatz-Wielandt ratio of |A|'|A| is above it for every positive vector.
    """
    if rows.shape[0] <= MOST_FACTORISED_COLUMNS:
        return float(np.linalg.eigvalsh(dense(rows @ rows.T))[-1] * (1 + 1e-12))
    magnitudes, vector = abs(rows), np.ones(rows.shape[1])
    bound = float(row_norms2(rows).sum())
    for _ in range(30):
        image = magnitudes.T @ (magnitudes @ vector)
        bound = min(bound, float(np.max(image / vector)))
        vector = np.maximum(image / max(image.max(), 1e-300), 1e-30)
    return bound


def _iterate(rows: Matrix, targets: Array, ridge: float) -> Array:
    """LSQR stops on |A'r| relative to |A|, so one long column would hide all the others.

    The minimum therefore comes from columns of equal length. Where there are many minimisers, that
    of the unscaled columns has the least norm.
    """
    damping = np.sqrt(len(targets) * ridge)
    lengths = np.sqrt(row_norms2(rows.T) + damping**2)
    solution = _lsqr(rows, targets, damping, 1 / np.where(lengths > 0, lengths, 1.0))
    if solution is None:
        kind = "dense" if is_dense(rows) else "sparse"
        raise InputError(
            f"the minimiser of this {kind} problem was not found in {_ITERATIONS} iterations: "
            "it is too ill-conditioned for its size; use a larger --ridge"
        )
    if ridge == 0 and (shortest := _lsqr(rows, targets, 0.0, np.ones(len(lengths)))) is not None:
        return _preferring(shortest, solution, rows, targets)
    return solution


def _preferring(shortest: Array, solution: Array, rows: Matrix, targets: Array) -> Array:
    """Descent from 0 finds the solution of least norm, but rounding may hide columns from that."""
    apart = np.linalg.norm(rows @ (shortest - solution))
    return shortest if apart <= 1e-9 * np.linalg.norm(targets) else solution


def _lsqr(rows: Matrix, targets: Array, damping: float, units: Array) -> Array | None:
    from scipy.sparse.linalg import LinearOperator, lsqr

    n, d = rows.shape
    stacked = LinearOperator(
        (n + d, d),
        matvec=lambda v: np.concatenate([rows @ (units * v), damping * units * v]),
        rmatvec=lambda r: units * (rows.T @ r[:n] + damping * r[n:]),
        dtype=float,
    )
    right_side = np.concatenate([targets, np.zeros(d)])
    solution, status = lsqr(stacked, right_side, 0.0, 1e-14, 1e-14, 1e14, _ITERATIONS)[:2]
    # 3 and 6 are the limit on the condition number, and 7 that on the iterations.
    return None if status in (3, 6, 7) else np.asarray(units * solution)
