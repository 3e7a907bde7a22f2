"""The Python interface to data, methods and claims. `sgdcheck.__all__` names all that is public."""

import json
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np

from sgdcheck.claims import conjecture
from sgdcheck.claims.attack import examined
from sgdcheck.claims.claim import Claim, Statement
from sgdcheck.claims.summary import verdict_on
from sgdcheck.claims.tabulate import tabulate
from sgdcheck.classes.family import Range
from sgdcheck.classes.functions import function_class
from sgdcheck.core.arrays import Array, Part
from sgdcheck.core.cores import using
from sgdcheck.core.errors import InputError
from sgdcheck.core.numbers import read_numbers
from sgdcheck.core.options import Conjecture, Preparation, validated
from sgdcheck.core.progress import on_a_terminal
from sgdcheck.core.scales import Scale
from sgdcheck.datasets.arrays import content_of, is_path, stored
from sgdcheck.datasets.doubts import is_warning
from sgdcheck.datasets.preparation import as_numbers, prepare
from sgdcheck.datasets.prepared import Prepared
from sgdcheck.datasets.scaling import changed
from sgdcheck.experiments import distances
from sgdcheck.experiments.experiment import Context
from sgdcheck.experiments.own_method import OwnMethod
from sgdcheck.methods.method import Method, from_rule
from sgdcheck.methods.program import Rule
from sgdcheck.methods.samplers import Sampler
from sgdcheck.methods.schedules import Step
from sgdcheck.pipeline import commands
from sgdcheck.pipeline.catalogue import built_in
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.rows import is_dense
from sgdcheck.report.outcome import Outcome
from sgdcheck.report.stored import entry_of


def problem(
    data: Any,
    targets: Any = None,
    *,
    name: str = "your data",
    start: Any = None,
    **options: Any,
) -> Problem:
    """A regression from arrays, a sparse matrix, a data frame or a file, with its constants.

    The options are those of `sgdcheck constants`, such as `loss="logistic"` or `ridge=0.1`.
    """
    prepared = _prepared(data, targets, options)
    _pass_on_warnings(prepared.notes)
    made = prepared.problem
    first = made.start if start is None else np.array(start, dtype=float)
    if first.shape != made.start.shape:
        raise InputError(f"the start has shape {first.shape}, and the problem has {made.d} weights")
    return replace(made, name=name, start=first)


def constants(data: Any, targets: Any = None, **options: Any) -> dict[str, Any]:
    """What `sgdcheck constants --json` prints."""
    return _prepared(data, targets, options).constants()


def read_data(data: Any, targets: Any = None, **options: Any) -> tuple[Any, Array]:
    """The matrix and the targets that `sgdcheck data` would fit. Two classes are -1 and +1."""
    notes: list[str] = []
    content, rest = content_of(data, targets, options, notes)
    rows, values, _ = as_numbers(content, given := validated(Preparation, rest), notes)
    _pass_on_warnings(notes)
    rows, *_ = changed(rows, given.standardize, given.intercept)
    if not is_dense(rows):  # scikit-learn's SGD takes no longer indices
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows, values


def _pass_on_warnings(notes: Sequence[str]) -> None:
    for note in filter(is_warning, notes):
        warnings.warn(note.removeprefix("Warning: "), stacklevel=3)


def _prepared(data: Any, targets: Any, options: Mapping[str, Any]) -> Prepared:
    notes: list[str] = []
    content, rest = content_of(data, targets, options, notes)
    return prepare(content, validated(Preparation, rest), notes)


def check_data(data: Any, targets: Any = None, *, out: str | Path, **options: Any) -> Any:
    """What `sgdcheck data` does, with its options. Returns the verdicts as a data frame."""
    import pandas as pd

    if is_path(data) and (targets is None or is_path(targets)):
        entry = {"path": data, "rhs": targets} | options
    else:
        content, rest = content_of(data, targets, options, [])
        entry = stored(content, commands.workspace(Path(out))) | rest
    with on_a_terminal() as show:
        commands.data(entry, Path(out), commands.RunOptions(show=show))
    return pd.read_csv(Path(out, "verdicts.csv"))


def method(
    update: Part,
    step: Step,
    *,
    state: Sequence[float] = (),
    coordinatewise: bool = False,
    sampler: Sampler | None = None,
) -> Method:
    """A method from your own rule, which the engine compiles.

    `update(eta, draw, state)` returns the step for w <- w - step g. With `coordinatewise`,
    `update(eta, g, state)` returns what to subtract from one coordinate.
    """
    return from_rule(Rule(update, tuple(map(float, state)), coordinatewise), step, sampler)


def claim(
    says: str,
    *,
    method: Callable[..., Method],
    bound: str,
    on: str | Sequence[str] | None = None,
    parameters: Mapping[str, Range] | None = None,
    when: Sequence[str] = (),
    quantity: str = "distance",
    sense: Literal["expectation", "probability"] | None = None,
    problems: Sequence[Problem] = (),
    id: str | None = None,
    source: str = "",
    quote: str = "",
    correction: str = "",
    title: str = "",
) -> Claim:
    """That on a class of functions, your method's `quantity` after t updates is at most `bound`.

    `method` is called with the `parameters`, and the problem's constants, that it names. The class
    is by default "smooth, strongly convex, finite sum".

    With an `id` it is a paper's claim, which is expected to hold; or to be refuted, if it has a
    `correction`.
    """
    of, ranges = distances.CLASS if on is None else function_class(on), parameters or {}
    statement = Statement(
        quantity, "<=", bound, (when,) if isinstance(when, str) else tuple(when), of.facts
    )
    if sense not in (None, "expectation", "probability"):
        raise InputError(f"the sense is 'expectation' or 'probability', and not {sense!r}")
    if sense == "probability" or (not sense and "delta" in statement.names - set(ranges)):
        statement = replace(statement, failure="delta")
    for given in problems if on is not None else ():
        if fact := of.broken_by(given):
            raise InputError(
                f"{given.name} is outside the class {str(of)!r}, which needs that {fact}"
            )
    experiment = OwnMethod(
        method, ranges, of, quantity, problems, not statement.failure
    ).experiment(id or "your-claim")
    if quantity not in experiment.quantities:
        raise InputError(
            f"the class {str(of)!r} has no quantity {quantity!r}. The quantities are "
            f"{', '.join(experiment.quantities)}"
        )
    conjecture.require_symbols(statement, experiment.symbols)
    own = Claim(
        id="your-claim",
        source=source or id or "yours",
        says=says,
        quote=quote,
        experiment=experiment,
        statement=statement,
        expected=None,
        regime=(),
        figure=conjecture.FIGURE,
    )
    return conjecture.of_a_paper(own, id, correction, title) if id else own


def bound(like: str, bound: str, **options: Any) -> tuple[Claim, Context]:
    """Your bound in the experiment of a built-in claim, with the options of `sgdcheck bound`."""
    listed = {
        k: [v] if k.endswith("when") and isinstance(v, str) else v for k, v in options.items()
    }
    given = validated(Conjecture, {"like": like, "bound": bound, **listed})
    return conjecture.conjectured(built_in(like), given), Context(**given.changes)


def judge(
    claim: str | Claim | tuple[Claim, Context],
    *,
    seed: int = 0,
    scale: Scale = "default",
    cores: int | None = None,
) -> Outcome:
    """Runs, searches and judges a built-in claim's id, a `claim` or a `bound`. It keeps no files.

    On Linux the work is shared among the `cores`, by default all. Their number changes no result.
    """
    own = built_in(claim) if isinstance(claim, str) else claim
    entry, context = own if isinstance(own, tuple) else (own, Context())
    context = replace(context, seed=seed, scale=scale)
    with using(cores), on_a_terminal() as show:
        measured, found = examined(entry, context, show)
    with TemporaryDirectory() as folder:
        plot = tabulate(entry, measured, found, Path(folder, "figure"))
        numbers = read_numbers(Path(folder, "figure.csv"))
    summary = entry_of(verdict_on(entry, measured, found, context), plot, entry.id)
    return Outcome(json.loads(json.dumps(summary)), numbers, found.script)
