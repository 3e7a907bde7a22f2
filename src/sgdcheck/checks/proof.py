"""A proof is two chains of inequalities, which are displayed, checked and measured as written.

The first chain is about one update, given its iterate. The second is about the whole run, and ends
at the theorem's bound. One of its steps adds the first chain up.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

import numpy as np

from sgdcheck.checks.experiment import Case, Context, Experiment, Plan, Results
from sgdcheck.checks.observation import Observation
from sgdcheck.checks.solve import Measured
from sgdcheck.core.arrays import Array, Real, log_times
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import RELATION_LATEX, conditions, formula
from sgdcheck.core.latex import latex
from sgdcheck.core.numbers import rounded
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.run import Run

Terms = Mapping[str, Real]
# The observations of a case: the terms of single updates, of all runs, and of groups of runs.
UPDATES, RUNS, GROUPS = "terms of updates", "terms of runs", "terms of groups"
# A true step in expectation fails in one group about half the time, and in all almost never.
_GROUP_COUNT = 24
_EXAMINED_UPDATES, _HORIZONS, _ROUNDING = 40, 30, 1e-11


@dataclass(frozen=True)
class Step:
    """One line of a proof, which leads from the line before it to a new formula.

    Parameters
    ----------
    relation, right
        "<=" or "==", and the formula, in the proof's terms and the claim's symbols.
    name, reason
        A few words for the figure, where neighbours of one name share a band; and why it is true.
    when
        Conditions under which the line applies.
    sums
        Whether this is the line that adds up the chain for one update.
    in_expectation
        Whether it is true only on average, so that a sample of runs may break it by chance.

    Examples
    --------
    >>> step = sgdcheck.Step("<=", "mean", "minimum ≤ mean", "A minimum is at most the mean.")
    """

    relation: Literal["<=", "=="]
    right: str
    name: str
    reason: str
    when: tuple[str, ...] = ()
    sums: bool = False
    in_expectation: bool = False


@dataclass(frozen=True, kw_only=True)
class Proof:
    """A proof as two chains of formulas, which are displayed and checked along runs.

    Parameters
    ----------
    id, title, caption
        Those of its figure, which shows how much each line loses.
    update, run
        Each is a first formula and then its steps. The first chain is about one update, given its
        iterate. The second is about the whole run, and ends at the claim's bound.
    terms
        The LaTeX of each measured term.
    cases
        A function of the context that yields the cases to check. Each gives `last` and, if its
        runs are random, `replicates`, which is rounded down to a multiple of 24.
    record
        The quantities that the two functions below read, beside "iterate".
    of_update
        Takes a case, whose parameters include all symbols, and one run's records at one time.
        It returns the terms of the first chain.
    of_runs
        Takes the case, all records, and an array of horizons. It returns those of the second.
    where, discount
        Names for formulas, in order; and the factor by which an update shrinks earlier slack.

    Examples
    --------
    >>> proof = sgdcheck.Proof(
    ...     id="proof-of-descent",
    ...     update=["next", sgdcheck.Step("<=", "(1 - mu/L)*now", "contraction", "It contracts.")],
    ...     run=["error", sgdcheck.Step("<=", "(1 - mu/L)**t*eps0", "sum", "Repeat.", sums=True)],
    ...     terms={"now": "e_t", "next": "e_{t+1}", "error": "e_t"},
    ...     cases=lambda context: [sgdcheck.Case(context.problem("parabola"), {"last": 20})],
    ...     record=["distance"],
    ...     of_update=lambda case, at: {"now": at["distance"], "next": 0.0},
    ...     of_runs=lambda case, records, T: {"error": records["distance"][T, 0]},
    ... )
    """

    id: str
    update: Sequence[Any]
    run: Sequence[Any]
    terms: Mapping[str, str]
    cases: Callable[[Context], Iterable[Case]]
    record: Sequence[str]
    of_update: Callable[[Case, Mapping[str, Array]], Terms]
    of_runs: Callable[[Case, Mapping[str, Array], Array], Terms]
    title: str = ""
    caption: str = ""
    where: Mapping[str, str] = field(default_factory=dict)
    discount: str = "1"

    @property
    def steps(self) -> list[Step]:
        return [*self.update[1:], *self.run[1:]]

    def of(self, experiment: Experiment, source: str) -> "CheckedProof":
        """Attach it to the method of a claim."""
        if not (runs := experiment.runs) or sum(step.sums for step in self.run[1:]) != 1:
            raise InputError("a proof needs a claim about a method, and one line with sums=True")
        own = Experiment(
            name=self.id,
            method=experiment.method,
            symbols=experiment.symbols,
            quantities={},
            cases=self.cases,
            plan=lambda case, context: _along_runs(self, case, *runs.prepared(case, context)),
            label=experiment.label,
            horizon=experiment.horizon,
        )
        return CheckedProof(self, own, source, runs.quantities[0])


@dataclass(frozen=True)
class CheckedProof:
    """A proof, with the experiment that measures its terms and the name of what it proves."""

    lines: Proof
    experiment: Experiment
    source: str
    quantity: str  # that the claim bounds

    @property
    def id(self) -> str:
        return self.lines.id

    @property
    def title(self) -> str:
        return self.lines.title or f"Where the proof of {self.source} loses"


def _along_runs(proof: Proof, case: Case, method: Method, constants: Terms) -> Plan:
    """Run the method, and measure the terms at single updates and over whole runs."""
    case = replace(case, parameters={**case.parameters, **constants})
    last, count = case["last"], case.get("replicates", 0) // _GROUP_COUNT * _GROUP_COUNT or 1
    horizons = log_times(last, _HORIZONS, first=2)  # a bound may divide by T - 1
    examined = np.arange(last) if count == 1 else log_times(last, _EXAMINED_UPDATES) - 1

    def observation(quantity: str, parts: Sequence[Terms], updates: Array) -> Observation:
        size = len(updates) // len(parts)
        terms = {name: np.hstack([np.full(size, p[name]) for p in parts]) for name in parts[0]}
        symbols = {**constants, **terms, "t": updates, "T": updates}
        return Observation(quantity, np.zeros(len(updates)), symbols, "", updates, floor=_ROUNDING)

    def observe(results: Results) -> Iterator[Observation]:
        def records(where: Any) -> dict[str, Array]:
            return {name: values[where] for name, values in results["run"].values.items()}

        groups = range(min(count, _GROUP_COUNT))
        single = [proof.of_update(case, records((t, run))) for run in groups for t in examined]
        yield observation(UPDATES, single, np.tile(examined, len(groups)))
        yield observation(RUNS, [proof.of_runs(case, records(...), horizons)], horizons)
        parts = [records(np.s_[:, k::_GROUP_COUNT]) for k in groups]
        grouped = [proof.of_runs(case, part, horizons) for part in parts]
        yield observation(GROUPS, grouped, np.tile(horizons, len(groups)))

    run = Run(case.problem, method, np.arange(last + 1), ("iterate", *proof.record), count)
    return Plan(observe, {"run": run})


class _Link(NamedTuple):
    line: int
    step: Step
    left: Array
    right: Array


def displayed(proof: Proof) -> dict[str, Any]:
    """Return its lines, numbered from 1, and the names that they use."""

    def shown(text: str) -> str:
        return latex(formula(text).tree, proof.terms)

    chains, line = [], 0
    for left, *chain in (proof.update, proof.run):
        steps = [
            {
                "line": (line := line + 1),
                "latex": f"{RELATION_LATEX[step.relation]} {shown(step.right)}",
                "when": " ".join(
                    rf"\text{{ if }}{c.latex(proof.terms)}" for c in conditions(*step.when)
                ),
                "name": step.name,
                "reason": step.reason,
            }
            for step in chain
        ]
        chains.append({"left": shown(left), "steps": steps})
    return {
        "chains": chains,
        "definitions": [f"{shown(name)} = {shown(part)}" for name, part in proof.where.items()],
    }


def broken_steps(proof: Proof, measured: Sequence[Measured]) -> list[str]:
    """A step in expectation is broken only where every group of runs breaks it."""
    broken = []
    for case in measured:
        for quantity in (UPDATES, RUNS, GROUPS):
            seen = observed(case, quantity)
            for line, step, left, right in _links(proof, seen):
                excess = np.abs(left - right) if step.relation == "==" else left - right
                wrong = ~(excess <= seen.tolerance * (np.abs(left) + np.abs(right)) + seen.floor)
                if quantity == GROUPS:
                    wrong = wrong.reshape(-1, len(observed(case, RUNS))).all(axis=0)
                if wrong.any() and step.in_expectation == (quantity == GROUPS):
                    broken.append(f"{proof.id}: line {line} ({step.name}) fails on '{case.name}'")
    return broken


def losses(proof: Proof, case: Measured) -> dict[str, tuple[Array, Array]]:
    """Return each step's two sides, from the measurement up to the bound, at each horizon.

    The steps of one update share the factor of the step that sums, in proportion to their slack.
    """
    rungs = []
    for line, step, left, right in _links(proof, observed(case, RUNS)):
        if step.sums:
            slacks = dict(_summed_slacks(proof, case))
            passed = np.cumsum([0 * left, *slacks.values()], axis=0)
            levels = left * (right / left) ** (passed / passed[-1])
            rungs += [_Link(*key, *levels[k : k + 2]) for k, key in enumerate(slacks)]
        elif step.relation == "<=":
            rungs.append(_Link(line, step, left, right))
    bands = {}
    for name, group in groupby(rungs, key=lambda link: link.step.name):
        links = list(group)
        lines = [k + 1 for k, step in enumerate(proof.steps) if step.name == name]
        label = "–".join(map(str, dict.fromkeys((lines[0], lines[-1]))))
        bands[f"({label}) {name}"] = links[0].left, links[-1].right
    return bands


def conclusion(proof: Proof, measured: Sequence[Measured]) -> str:
    sentences = []
    for case in measured:
        factors = {name: high[-1] / low[-1] for name, (low, high) in losses(proof, case).items()}
        worst = max(factors, key=factors.__getitem__)
        line, name = worst.split(" ", 1)
        sentences.append(
            f"On the problem “{case.problem}”, the bound ends at "
            f"{rounded(np.prod(list(factors.values())))} times the measurement. The line that "
            f"gives away most is {line.strip('()')} ({name}), with a factor of "
            f"{rounded(factors[worst])}."
        )
    return " ".join(sentences)


def observed(case: Measured, quantity: str) -> Observation:
    return next(seen for seen in case.observations if seen.quantity == quantity)


def _symbols(proof: Proof, seen: Observation) -> dict[str, Real]:
    symbols = dict(seen.symbols)
    for name, part in proof.where.items():
        if symbols.keys() >= set(formula(part).names):
            symbols[name] = formula(part)(symbols)
    return symbols


def _links(proof: Proof, seen: Observation) -> Iterator[_Link]:
    is_update = seen.quantity == UPDATES
    chain, first = (proof.update, 1) if is_update else (proof.run, len(proof.update))
    symbols = _symbols(proof, seen)
    left = seen.column(formula(chain[0])(symbols))
    for line, step in enumerate(chain[1:], first):
        if all(np.all(condition.excess(symbols) <= 0) for condition in conditions(*step.when)):
            right = seen.column(formula(step.right)(symbols))
            yield _Link(line, step, left, right)
            left = right


def _summed_slacks(proof: Proof, case: Measured) -> Iterator[tuple[tuple[int, Step], Array]]:
    """Yield each inequality's mean slack, interpolated in time and summed to each horizon."""
    seen, horizons = observed(case, UPDATES), np.asarray(observed(case, RUNS).updates)
    times, place = np.unique(seen.updates, return_inverse=True)
    ages = horizons[:, None] - 1 - np.arange(horizons[-1])
    weights = (ages >= 0) * formula(proof.discount)(_symbols(proof, seen)) ** np.maximum(ages, 0)
    floor = np.maximum(seen.floor, 1e-300)  # so that rounding decides no share
    for line, step, left, right in _links(proof, seen):
        if step.relation == "<=":
            mean = np.bincount(place, np.maximum(right - left, floor)) / np.bincount(place)
            yield (line, step), weights @ np.interp(np.arange(horizons[-1]), times, mean)
