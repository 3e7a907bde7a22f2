"""From a table or a matrix to a problem. The data is changed only on request."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from sgdcheck.core.arrays import Array, Matrix
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation, Source
from sgdcheck.problems.losses import LOGISTIC, SQUARED
from sgdcheck.problems.regression import regression
from sgdcheck.problems.rows import as_rows, is_dense, row_norms2
from sgdcheck.userdata.columns import split
from sgdcheck.userdata.difficulties import about_hardness, about_scaling
from sgdcheck.userdata.doubts import is_warning
from sgdcheck.userdata.files import System, as_table, read
from sgdcheck.userdata.limits import require_size
from sgdcheck.userdata.prepared import Numbers, Prepared
from sgdcheck.userdata.scaling import Scaling, changed, stored_alike

# Squares of squares of larger numbers overflow.
_LARGEST_VALUE = 1e50


def prepared_file(source: Source, seed: int) -> Prepared:
    notes: list[str] = []
    given = as_numbers(read(source, seed, notes), source, notes)
    return prepare(replace(given, rows=stored_alike(given.rows)), source)


def prepare(given: Numbers, options: Preparation) -> Prepared:
    scaling = Scaling.of(given.rows)
    rows, targets = changed(given.rows, given.targets, options, scaling)
    if not row_norms2(rows).any():
        cause = ", once the constant ones are centred: add --intercept" * options.standardize
        raise InputError(f"every feature is 0 in every row{cause}")
    loss = LOGISTIC if options.loss == "logistic" else SQUARED
    problem = regression("your data", rows, targets, loss, options.ridge)
    data = Prepared(problem, given, options, scaling, [])
    notes = [*given.notes, *about_scaling(data), *about_hardness(data)]
    return replace(data, notes=sorted(notes, key=lambda note: not is_warning(note)))


def as_numbers(content: Any, options: Preparation, notes: list[str]) -> Numbers:
    """`content` is a data frame or a `System`."""
    if isinstance(content, System):
        rows, labels, names = _unnamed(content, options)
        if options.na and not is_dense(rows):
            raise InputError("--na needs a table or a dense array, and this data is sparse")
        if is_dense(rows) and (options.missing != "error" or options.na):
            table = as_table(rows).assign(target=labels)
            with_target = options.model_copy(update={"target": "target"})
            rows, labels, names = split(table, with_target, notes)
    else:
        rows, labels, names = split(content, options, notes)
    require_size(rows.shape[0], rows.shape[1], rows.size)
    if min(rows.shape) == 0:
        raise InputError("the data has no rows or no features")
    rows = as_rows(rows)
    targets = _signs(labels, notes) if options.loss == "logistic" else labels.astype(float)
    _require_finite(rows, targets, names)
    return Numbers(rows, targets, names, notes, came_sparse=not is_dense(rows))


def _unnamed(system: System, options: Preparation) -> tuple[Matrix, Array, list[str]]:
    rows, targets = system.rows, np.asarray(system.targets)
    if options.target or options.features:
        raise InputError("--target and --features need a table; this data has its own targets")
    if rows.ndim != 2 or rows.dtype.kind not in "biuf" or targets.dtype.kind == "c":
        raise InputError(
            f"the matrix has shape {rows.shape} and type {rows.dtype}; it should be rows of real "
            "numbers"
        )
    require_size(rows.shape[0], rows.shape[1], rows.size)
    if targets.size != rows.shape[0] or targets.size != max(targets.shape, default=0):
        raise InputError(
            f"the matrix has {rows.shape[0]} rows, but the right-hand side has shape "
            f"{targets.shape}. --skip, --footer and --header apply to both files"
        )
    if targets.dtype.kind not in "biuf" and options.loss != "logistic":
        raise InputError("the targets are text: use --loss logistic for two classes")
    return rows, targets.ravel(), system.names or [str(k + 1) for k in range(rows.shape[1])]


def _signs(labels: Array, notes: list[str]) -> Array:
    classes = np.unique(labels)
    shown = [repr(name).removesuffix(".0") for name in classes[:6].tolist()]
    if len(classes) != 2 or (classes.dtype.kind == "f" and not np.isfinite(classes).all()):
        raise InputError(
            f"--loss logistic needs two classes, and the target has {len(classes)}: "
            f"{', '.join(shown)}. If one stands for a missing value, name it with --na"
        )
    if shown != ["-1", "1"]:
        notes.append("The class {} is -1, and {} is +1.".format(*shown))
    return np.where(labels == classes[1], 1.0, -1.0)


def _require_finite(rows: Matrix, targets: Array, names: list[str]) -> None:
    for part, columns in ((rows, names), (targets[:, None], ["(target)"])):
        if not max(part.max(), -part.min()) < _LARGEST_VALUE:
            cells = coo_array(part)
            k = int(np.argmin(np.abs(cells.data) < _LARGEST_VALUE))
            raise InputError(
                f"column {columns[cells.col[k]]!r} is {cells.data[k]:g} in data row "
                f"{cells.row[k] + 1}; values must be finite and below {_LARGEST_VALUE:g}"
                + (". See --missing" if np.isnan(cells.data[k]) and is_dense(rows) else "")
            )
