"""Runs a method on a problem, in the compiled engine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sgdcheck.core.cores import using
from sgdcheck.core.errors import InputError
from sgdcheck.core.seeds import derive
from sgdcheck.problems.cones import require_within_the_engine
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.agreement import check_engine
from sgdcheck.solvers.ensemble import simulate_on_threads
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.quantities import RECORDERS
from sgdcheck.solvers.randomness import require_no_draws
from sgdcheck.solvers.run import Records, Run, in_small_blocks
from sgdcheck.solvers.twins import have_parted, twin


def run(
    problem: Problem,
    method: Method,
    times: Sequence[int],
    *,
    record: Sequence[str | Callable[..., Any]] = ("distance",),
    symbols: Mapping[str, float] | None = None,
    replicates: int = 1,
    seed: int | Sequence[int | str] = 0,
    stream: str = "",
    stop_at: float | None = None,
    check: bool = False,
    cores: int | None = None,
) -> Records:
    """Run a method, and record some quantities after the given numbers of updates.

    Parameters
    ----------
    problem, method
        What to run on, and what to run.
    times
        Whole numbers that increase.
    record
        The quantities. Each is a name, or a function `quantity(s, f, ...)` of the method's state,
        which is written like an update, returns a number and is recorded under its own name. With
        "chaotic", a twin of each replicate runs with slightly other step sizes, and that record
        says whether the two have parted.
    symbols
        Values for those further arguments of such a function that are no parameters of the method.
    replicates
        How many independent runs to make.
    seed
        A number, or several numbers and names. Runs with one seed share their draws.
    stream
        A name for other draws from the same seed, such as "tuning".
    stop_at
        A replicate stops as soon as the squared norm of the gradient of F is at most this. The
        records then also hold "steps", the number of updates that it has made.
    check
        Whether to compare the engine's first updates with plain NumPy beforehand.
    cores
        The replicates are shared among them, by default all. Their number changes no result.

    Returns
    -------
    Records
        `records[name]` has a row for each of the times and a column for each replicate, and
        `records.to_frame()` is a tidy data frame.

    Examples
    --------
    >>> wells, descent = sgdcheck.bundled_problem("log wells"), sgdcheck.sgd(0.5)
    >>> sgdcheck.run(wells, descent, [1000], stop_at=1e-6)["steps"].item()
    6.0
    >>> def energy(s, f, eta):
    ...     return 2 * eta * s.t * f.excess(s.w) + (s.w - f.w_star) @ (s.w - f.w_star)
    >>> parabola = sgdcheck.problem([[1.0]], [1.0])
    >>> sgdcheck.run(parabola, descent, [0, 1, 2], record=[energy])["energy"].ravel()
    array([1.   , 0.375, 0.125])
    """
    if not isinstance(problem, Problem) or not isinstance(method, Method):
        raise InputError(
            "run takes a problem and a method, as in run(problem(X, y), sgd(0.1), ...)"
        )
    require_within_the_engine(problem)
    steps, names = np.atleast_1d(times), list[str]()
    for quantity in [record] if isinstance(record, str) or callable(record) else record:
        method = method if isinstance(quantity, str) else method.measuring(quantity, symbols or {})
        names.append(quantity if isinstance(quantity, str) else quantity.__name__)
    if not steps.size or steps[0] < 0 or np.any(np.diff(steps) <= 0) or np.any(steps % 1):
        raise InputError("the times must be whole numbers that increase, from 0 or later")
    if unknown := set(names) - {*RECORDERS, *method.measures, "chaotic"}:
        raise InputError(
            f"cannot record {min(unknown)!r}. The quantities are {', '.join(RECORDERS)}"
        )
    if replicates < 1:
        raise InputError("there must be at least one replicate")
    if stop_at is not None and not 0 <= stop_at < np.inf:
        raise InputError(f"stop_at is a squared norm, and cannot be {stop_at}")
    method = replace(method)  # is traced afresh, since what it reads may have been edited
    require_no_draws(method)
    measured = ["iterate" if name == "chaotic" else name for name in names]
    # Recording the steps also makes a sampled run follow the gradient of F.
    measured += ["steps"] * (stop_at is not None)
    wanted = Run(problem, method, steps, tuple(dict.fromkeys(measured)), replicates, stream=stream)
    wanted = in_small_blocks(wanted if stop_at is None else replace(wanted, stop_at=stop_at))
    root = derive(*seed) if isinstance(seed, list | tuple) else derive(seed)
    with using(cores) as count:
        if check:
            check_engine(problem, method, wanted.record)
        records = simulate_on_threads(wanted, root, count)
        if "chaotic" not in names:
            return records
        parted = have_parted(problem, records, simulate_on_threads(twin(wanted), root, count))
    kept = {name: x for name, x in records.values.items() if name != "iterate" or name in names}
    return replace(records, values=kept | {"chaotic": parted})
