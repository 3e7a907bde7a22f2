"""From a table or a matrix to a problem. The data is changed only on request."""

from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array, Matrix
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation
from sgdcheck.datasets.columns import split
from sgdcheck.datasets.files import System
from sgdcheck.datasets.limits import require_size
from sgdcheck.datasets.prepared import Prepared
from sgdcheck.problems.losses import LOGISTIC, SQUARED
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import linear_part, regression
from sgdcheck.problems.rows import as_rows, is_dense, row_norms2
from sgdcheck.problems.spectrum import is_factorised, spectrum

# Squares of squares of larger numbers overflow.
_LARGEST_VALUE = 1e50
_ILL_CONDITIONED = 1e8


def prepare(content: Any, options: Preparation, notes: list[str]) -> Prepared:
    """`content` is a data frame or a `System`."""
    rows, labels, names = (
        _unnamed(content, options)
        if isinstance(content, System)
        else split(content, options, notes)
    )
    require_size(rows.shape[0], rows.shape[1], rows.size)
    if min(rows.shape) == 0:
        raise InputError("the data has no rows or no features")
    rows = as_rows(rows)
    targets = _signs(labels, notes) if options.loss == "logistic" else labels.astype(float)
    _require_finite(rows, targets, names)
    centres, scales = np.zeros(len(names)), np.ones(len(names))
    condition = None
    if options.standardize:
        rows, centres, scales = _standardised(rows)
        notes.append(
            "Scaled each feature to variance 1"
            + (
                " and mean 0."
                if is_dense(rows)
                else ", without centring, so that the data stays sparse."
            )
        )
    elif is_factorised(rows):
        condition = _condition(_with_intercept(_standardised(rows)[0], options), targets, options)
    rows = _with_intercept(rows, options)
    if options.intercept:
        names, centres, scales = (
            [*names, "(intercept)"],
            np.append(centres, 0.0),
            np.append(scales, 1.0),
        )
    if not row_norms2(rows).any():
        raise InputError("every feature is 0 in every row")
    problem = regression("your data", rows, targets, _loss(options), options.ridge)
    return Prepared(
        problem,
        names,
        centres,
        scales,
        options.intercept,
        notes + _difficulties(problem),
        condition,
    )


def _loss(options: Preparation) -> Any:
    return LOGISTIC if options.loss == "logistic" else SQUARED


def _unnamed(system: System, options: Preparation) -> tuple[Matrix, Array, list[str]]:
    rows, targets = system.rows, np.asarray(system.targets)
    if options.target or options.features:
        raise InputError(
            "--target and --features need a table; this data comes with its own targets"
        )
    if rows.ndim != 2 or rows.dtype.kind not in "biuf" or targets.dtype.kind == "c":
        raise InputError(
            f"the matrix has shape {rows.shape} and type {rows.dtype}; it should be rows of real "
            "numbers"
        )
    require_size(rows.shape[0], rows.shape[1], rows.size)
    if targets.size != rows.shape[0] or targets.size != max(targets.shape, default=0):
        raise InputError(
            f"the matrix has {rows.shape[0]} rows, but the right-hand side has shape "
            f"{targets.shape}"
        )
    if targets.dtype.kind not in "biuf" and options.loss != "logistic":
        raise InputError("the targets are text: use --loss logistic for two classes")
    return rows, targets.ravel(), [str(k + 1) for k in range(rows.shape[1])]


def _signs(labels: Array, notes: list[str]) -> Array:
    classes = np.unique(labels)
    if len(classes) != 2 or (classes.dtype.kind == "f" and not np.isfinite(classes).all()):
        shown = ", ".join(map(str, classes[:6].tolist()))
        raise InputError(
            f"--loss logistic needs two classes, and the target has {len(classes)}: {shown}"
        )
    if classes.tolist() != [-1, 1]:
        notes.append("The class {!r} is -1, and {!r} is +1.".format(*classes.tolist()))
    return np.where(labels == classes[1], 1.0, -1.0)


def _require_finite(rows: Matrix, targets: Array, names: list[str]) -> None:
    entries = rows.ravel() if is_dense(rows) else rows.data
    for values, is_target in ((entries, False), (targets, True)):
        if not max(values.max(initial=0), -values.min(initial=0)) < _LARGEST_VALUE:
            k = int(np.argmin(np.abs(values) < _LARGEST_VALUE))
            if is_target:
                row, column = k, "the target"
            elif is_dense(rows):
                row, column = k // len(names), f"column {names[k % len(names)]!r}"
            else:
                row, column = (
                    int(np.searchsorted(rows.indptr, k, "right")) - 1,
                    f"column {names[rows.indices[k]]!r}",
                )
            raise InputError(
                f"{column} is {values[k]:g} in data row {row + 1}; values must be finite and "
                f"below {_LARGEST_VALUE:g}"
            )


def _standardised(rows: Matrix) -> tuple[Matrix, Array, Array]:
    """A constant column is left as it is."""
    means = np.asarray(rows.mean(axis=0)).ravel()
    if is_dense(rows):
        varies = np.ptp(rows, axis=0) > 0
        centres, scales = np.where(varies, means, 0.0), np.where(varies, rows.std(axis=0), 1.0)
        return (rows - centres) / scales, centres, scales
    variances = row_norms2(rows.T) / rows.shape[0] - means**2
    scales = np.sqrt(np.where(variances > 1e-14 * means**2, variances, 1.0))
    return as_rows(rows * (1 / scales)), np.zeros(len(scales)), scales


def _with_intercept(rows: Matrix, options: Preparation) -> Matrix:
    if not options.intercept:
        return rows
    ones = np.ones((rows.shape[0], 1))
    if is_dense(rows):
        return np.hstack([rows, ones])
    from scipy.sparse import hstack

    return as_rows(hstack([rows, ones]))


def _condition(rows: Matrix, targets: Array, options: Preparation) -> float | None:
    smallest = spectrum(rows, targets, 0.0).smallest if options.loss == "squared" else 0.0
    L, mu = (
        _loss(options).curvature * row_norms2(rows).max() + options.ridge,
        smallest + options.ridge,
    )
    return float(L / mu) if mu > 0 else None


def _difficulties(problem: Problem) -> list[str]:
    model, constants, notes = linear_part(problem), problem.constants, []
    if zero_rows := int(np.sum(model.norms2 == 0)):
        notes.append(
            f"{zero_rows} row(s) are all zero. They stay in F, and Kaczmarz never draws them."
        )
    if problem.minimiser is None:
        notes.append(
            f"The classes are {'partly ' * (constants.F_star > 0)}separable, so F has no "
            "minimiser, and F_star is its infimum. --ridge gives it one."
        )
    elif constants.mu == 0:
        cause = _why_flat(problem)
        notes.append(
            f"{cause}, so mu = 0 and the theorems that need strong convexity do not apply. "
            "--ridge makes them."
        )
    elif (condition := constants.L_max / constants.mu) > _ILL_CONDITIONED:
        notes.append(
            f"L/mu is {condition:.2g}, so SGD would need at least that many updates. Try "
            "--standardize or --ridge."
        )
    if not is_factorised(model.rows):
        notes.append(
            "At this size L_F is an upper bound, and mu a lower bound: the ridge alone. Every "
            "theorem stays valid."
        )
    return notes


def _why_flat(problem: Problem) -> str:
    model = linear_part(problem)
    if model.loss == LOGISTIC:
        return "The logistic loss is not strongly convex"
    if problem.d > problem.n:
        return f"There are more features ({problem.d}) than rows ({problem.n})"
    if is_factorised(model.rows):
        return "The features are linearly dependent"
    return "The matrix is too large for its smallest singular value to be bounded"
