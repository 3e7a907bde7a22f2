"""The problems that ship with sgdcheck, and problems as files of plain arrays."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from sgdcheck.core.errors import InputError
from sgdcheck.core.storage import atomic
from sgdcheck.experiments import suites
from sgdcheck.experiments.experiment import Context
from sgdcheck.problems.landscapes import log_wells, with_noise
from sgdcheck.problems.linear import Linear
from sgdcheck.problems.losses import CAUCHY, LOGISTIC, SQUARED
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import regression

_LOSSES = {loss.name: loss for loss in (SQUARED, LOGISTIC, CAUCHY)}
_REAL: dict[str, Callable[[], Problem]] = {
    "diabetes": suites.diabetes,
    "diabetes Cauchy": suites.robust_diabetes,
    "wine": suites.wine,
    "wine Cauchy": lambda: suites.wine(CAUCHY),
}
_LOGISTIC = {"breast cancer": suites.breast_cancer, "digits": suites.digits}
_WELLS = "log wells"


def bundled_problem(
    name: str, *, ridge: float | None = None, sigma: float = 0.0, seed: int = 0
) -> Problem:
    """Return one of the problems that ship with sgdcheck, with its constants.

    Parameters
    ----------
    name
        "Gaussian", "diabetes" or "wine" for least squares; "breast cancer" or "digits" for
        logistic regression; "diabetes Cauchy", "wine Cauchy" or "log wells", which are nonconvex.
    ridge
        For logistic regression. It is 0.1 by default.
    sigma
        For the log wells: the standard deviation of Gaussian noise on the gradient.
    seed
        For the Gaussian problem, whose matrix and targets are random.

    Examples
    --------
    >>> sgdcheck.bundled_problem("diabetes").d
    10
    """
    if name not in (names := ("Gaussian", _WELLS, *_REAL, *_LOGISTIC)):
        raise InputError(f"there is no bundled problem {name!r}. They are {', '.join(names)}")
    if ridge is not None and not (name in _LOGISTIC and 0 <= ridge < np.inf):
        raise InputError("a ridge is for logistic regression, and cannot be negative")
    if sigma and not (name == _WELLS and 0 < sigma < np.inf):
        raise InputError("sigma is for the log wells, and cannot be negative")
    if name == "Gaussian":
        return suites.gaussian(Context(seed=seed))
    if name == _WELLS:
        return with_noise(suites.wells(), sigma)
    if name in _LOGISTIC:
        return _LOGISTIC[name](suites.RIDGE if ridge is None else ridge)
    return _REAL[name]()


def save_problem(problem: Problem, path: str | Path) -> None:
    """Write a problem as NumPy arrays, so that one rule can hand it to the next.

    Parameters
    ----------
    problem
        One from `bundled_problem` or `problem`.
    path
        An .npz file. It gets `name` and `start`, and a regression's `rows`, `targets`, `loss` and
        `ridge`. Sparse rows are kept as `data`, `indices` and `indptr`.

    Examples
    --------
    >>> sgdcheck.save_problem(sgdcheck.bundled_problem("wine"), "wine.npz")
    """
    model = problem.objective
    arrays: dict[str, Any] = {"name": problem.name, "start": problem.start}
    if isinstance(model, Linear) and model.loss.name in _LOSSES:
        arrays |= {"targets": model.targets, "loss": model.loss.name, "ridge": model.ridge}
        if isinstance(model.rows, np.ndarray):
            arrays["rows"] = model.rows
        else:
            arrays |= {part: getattr(model.rows, part) for part in ("data", "indices", "indptr")}
    elif problem.name == _WELLS:
        arrays["sigma"] = problem.constants.sigma
    else:
        raise InputError(f"{problem.name} is neither a regression nor a bundled problem")
    with atomic(Path(path)) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def load_problem(path: str | Path) -> Problem:
    """Read a file that `save_problem` wrote, and compute the problem's constants afresh.

    Parameters
    ----------
    path
        The .npz file.

    Examples
    --------
    >>> sgdcheck.save_problem(sgdcheck.bundled_problem("wine"), "wine.npz")
    >>> sgdcheck.load_problem("wine.npz").n
    178
    """
    try:
        with np.load(path) as file:
            arrays = dict(file)
        name, start = str(arrays["name"]), arrays["start"]
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"cannot read a problem from {path}: {error}") from None
    if "sigma" in arrays:
        return with_noise(log_wells(start), float(arrays["sigma"]))
    if (rows := arrays.get("rows")) is None:
        from scipy.sparse import csr_array  # is slow to import

        parts = arrays["data"], arrays["indices"], arrays["indptr"]
        rows = csr_array(parts, shape=(len(arrays["targets"]), len(start)))
    loss, ridge = _LOSSES[str(arrays["loss"])], float(arrays["ridge"])
    return regression(name, rows, arrays["targets"], loss, ridge, start)
