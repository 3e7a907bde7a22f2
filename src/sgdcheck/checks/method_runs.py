"""Runs a claim's method on a case: its symbols, its length, and what is recorded."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np

from sgdcheck.checks.budget import affordable_replicates
from sgdcheck.checks.experiment import (
    Case,
    Context,
    Plan,
    Results,
    Role,
    combined,
    known,
    scheduled,
)
from sgdcheck.checks.observation import Observation, skipped
from sgdcheck.checks.quantities import STANDARD
from sgdcheck.checks.reach import (
    LONGEST_TALLIED,
    caps,
    has_moments,
    longest_run,
    skipping_plan,
    thinned_plan,
)
from sgdcheck.checks.trajectories import Trajectory, trajectory_plan, worst_case_plan
from sgdcheck.core.arrays import Array, log_times
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import formula
from sgdcheck.problems.classes import FunctionClass, Word
from sgdcheck.problems.cones import is_beyond_the_engine
from sgdcheck.problems.family import LAST, Range
from sgdcheck.problems.linear import Linear
from sgdcheck.problems.members import members
from sgdcheck.problems.problem import Assumption
from sgdcheck.solvers import paths
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.pep import Extent
from sgdcheck.solvers.samplers import FullBatch, Sampler, Uniform
from sgdcheck.solvers.schedules import Piecewise

# A run's length where nobody gives one, and the least length of a run that exact moments follow.
_USUAL, _JUMPED = 3000, 10**6
_MOST_PATHS = 2**20
HORIZONS = 8  # the lengths of run on a curve, for a method that must know its length
# A sampled case can confirm a failure rate of 0.1 with 192 replicates, and no smaller one.
SAMPLED_DELTAS, EXACT_DELTAS = (0.1, 0.5), (0.01, 0.1, 0.49, 0.9, 0.999)
# What a function may ask for beside the symbols: the problem, and its components' smoothness.
EXTRAS = ("problem", "L_i")
DEFINED = "as defined above"  # the meaning of a formula's symbol, unless its author gives one
Derive = Callable[[Case, Sequence[Observation]], Iterable[Observation]]


@dataclass(frozen=True, eq=False)
class MethodRuns:
    """The fields are the arguments of `sgdcheck.experiment`."""

    build: Callable[..., Method]
    of: FunctionClass
    ranges: Mapping[str, Range]
    where: Mapping[str, str | Callable[..., float]]
    record: tuple[Any, ...]  # names, and functions of the state
    in_expectation: bool
    updates: str | None
    derive: Derive | None

    @cached_property
    def quantities(self) -> tuple[str, ...]:
        return tuple(getattr(quantity, "__name__", quantity) for quantity in self.record)

    @cached_property
    def is_tuned(self) -> bool:
        """Whether the method knows the length T of its run, and so is judged at that time only."""
        asked = (name for how in (self.build, *self.where.values()) for name in wanted(how))
        return "T" in self.where or ("T" in asked and "T" not in self.ranges)

    @property
    def is_tuned_to_any_length(self) -> bool:
        """Whether the method is tuned to a length that each case chooses, and no formula fixes."""
        return self.is_tuned and "T" not in self.where

    @property
    def length(self) -> str:
        """The name under which a case gives the length of its run."""
        return "last'" if "last" in self.ranges else "last"

    @property
    def usual_length(self) -> int:
        is_tallied = any(name.startswith(("least-", "mean-")) for name in self.quantities)
        return LONGEST_TALLIED if is_tallied else _USUAL

    @property
    def varied(self) -> dict[str, Range]:
        return dict(self.ranges) | ({} if "T" in self.where else {self.length: LAST})

    @property
    def assumptions(self) -> tuple[Assumption, ...]:
        sampler = self.example[1].sampler
        draws = (Assumption.INDEPENDENT_DRAWS,) if sampler.random and sampler.independent else ()
        return *self.of.assumptions, *draws

    @property
    def options(self) -> set[str]:
        method = self.example[1]
        can_change = {"step": "eta" in method.parameters, "batch": method.sampler == Uniform()}
        return {name for name, can in can_change.items() if can}

    @cached_property
    def example(self) -> tuple[Case, Method]:
        """Find a member of the class, with parameters for which the method can be made."""
        _, build, shape = members(self.of)[-1 if self.of.is_noisy else 0]
        rng, error, needed = np.random.default_rng(0), None, {"T", *wanted(self.build)}
        for name, how in reversed([*self.where.items()]):
            needed.update(wanted(how) if name in needed else ())
        # The other symbols may take long to compute, or have no value on this member.
        where = {name: how for name, how in self.where.items() if name in needed}
        for _ in range(200):
            drawn = [{n: r.at(rng.random()) for n, r in x.items()} for x in (shape, self.ranges)]
            with suppress(InputError):
                case = Case(build(**drawn[0]), drawn[1])
                try:
                    return case, replace(self, where=where, record=()).prepared(case, Context())[0]
                except InputError as caught:
                    error = caught
        raise error or InputError(f"no member of the class {str(self.of)!r} was found")

    def prepared(self, case: Case, context: Context) -> tuple[Method, dict[str, Any]]:
        """Return the method for this case, and the values of the symbols."""
        values = self.of.values(case.problem) | {"B": context.batch}
        values |= {"T": self._given_length(case)} if self.is_tuned else {}
        values |= {name: case[name] for name in self.ranges}
        for name, how in self.where.items():
            value = formula(how)(values) if isinstance(how, str) else _called(how, case, values)
            values[name] = float(value)  # a prescribed length may outgrow NumPy's integers
            if not np.isfinite(values[name]) and (isinstance(how, str) or name == "T"):
                raise InputError(f"needs that {name} is finite, and here it is {value}")
        own = None if "method" in self.ranges else case.get("method")
        if not isinstance(method := _called(own or self.build, case, values), Method):
            raise InputError(f"`method` gives a {type(method).__name__}, and not a method")
        if (sampler := self.sampler(method, context)) is not method.sampler:
            method = replace(method, sampler=sampler)
        schedule, values = scheduled(case, context, method.schedule, values)
        method = method.with_schedule(schedule)
        for function in filter(callable, self.record):
            method = method.measuring(function, values)
        return method, values

    def sampler(self, method: Method, context: Context) -> Sampler:
        """Return the method's sampler, unless the class has no noise or the user sets the batch."""
        if not self.of.is_noisy:
            return FullBatch()
        is_batched = context.batch != 1 and method.sampler == Uniform()
        return Uniform(context.batch) if is_batched else method.sampler

    def plan(self, case: Case, context: Context) -> Plan:
        if missing := self.ranges.keys() - case.parameters.keys():
            raise InputError(f"the case {case.name!r} gives no value for {min(missing)}")
        listed = {
            name: value
            for name, value in case.parameters.items()
            if name in self.varied and np.ndim(value)
        }
        if not listed:
            return self._plan(case, context, case)
        choices = (dict(zip(listed, row, strict=True)) for row in product(*listed.values()))
        each = (replace(case, parameters={**case.parameters, **chosen}) for chosen in choices)
        return combined(*(self._plan(one, context, case) for one in each))

    def _plan(self, case: Case, context: Context, whole: Case) -> Plan:
        """Plan one run. The `whole` case may list several values of a parameter."""
        problem = case.problem
        further = [context.quantity] if context.quantity in STANDARD else []
        quantities = tuple(dict.fromkeys([*self.quantities, *further]))
        try:
            if case.role != Role.CONTROL and (broken := self.of.broken_by(problem)):
                raise InputError(f"needs that {broken}")
            method, values = self.prepared(case, context)
            last, note = self._last(case, context, method, values, quantities)
        except InputError as error:
            return known(*(skipped(name, str(error)) for name in quantities))

        is_skipped = is_beyond_the_engine(problem)
        is_known = case.role == Role.FOUND or is_skipped or paths.is_deterministic(problem, method)
        law = None if is_known else paths.law(problem, method)
        is_listed = bool(law and law.reach(_MOST_PATHS) >= last)
        is_exact = is_listed or is_known
        deltas = case.get("deltas", EXACT_DELTAS if is_exact else SAMPLED_DELTAS)
        runs = case.get("replicates", context.pick(192, 256, 1024))
        if context.budget:
            runs = min(runs, affordable_replicates(problem, context.budget, context.batch))
        count = (
            7 if case.role == Role.WORST_CASE else 48 if self.updates or last > LAST.high else 24
        )
        along = Trajectory(
            method,
            self._times(last, count, is_skipped),
            values,
            "" if "series" in self.ranges else case.get("series", ""),
            note,
            horizons=("t",) if "T" in self.ranges else ("t", "T"),
            deltas=()
            if self.in_expectation or context.in_expectation
            else (values["delta"],)
            if "delta" in self.ranges
            else tuple(deltas),
            runs=runs,
        )
        if is_skipped:
            along = replace(along, symbols={name: float(x) for name, x in values.items()})
            return skipping_plan(case, context, along, quantities)
        if case.role == Role.WORST_CASE:
            return self._worst_case(case, along)
        if case.role != Role.FOUND and not has_moments(problem, method, quantities):
            along = replace(along, caps=caps(problem, along))

        is_long = context.budget or np.max(whole.get(self.length, last)) > LONGEST_TALLIED
        is_dear = isinstance(problem.objective, Linear) and not is_exact and is_long
        if is_dear and "least-gradient" in quantities:
            plan = thinned_plan(problem, along, quantities)
        else:
            bare = replace(case, parameters={"enumerated": is_listed})
            plan = trajectory_plan(bare, context, along, *quantities)

        def observe(results: Results) -> Iterator[Observation]:
            for seen in (observed := list(plan.observe(results))):
                if seen.updates[0] == 1 and not np.isfinite(seen.values[0]).all():
                    raise InputError(
                        f"your method gives NaN or infinity at its first update, on {case.name!r}. "
                        "With a batch, a draw's row_norm2, prediction and target are NaN"
                    )
                yield seen
            for more in self.derive(case, observed) if self.derive else ():
                yield replace(more, symbols={**values, **more.symbols})

        return replace(plan, observe=observe)

    def _times(self, last: int, count: int, is_skipped: bool) -> Array:
        if is_skipped:  # its times exceed every type of integer
            return np.unique(
                np.ceil(float(last) / 2 ** np.arange(1 if self.is_tuned else HORIZONS))
            )
        return np.array([last]) if self.is_tuned else log_times(last, count)

    def _given_length(self, case: Case) -> int:
        return int(case.get(self.length, self.usual_length))

    def _last(
        self,
        case: Case,
        context: Context,
        method: Method,
        values: Mapping[str, Any],
        quantities: Sequence[str],
    ) -> tuple[int, str]:
        """Return the length of the run, and a note if that is less than it needs."""
        problem, last = case.problem, self._given_length(case)
        is_mean = self.in_expectation or context.in_expectation
        is_exact = is_mean and has_moments(problem, method, quantities)
        limit = longest_run(case, context, method, is_exact)
        if "T" in self.where:
            if not 1 <= values["T"] <= limit:
                raise InputError(
                    f"prescribes {values['T']:.3g} updates, and at most {limit:.3g} can be checked"
                )
            return int(values["T"]), ""
        if self.is_tuned or (self.length in case.parameters and case.role != Role.FOUND):
            return (min(last, limit) if context.budget and not self.is_tuned else last), ""
        needed = float(formula(self.updates)(values)) if self.updates else 0.0
        if self.updates and case.role != Role.FOUND:
            note = f"checked for {limit:.3g} of the {needed:.3g} updates it needs to settle"
            return int(min(needed, limit)), note * (needed > limit)
        can_jump = isinstance(method.schedule, Piecewise) and is_exact
        if can_jump and last > LAST.high / 10 and not paths.is_deterministic(problem, method):
            return int(min(max(needed, _JUMPED), limit)), ""
        return last, ""

    def _worst_case(self, case: Case, along: Trajectory) -> Plan:
        """PEPit fixes only some constants of its function, so the others have no value."""
        of, given = self.of, along.symbols
        extent = Extent(
            L=given.get("L", np.inf),
            mu=given.get("mu", 0.0) if of.is_convex else -given["L"],
            G=given.get("G", np.inf),
            start=given["eps0" if of.is_convex else "Delta"],
            components=2 if Word.FINITE_SUM in of else 1,
            sigma2=given.get("sigma2", 0.0),
            domain=Word.DOMAIN in of,
            only_mean={Word.FINITE_SUM, Word.STRONGLY_CONVEX} <= of.words,
        )
        unknown = ["first", "d", "F_star", "L_mean", *(["Delta", "L_F"] if of.is_convex else [])]
        symbols = {**given, **dict.fromkeys(given.keys() & unknown, np.nan), "n": extent.components}
        return worst_case_plan(extent, replace(along, symbols=symbols), self.quantities[0])


@cache
def wanted(how: str | Callable[..., Any]) -> dict[str, bool]:
    """Return the names that a formula or a function asks for, and whether each is needed."""
    if isinstance(how, str):
        return dict.fromkeys(formula(how).names, True)
    arguments = inspect.signature(how).parameters
    return {name: argument.default is argument.empty for name, argument in arguments.items()}


def _called(function: Callable[..., Any], case: Case, values: Mapping[str, Any]) -> Any:
    """Call it with the symbols that it names. Any other argument keeps its default."""
    names, given = wanted(function), {"problem": case.problem, **values}
    if "L_i" in names:
        given.setdefault("L_i", case.problem.smoothness)
    try:
        return function(**{name: given[name] for name in names if name in given})
    except InputError:
        raise
    except (ArithmeticError, ValueError) as error:
        raise InputError(f"the method cannot be made: {error}") from None
