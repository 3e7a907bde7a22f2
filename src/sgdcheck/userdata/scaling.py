"""Standardised features, the intercept and a centred target."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from sgdcheck.core.arrays import Array, Matrix
from sgdcheck.core.options import Preparation
from sgdcheck.problems.rows import as_rows, dense, is_dense
from sgdcheck.userdata.limits import MOST_ENTRIES

# A matrix is stored as a sparse one if it has more cells than this, and fills less than this share.
_MOST_SMALL, _SPARSE_SHARE = 10**6, 0.25


@dataclass(frozen=True, eq=False)
class Scaling:
    """A standardised feature is (the original - centre)/scale, or 0 if it is constant."""

    centres: Array
    scales: Array
    are_constant: Array

    @classmethod
    def of(cls, rows: Matrix) -> "Scaling":
        from sklearn.preprocessing import StandardScaler  # slow to import

        scaler = StandardScaler(with_mean=False).fit(rows)
        # It gives the scale 1 to a column that varies by no more than rounding.
        are_constant = scaler.scale_ != np.sqrt(scaler.var_)
        centres = np.where(are_constant | fits_densely(rows), scaler.mean_, 0.0)
        return cls(centres, scaler.scale_, are_constant)

    @property
    def changes_little(self) -> bool:
        return np.allclose(self.centres, 0, atol=0.01) and np.allclose(self.scales, 1, atol=0.01)

    def applied(self, rows: Matrix) -> Matrix:
        divisors = np.where(self.are_constant, np.inf, self.scales)
        if not fits_densely(rows):
            return as_rows(rows * (1 / divisors))
        centred = dense(rows) - self.centres
        return np.divide(centred, divisors, out=centred)


def fits_densely(rows: Matrix) -> bool:
    return bool(rows.shape[0] * rows.shape[1] <= MOST_ENTRIES)


def stored_alike(rows: Matrix) -> Matrix:
    """Store a matrix as its numbers suggest, since the budget depends on what a row costs."""
    cells = rows.shape[0] * rows.shape[1]
    filled = np.count_nonzero(rows if is_dense(rows) else rows.data)
    if fits_densely(rows) and (cells <= _MOST_SMALL or filled >= _SPARSE_SHARE * cells):
        return dense(rows)
    sparse = csr_array(rows)
    sparse.eliminate_zeros()
    return sparse


def changed(
    rows: Matrix, targets: Array, options: Preparation, scaling: Scaling | None = None
) -> tuple[Matrix, Array]:
    if options.standardize:
        rows = (scaling or Scaling.of(rows)).applied(rows)
    if options.intercept:
        both = [rows, np.ones((len(targets), 1))]
        rows = np.hstack(both) if is_dense(rows) else as_rows(hstack(both))
    return rows, targets - targets.mean() if options.center_target else targets


def with_short_indices(rows: Matrix) -> Matrix:
    """scikit-learn's SGD takes no longer ones."""
    if not is_dense(rows):
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows


def as_flags(names: list[str]) -> str:
    return " ".join(f"--{name.replace('_', '-')}" for name in names)
