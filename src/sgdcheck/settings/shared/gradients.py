"""Gradient norms along a run on a smooth function, with exact or with noisy gradients."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import inf

import numpy as np

from sgdcheck.checking.budget import affordable_passes
from sgdcheck.checking.family import Range, Shape
from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, known, scheduled
from sgdcheck.core.arrays import Array, Real
from sgdcheck.engine.run import Records, Run
from sgdcheck.evidence import replays
from sgdcheck.evidence.observation import ITERATE_FLOOR, Observation
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import FullBatch
from sgdcheck.problems.knots import hilltop, huber
from sgdcheck.problems.landscapes import Landscape
from sgdcheck.problems.problem import Fact, Problem
from sgdcheck.settings.shared.enumerating import every_path
from sgdcheck.settings.shared.replaying import batch_kicks, replay_of

SMOOTH = (Fact.SMOOTH, Fact.BOUNDED_BELOW)
SYMBOLS = {
    "L": "the smoothness constant of F",
    "Delta": "F at the start, less its infimum",
    "first": "the squared gradient norm at the start",
    "T": "the number of updates",
}
NOISE_SYMBOLS = {
    "sigma": "a bound on the standard deviation of the gradient noise",
    "gamma": "a bound on the norm of the gradient of F",
    "delta": "the probability with which the statement may fail",
    "B": "the batch size",
}
QUANTITIES = {
    "least-gradient": Quantity(
        r"\min_{t<T}\|\nabla F(w_t)\|^2", "the least squared gradient norm over t = 0..T-1"
    ),
    "mean-gradient": Quantity(
        r"\frac{1}{T}\sum_{t<T}\|\nabla F(w_t)\|^2",
        "the mean squared gradient norm over t = 0..T-1",
    ),
    "gradient": Quantity(r"\|\nabla F(w_T)\|^2", "the last squared gradient norm"),
}
HUBER: Shape = (
    "Huber",
    huber,
    {"L": Range(0.1, 10), "width": Range(0.01, 100), "start": Range(0.01, 100)},
)
# The gradient grows late here, which tests bounds on the last iterate.
HILLTOP: Shape = (
    "hilltop",
    hilltop,
    {"L": Range(0.1, 10), "width": Range(1, 10), "start": Range(1e-6, 1)},
)
BUMP = {"L": Range(0.1, 10), "slope": Range(1e-3, 10), "last": Range(1, 300, integer=True)}


def problem_symbols(problem: Problem) -> dict[str, Real]:
    return {"L": problem.constants.L_F, "Delta": problem.Delta, "first": problem.start_gradient}


def noise_symbols(problem: Problem, context: Context) -> dict[str, Real]:
    constants = problem.constants
    return problem_symbols(problem) | {
        "sigma": constants.sigma,
        "gamma": constants.gradient_bound,
        "B": context.batch,
    }


def batch_horizon(case: Case, context: Context) -> int:
    if context.budget:
        return affordable_passes(case.problem)
    return 10_000 if case.role == Role.FOUND else context.pick(300, 1000, 10_000)


def gradient_plan(
    case: Case,
    context: Context,
    method: Method,
    times: Array,
    symbols: Mapping[str, Real],
    quantities: tuple[str, ...] = ("least-gradient",),
    deltas: tuple[float, ...] = (),
) -> Plan:
    """With `deltas`, each observation is repeated for each probability of failure."""
    problem, noise = case.problem, case.problem.noise
    schedule, symbols = scheduled(case, context, method.schedule, symbols)
    method = replace(method, schedule=schedule)
    quantities, deltas = context.with_own(quantities), () if context.in_expectation else deltas
    is_exact = isinstance(method.sampler, FullBatch) or (noise is None and problem.objective.n == 1)
    is_enumerated = noise is not None and noise.outcomes is not None
    replicates = (
        1 if is_exact else case.get("replicates", context.replicates(problem, 192, 256, 1024))
    )
    if is_enumerated:
        sampler, times, replicates = every_path(method.sampler, times)
        method = replace(method, sampler=sampler)
    if not len(times):
        return known()
    if is_exact or noise:
        run, read = Run(problem, method, times, quantities, replicates), _tallied
    else:
        run, read = (
            Run(problem, method, np.union1d(times - 1, times), ("gradient",), replicates),
            _recorded,
        )

    def observe(results: Results) -> Iterator[Observation]:
        for quantity in quantities:
            if (values := read(results["run"], quantity, times)) is None:
                continue
            is_least = quantity == "least-gradient"
            for delta in deltas or (None,):
                yield Observation(
                    quantity,
                    over_paths(values, delta) if is_exact or is_enumerated else values,
                    {**symbols, "T": times, **({"delta": delta} if deltas else {})},
                    case.get("series", ""),
                    updates=times,
                    cap=problem.start_gradient if is_least else inf,
                    floor=ITERATE_FLOOR * problem.start_gradient,
                    overestimate=is_least and read is _recorded,
                )

    return Plan(observe, {"run": run}, _replayer(problem, method))


def over_paths(values: Array, delta: float | None) -> Array:
    """The mean over equally likely paths, or their 1 - delta quantile."""
    if delta is None:
        return np.asarray(values.mean(axis=1))
    return np.sort(values, axis=1)[:, -1 - int(delta * values.shape[1])]


def _tallied(records: Records, quantity: str, times: Array) -> Array | None:
    return records[quantity]


def _recorded(records: Records, quantity: str, times: Array) -> Array | None:
    """The full gradient is too dear for every update, so the minimum is over recorded ones."""
    if quantity == "gradient":
        return np.asarray(records["gradient"][np.searchsorted(records.times, times)])
    least = np.minimum.accumulate(records["gradient"], axis=0)
    return (
        least[np.searchsorted(records.times, times - 1)] if quantity == "least-gradient" else None
    )


def _replayer(
    problem: Problem, method: Method
) -> Callable[[str, Mapping[str, float]], replays.Replay | None]:
    def replay(quantity: str, at: Mapping[str, float]) -> replays.Replay:
        assert isinstance(problem.objective, Landscape), "searched functions are knotted"
        knots, derivatives, _ = problem.objective.shape
        return replay_of(
            replays.scalar_descent,
            method.schedule,
            at["T"],
            knots=knots,
            derivatives=derivatives,
            start=problem.start[0],
            b0=at.get("b0"),
            kicks=batch_kicks(problem, method.sampler.batch),
            delta=at.get("delta"),
            quantity=quantity,
        )

    return replay
