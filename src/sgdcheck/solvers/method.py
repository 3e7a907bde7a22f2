"""A method is one update, written once as a function, with a step size and a sampler."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple, overload

import numpy as np

from sgdcheck.core.arrays import Array, Part
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import formula
from sgdcheck.core.grammar import require_known
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.program import OWN_DRAWS, Program, Rule, Start
from sgdcheck.solvers.samplers import Sampler, Uniform
from sgdcheck.solvers.schedules import Schedule, Step, as_schedule, parameter_schedule, steps_at
from sgdcheck.solvers.tracing import Tape, Traced, by_rule, trace

# Records and their data frames use these names already.
_TAKEN = "iterate average distance excess gradient b steps chaotic t replicate diverged <lambda>"


@dataclass(frozen=True, eq=False)
class Algorithm:
    """Called with its parameters, and perhaps a sampler, it gives a method."""

    update: Part
    state: Mapping[str, Start | float | str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("__name__", "__qualname__", "__module__", "__doc__"):
            vars(self)[name] = getattr(self.update, name)

    @cached_property
    def __signature__(self) -> inspect.Signature:
        own = list(inspect.signature(self.update).parameters.values())[3:]
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        sampler = inspect.Parameter("sampler", kind, default=None)
        return inspect.Signature(sorted([*own, sampler], key=lambda p: p.kind))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it by name where, as a decorator, it has taken the place of its function."""
        name = f"{self.update.__module__}:{self.update.__qualname__}"
        return (
            (resolve_name, (name,))
            if resolve_name(name) is self
            else (Algorithm, (self.update, self.state))
        )

    def __call__(self, *arguments: Any, **named: Any) -> "Method":
        try:
            bound = self.__signature__.bind(*arguments, **named)
        except TypeError as error:
            raise InputError(f"{self.update.__name__}: {error}") from None
        bound.apply_defaults()
        sampler = bound.arguments.pop("sampler") or Uniform()
        step = bound.arguments.get("eta", 1.0)
        # The prover makes a method from stand-ins, which it reads and never runs.
        schedule: Any = step if isinstance(step, Traced) else as_schedule(step)
        return Method(self, bound.arguments, schedule, sampler)


@overload
def algorithm(update: Part, /) -> Algorithm: ...
@overload
def algorithm(**state: Start | float | str) -> Callable[[Part], Algorithm]: ...
def algorithm(update: Part | None = None, /, **state: Start | float | str) -> Any:
    """Make an algorithm from a function that carries out one update.

    Parameters
    ----------
    update
        A function `update(s, f, i, ...)` that changes the state `s` by asking the oracle `f` about
        the sample `i`. Its further arguments are the algorithm's parameters.
    **state
        Each keyword adds to the state: a vector or a table by its `Start`, or a number by its
        first value, which may be a formula in the parameters.

    Returns
    -------
    Algorithm
        Call it with its parameters, and perhaps `sampler=`, to get a method. Any parameter may be
        a schedule: a formula in `t`, a `Piecewise`, or a function of an array of times.

    Examples
    --------
    >>> @sgdcheck.algorithm(velocity=sgdcheck.Start.ZERO)
    ... def momentum(s, f, i, eta, beta):
    ...     s.velocity = beta * s.velocity + f.grad(s.w, i)
    ...     s.w = s.w - eta * s.velocity
    >>> parabola, method = sgdcheck.problem([[1.0]], [1.0]), momentum(0.5, beta="t/(t + 3)")
    >>> sgdcheck.run(parabola, method, [1, 2], record="iterate")["iterate"].ravel()
    array([0.5  , 0.875])
    """
    if taken := {"w", "t"} & set(state):
        raise InputError(f"every method has s.{min(taken)} already")

    def declared(update: Part) -> Algorithm:
        if len(inspect.signature(update).parameters) < 3:
            raise InputError(f"{update.__name__} must take (s, f, i), and then its parameters")
        return Algorithm(update, state)

    return declared(update) if update else declared


class Measure(NamedTuple):
    """A quantity that is a function of a method's state, with its traced form."""

    function: Part
    program: Program


@dataclass(frozen=True, eq=False)
class Method:
    algorithm: Algorithm
    parameters: Mapping[str, Any]
    schedule: Schedule  # of `eta`
    sampler: Sampler
    measures: Mapping[str, Measure] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.sampler, Sampler):
            raise InputError(f"{self.sampler!r} is not a sampler, such as sgdcheck.Uniform()")

    @cached_property
    def program(self) -> Program:
        return self.traced(Tape())

    @cached_property
    def schedules(self) -> Mapping[str, Schedule]:
        """Map the name of each parameter that may change along the run to its schedule."""
        found = {
            name: self.schedule if name == "eta" else parameter_schedule(name, value)
            for name, value in self.parameters.items()
        }
        return {name: schedule for name, schedule in found.items() if schedule is not None}

    @property
    def is_random(self) -> bool:
        return self.sampler.random or self.program.uses(*OWN_DRAWS)

    def uses(self, *names: str) -> bool:
        """Say whether the update or one of the quantities has one of these operations."""
        return self.program.uses(*names) or any(p.uses(*names) for _, p in self.measures.values())

    def scheduled(self, program: Program, t: Array) -> dict[str, Array]:
        """Return the values at the times t of the schedules that a program reads as inputs."""
        return {
            name: steps_at(self.schedules[name], t, name) for name in program.inputs("schedule")
        }

    def traced(self, tape: Tape) -> Program:
        return trace(self.algorithm.update, self.parameters, self.schedules, *self._state(), tape)

    def measuring(self, function: Part, symbols: Mapping[str, float]) -> "Method":
        """Return this method with `function(s, f, ...)` as a quantity, under the function's name.

        Its further arguments are filled by name from the parameters, or else from the symbols.
        """
        name, offered = getattr(function, "__name__", "<lambda>"), {**symbols, **self.parameters}
        if name in _TAKEN.split() or not inspect.isfunction(function):
            raise InputError(f"a quantity must be a def with a name of its own, and not {name!r}")
        wanted = list(inspect.signature(function).parameters.values())[2:]
        if lacking := [p.name for p in wanted if p.default is p.empty and p.name not in offered]:
            raise InputError(
                f"the quantity {name} takes (s, f) and then asks for {lacking[0]!r}. It may ask "
                f"for: {', '.join(sorted(offered))}"
            )
        given = {p.name: offered[p.name] for p in wanted if p.name in offered}
        program = trace(function, given, self.schedules, *self._state(), Tape(), is_quantity=True)
        return replace(self, measures={**self.measures, name: Measure(function, program)})

    def may_be_negative(self, quantity: str) -> bool:
        """Say whether the form of a quantity leaves open that it falls below 0."""
        if quantity not in self.measures:
            return False
        program = self.program
        states = {name for name, x in zip(program.scalars, program.starts, strict=True) if x >= 0}
        while doubtful := states & set(dict(program.results)) - program.never_negative(states):
            states -= doubtful
        return not self.measures[quantity].program.never_negative(states)

    def with_schedule(self, schedule: Schedule) -> "Method":
        return self if schedule is self.schedule else replace(self, schedule=schedule)

    def _state(self) -> tuple[dict[str, Start], dict[str, float]]:
        """Return how the vectors and the numbers of the state start."""
        state = self.algorithm.state
        vectors = {name: start for name, start in state.items() if isinstance(start, Start)}
        return vectors, {n: self._number(x) for n, x in state.items() if not isinstance(x, Start)}

    def _number(self, start: float | str) -> float:
        if not isinstance(start, str):
            return float(start)
        require_known(names := formula(start).names, self.parameters, start)
        changing = (name for name in names if name in self.schedules)
        first = {
            name: steps_at(self.schedules[name], np.zeros(1, int), name)[0] for name in changing
        }
        return float(formula(start)({**self.parameters, **first}))


def from_rule(rule: Rule, step: Step, sampler: Sampler | None = None) -> Method:
    return _BY_RULE(step, rule, sampler)


_BY_RULE = Algorithm(by_rule)


def require_fit(problem: Problem, method: Method) -> None:
    program, name = method.program, method.algorithm.update.__name__
    if program.reads_index and (method.sampler.batch != 1 or problem.noise):
        raise InputError(f"{name} uses its sample's index, and so needs single draws from a sum")
    if problem.minimiser is None and method.uses("w_star"):
        raise InputError(f"{problem.name} has no known minimiser for f.w_star")
    if method.measures and not problem.objective.plain:
        raise InputError(f"a function of the state cannot be computed on {problem.name}")
    if problem.noise and method.uses("mean"):
        raise InputError(f"f.mean needs a finite sum, and {problem.name} has added noise")
    programs = program, *(measure.program for measure in method.measures.values())
    for operation in (operation for each in programs for operation in each.live.values()):
        if operation.name == "pick" and operation.detail[1] != problem.n:
            raise InputError(
                f"{name} picks from {operation.detail[1]} values, and the problem has "
                f"{problem.n} components"
            )
