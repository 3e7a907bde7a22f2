"""A user's data as a problem, its constants, and advice on it."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sgdcheck.api import commands
from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.options import Preparation, validated
from sgdcheck.core.progress import on_a_terminal
from sgdcheck.problems.bundled import BUNDLED
from sgdcheck.problems.problem import Problem
from sgdcheck.userdata.arrays import content_of, is_path, stored
from sgdcheck.userdata.doubts import is_warning
from sgdcheck.userdata.preparation import as_numbers, prepare
from sgdcheck.userdata.prepared import Prepared
from sgdcheck.userdata.scaling import changed, with_short_indices


def problem(
    data: Any,
    targets: Any = None,
    *,
    name: str = "your data",
    start: Any = None,
    **options: Any,
) -> Problem:
    """Make a regression of your data, and compute its constants.

    Parameters
    ----------
    data, targets
        Arrays, a sparse matrix, a data frame or the path of a file. A table may hold its targets.
    name, start
        What reports call it, and the first iterate, which is 0 by default.
    **options
        Those of `sgdcheck constants`, such as `loss="logistic"` or `ridge=0.1`.

    Examples
    --------
    >>> sgdcheck.problem([[1, 0], [0, 2], [1, 1]], [1, 1, 3]).constants.L_max
    4.0
    """
    if isinstance(data, str) and data in BUNDLED and not Path(data).exists():
        raise InputError(f"there is no file {data}. Did you mean bundled_problem({data!r})?")
    prepared = _prepared(data, targets, options)
    _pass_on_warnings(prepared.notes)
    made = prepared.problem
    first = made.start if start is None else np.array(start, dtype=float)
    if first.shape != made.start.shape:
        raise InputError(f"the start has shape {first.shape}, and the problem has {made.d} weights")
    return replace(made, name=name, start=first)


def constants(data: Any, targets: Any = None, **options: Any) -> dict[str, Any]:
    """Return what `sgdcheck constants --json` prints.

    Parameters
    ----------
    data, targets
        Arrays, a sparse matrix, a data frame or the path of a file. A table may hold its targets.
    **options
        Those of `sgdcheck constants`, such as `intercept=True`.

    Examples
    --------
    >>> sgdcheck.constants([[1, 0], [0, 2], [1, 1]], [1, 1, 3])["L_max"]
    4.0
    """
    return _prepared(data, targets, options).constants()


def read_data(data: Any, targets: Any = None, **options: Any) -> tuple[Any, Array]:
    """Return the matrix and the targets that `sgdcheck data` would fit. Two classes are -1 and +1.

    Parameters
    ----------
    data, targets
        Arrays, a sparse matrix, a data frame or the path of a file. A table may hold its targets.
    **options
        Those of `sgdcheck constants`, such as `intercept=True`.

    Examples
    --------
    >>> sgdcheck.read_data([[1], [2], [4]], [1, 1, 3], intercept=True)[0].shape
    (3, 2)
    """
    notes: list[str] = []
    content, rest = content_of(data, targets, options, notes)
    given = as_numbers(content, wanted := validated(Preparation, rest), notes)
    _pass_on_warnings(notes)
    rows, values = changed(given.rows, given.targets, wanted)
    return with_short_indices(rows), values


def _pass_on_warnings(notes: Sequence[str]) -> None:
    for note in filter(is_warning, notes):
        warnings.warn(note.removeprefix("Warning: "), stacklevel=3)


def _prepared(data: Any, targets: Any, options: Mapping[str, Any]) -> Prepared:
    notes: list[str] = []
    content, rest = content_of(data, targets, options, notes)
    wanted = validated(Preparation, rest)
    return prepare(as_numbers(content, wanted, notes), wanted)


def check_data(data: Any, targets: Any = None, *, out: str | Path, **options: Any) -> Any:
    """Do what `sgdcheck data` does, and return the verdicts as a data frame.

    Parameters
    ----------
    data, targets
        Arrays, a sparse matrix, a data frame or the path of a file. A table may hold its targets.
    out
        The folder for the report.
    **options
        Those of `sgdcheck data` other than `seed` and `cores`, such as `budget=1000`.

    Examples
    --------
    >>> verdicts = sgdcheck.check_data([[1], [2], [4]], [1, 1, 3], out="report", budget=50)
    >>> verdicts.set_index("claim")["verdict"]["sgd-constant-step"]
    'holds'
    """
    import pandas as pd

    if is_path(data) and (targets is None or is_path(targets)):
        entry = {"path": data, "rhs": targets} | options
    else:
        notes: list[str] = []
        content, rest = content_of(data, targets, options, notes)
        entry = stored(content, rest, notes, commands.workspace(Path(out)))
    with on_a_terminal() as show:
        commands.data(entry, Path(out), commands.RunOptions(show=show))
    return pd.read_csv(Path(out, "verdicts.csv"))
