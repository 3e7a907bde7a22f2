"""An experiment turns cases into observations. It knows no bound."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from sgdcheck.checks.budget import affordable_budget
from sgdcheck.checks.observation import Observation
from sgdcheck.core.arrays import Real
from sgdcheck.core.cores import spare
from sgdcheck.core.errors import InputError
from sgdcheck.core.grammar import names, parse
from sgdcheck.core.scales import SCALES
from sgdcheck.core.seeds import generator
from sgdcheck.problems.bundled import bundled_problem, is_real
from sgdcheck.problems.classes import FunctionClass
from sgdcheck.problems.family import Family, Range
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.replay import Replay
from sgdcheck.solvers.run import Records, Run
from sgdcheck.solvers.schedules import Schedule, Written, constant

if TYPE_CHECKING:
    from sgdcheck.checks.method_runs import MethodRuns

T = TypeVar("T")

# Parameters that a user's step may use. The search varies them; other cases take these values.
STEP_PARAMETERS = {"c": 1.0, "t0": 10.0}
STEP_RANGES = {"c": Range(1e-2, 1e3), "t0": Range(1, 1e4)}
# The stream whose draws are the same for every case, so that a search compares like with like.
COMMON_DRAWS = "common"


class Role(StrEnum):
    TIGHT = "tight"
    SYNTHETIC = "synthetic"
    REAL = "real"
    USER = "user"
    FOUND = "found"  # by the search
    WORST_CASE = "worst-case"
    CONTROL = "control"
    ILLUSTRATION = "illustration"


@dataclass(frozen=True, kw_only=True)
class Context:
    """Everything outside the code that a run may depend on. An experiment's functions get one.

    Parameters
    ----------
    seed, scale
        Those of the build or the command.
    eps, budget
        On a user's data: the target as a share of the starting error, and the most updates that
        one run may take. Elsewhere `budget` is None.

    Examples
    --------
    >>> context = sgdcheck.Context(seed=1, scale="quick")
    >>> context.pick(10, 100, 1000)
    10
    >>> context.run(context.problem("Gaussian"), sgdcheck.sgd(0.01), [1, 5])["distance"].shape
    (2, 1)
    """

    seed: int = 0
    scale: str = "default"
    step: str | None = None  # a formula that replaces the experiment's own step
    quantity: str | None = None  # a quantity to measure beyond the experiment's usual ones
    batch: int = 1
    in_expectation: bool = False  # whether a mean is wanted where the experiment gives quantiles
    eps: float = 2**-10
    budget: int | None = None
    own_steps: tuple[str, ...] = ()  # formulas to rank on a user's data
    # Worst cases and controls serve the author's own statements, and are left out for another's.
    is_paper: bool = True
    is_confirming: bool = False  # whether a searched case gets many runs, on fresh draws
    case: str = ""  # the name of the case that is being measured, from which its draws derive
    made: list[Run] | None = None  # collects the runs, if they are to be followed in NumPy

    def __post_init__(self) -> None:
        if self.scale not in SCALES:
            raise InputError(f"there is no scale {self.scale!r}; choose from {', '.join(SCALES)}")

    def pick(self, quick: T, default: T, thorough: T) -> T:
        """Return the value for this scale."""
        return (quick, default, thorough)[SCALES.index(self.scale)]

    def rng(self, *purpose: object) -> np.random.Generator:
        """Return a generator that depends only on the seed and on these names."""
        return generator(self.seed, *purpose)

    def problem(self, name: str, **options: Any) -> Problem:
        """Return a bundled problem, made from this seed."""
        return bundled_problem(name, seed=self.seed, **options)

    def run(
        self,
        problem: Problem,
        method: Method,
        times: Any,
        record: Sequence[str] = ("distance",),
        **options: Any,
    ) -> Records:
        """Call `sgdcheck.run` with the case's own seed, and check the engine beforehand."""
        from sgdcheck.solvers.running import run  # numba is slow to import

        if self.made is not None:
            self.made.append(Run(problem, method, times, tuple(set(record) - {"chaotic"})))
        given: dict[str, Any] = {
            "seed": (self.seed, self.case),
            "check": True,
            "cores": spare() + 1,
        } | options
        return run(problem, method, times, record=record, **given)

    def on(self, problem: Problem) -> "Context":
        """Settle the budget for a user's problem."""
        return replace(self, budget=affordable_budget(problem, self.budget, self.batch))

    @property
    def step_names(self) -> set[str]:
        return names(parse(self.step)) if self.step else set()

    @property
    def step_ranges(self) -> dict[str, Range]:
        """The ranges of the parameters that a user's step brings."""
        return {name: span for name, span in STEP_RANGES.items() if name in self.step_names}

    @property
    def replaces_eta(self) -> bool:
        """Whether a user's step does without the parameter eta, and so takes over its name."""
        return bool(self.step) and "eta" not in self.step_names


@dataclass(frozen=True, eq=False)
class Case:
    """A problem, with the parameters of its runs. `case["eta"]` reads one of them.

    Parameters
    ----------
    problem
        From `bundled_problem` or `problem`.
    parameters
        A value for each parameter of the method. A list gives a run for each of its values. Four
        more keys are optional: `last` is the length of the run, `replicates` the number of runs,
        `deltas` the probabilities of failure to judge, and `method` one to run in its place.
    name
        It must differ from the other cases' names. By default it is the problem's.
    role
        "tight" for a hard case; "control" for one that breaks a hypothesis, and must refute the
        claim; "worst-case" for PEPit's worst function with this problem's constants; or
        "illustration" for one that is drawn and not judged. By default it is an ordinary case.

    Examples
    --------
    >>> sgdcheck.Case(sgdcheck.bundled_problem("two hinges"), {"eta": 0.5}, role="tight").name
    'two hinges'
    """

    problem: Problem
    parameters: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""
    role: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.problem, Problem):
            raise InputError(f"a case begins with its problem, and {self.problem!r} is none")
        role = self.role or (Role.REAL if is_real(self.problem) else Role.SYNTHETIC)
        if role not in tuple(Role):
            raise InputError(f"there is no role {role!r}. The roles are {', '.join(Role)}")
        object.__setattr__(self, "role", Role(role))
        object.__setattr__(self, "name", self.name or self.problem.name)

    def __getitem__(self, parameter: str) -> Any:
        if parameter not in self.parameters:
            raise InputError(f"the case {self.name!r} gives no value for {parameter}")
        return self.parameters[parameter]

    def get(self, parameter: str, default: Any = None) -> Any:
        return self.parameters.get(parameter, default)


Results: TypeAlias = Mapping[Any, Records]


class Subject(NamedTuple):
    """What a plan is about."""

    method: Method
    quantity: str
    updates: int


@dataclass(frozen=True)
class Plan:
    """The ensembles that a case needs, and how their records become observations."""

    observe: Callable[[Results], Iterable[Observation]]
    runs: Mapping[Any, Run] = field(default_factory=dict)
    # An independent recomputation of one quantity at the point with these symbols: over every path,
    # or over this many random ones.
    replay: Callable[[str, Mapping[str, float], int], Replay | None] = lambda *_: None
    subject: Subject | None = None


def combined(*plans: Plan) -> Plan:
    """Join several plans for one case."""

    def observe(results: Results) -> Iterator[Observation]:
        for k, plan in enumerate(plans):
            yield from plan.observe({key: results[k, key] for key in plan.runs})

    def replay(*point: Any) -> Replay | None:
        return next(filter(None, (plan.replay(*point) for plan in plans)), None)

    runs = {(k, key): run for k, plan in enumerate(plans) for key, run in plan.runs.items()}
    return Plan(observe, runs, replay, plans[0].subject)


def known(*observations: Observation) -> Plan:
    """Make a plan that needs no run."""
    return Plan(lambda results: observations)


class Quantity(NamedTuple):
    latex: str
    meaning: str


@dataclass(frozen=True, kw_only=True)
class Experiment:
    name: str  # of its files
    method: str  # what is run, in words
    symbols: Mapping[str, str]  # what each symbol means
    quantities: Mapping[str, Quantity]
    cases: Callable[[Context], Iterable[Case]]
    plan: Callable[[Case, Context], Plan]
    notation: Mapping[str, str] = field(default_factory=dict)  # the LaTeX of some symbols
    label: str = ""  # the method's short name, which gives its curves their colour
    horizon: str = "t"  # the formula against which a figure draws it
    # The cases for any given problem, such as a user's data.
    cases_on: Callable[[Problem, Context], Iterable[Case]] | None = None
    families: tuple[Family, ...] = ()  # hard problems of its own, to search
    on: FunctionClass | None = None  # a class to search as well, with these parameters of the runs:
    varied: Mapping[str, Range] = field(default_factory=dict)
    runs: "MethodRuns | None" = None  # unless its author measures each case

    @property
    def is_searched(self) -> bool:
        return bool(self.on or self.families)

    @property
    def prescribed(self) -> dict[str, str]:
        """The formulas from which the runs take their step sizes and lengths."""
        where = self.runs.where if self.runs else {}
        return {name: how for name, how in where.items() if isinstance(how, str)}

    @property
    def options(self) -> set[str]:
        """Which of `step` and `batch` a user's bound may change."""
        return self.runs.options if self.runs else set()


def scheduled(
    case: Case, context: Context, own: Schedule, symbols: Mapping[str, Real]
) -> tuple[Schedule, dict[str, Real]]:
    """Return the experiment's own schedule or the user's, with the symbols that go with it.

    Where the user's step does not mention `eta`, that symbol stands for the first step.
    """
    if context.step is None:
        return own, dict(symbols)
    used = context.step_names
    extra = {name: case.get(name, value) for name, value in STEP_PARAMETERS.items() if name in used}
    written = Written(context.step, {**symbols, **extra})
    first = float(written(np.zeros(1, np.int64))[0])
    if "eta" in symbols and context.replaces_eta:
        extra["eta"] = first
    return (written if "t" in used else constant(first)), {**symbols, **extra}
