"""The expected error of SGD on a strongly convex sum: exact where possible, else sampled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, known, scheduled
from sgdcheck.core.arrays import Array, Real
from sgdcheck.engine.run import Run
from sgdcheck.evidence import replays
from sgdcheck.evidence.moments import Moments, Quadratics, has_exact_moments, quadratics
from sgdcheck.evidence.observation import ITERATE_FLOOR, LONGEST_EXACT_HORIZON, Observation, skipped
from sgdcheck.methods.method import Method
from sgdcheck.methods.prescriptions import tuned_step
from sgdcheck.methods.samplers import Uniform, by_smoothness, enumeration
from sgdcheck.methods.schedules import Piecewise, Schedule, constant
from sgdcheck.methods.sgd import scheduled_step
from sgdcheck.problems.linear import Linear
from sgdcheck.problems.parabolas import Parabolas
from sgdcheck.problems.problem import Fact, Problem
from sgdcheck.settings.shared.replaying import replay_of

THEOREM_1 = (Fact.SMOOTH_CONVEX_COMPONENTS, Fact.STRONGLY_CONVEX, Fact.INDEPENDENT_DRAWS)
SYMBOLS = {
    "mu": "the strong convexity of F",
    "L": "the largest smoothness constant of a component",
    "L_F": "the smoothness constant of F",
    "sigma2": "the mean squared norm of the components' gradients at the minimiser",
    "eps0": "the expected squared distance from the start to the minimiser",
    "Delta": "F at the start, less its minimum",
    "n": "the number of components",
    "B": "the batch size",
    "t": "the number of updates",
}
QUANTITIES = {
    "distance": Quantity(
        r"\mathbb{E}\|w_t-w^*\|^2", "the last iterate's expected squared distance to the minimiser"
    ),
    "excess": Quantity(r"\mathbb{E}F(w_t)-F^*", "the last iterate's expected excess loss"),
    "average-distance": Quantity(
        r"\mathbb{E}\|\bar w_t-w^*\|^2", "the same distance for the mean of w_0..w_(t-1)"
    ),
    "average-excess": Quantity(r"\mathbb{E}F(\bar w_t)-F^*", "the excess loss of that mean"),
}
# Moments lose a fast mode's digits to the slower ones at about this share of the start.
_MOMENT_FLOOR = 1e-13
# A step that changes at every update cannot be jumped over.
LONGEST_WALK = 20_000
_MOST_PATHS = 2**20
_STEP_RESOLUTION = 0.01


@dataclass(frozen=True)
class Leg:
    """One schedule, observed at these times."""

    schedule: Schedule
    times: Array
    symbols: Mapping[str, Real]
    series: str = ""
    note: str = ""
    # For a curve that is only drawn: its name, in the place of the quantity's.
    label: str | None = None


def problem_symbols(problem: Problem, context: Context) -> dict[str, Real]:
    constants = problem.constants
    return {
        "mu": constants.mu,
        "L": constants.L_max,
        "L_F": constants.L_F,
        "sigma2": constants.sigma2,
        "eps0": problem.eps0,
        "Delta": problem.Delta,
        "n": problem.n,
        "B": context.batch,
    }


def constants_of(problem: Problem) -> tuple[float, float, float]:
    """L, mu and sigma^2, as the prescriptions take them."""
    return problem.constants.L_max, problem.constants.mu, problem.constants.sigma2


def importance_constants(problem: Problem) -> tuple[float, float, float]:
    """The same three for the components f_i/(n p_i) of importance sampling."""
    model = problem.objective
    assert isinstance(model, Linear | Parabolas)
    corrections = by_smoothness(model.smoothness).corrections(problem.n)
    noise = corrections * model.component_gradient_norms2(problem.w_star)
    return float(np.max(corrections * model.smoothness)), problem.constants.mu, float(noise.mean())


def fastest_constant(moments: Moments, problem: Problem, eps: float, limit: int) -> Piecewise:
    """The constant step that hits the target first, on ever finer grids, to within 1%."""
    steps: Array = np.geomspace(
        tuned_step(eps, *constants_of(problem)), 2 / problem.constants.L_F, 14
    )
    while True:
        times = [moments.hitting_time(constant(step), eps, limit) for step in steps]
        best = int(np.argmin(times))
        if abs(np.log(steps[1] / steps[0])) < _STEP_RESOLUTION:
            return constant(steps[best])
        limit = int(min(limit, 2 * times[best]))
        steps = np.geomspace(steps[max(best - 1, 0)], steps[min(best + 1, len(steps) - 1)], 7)


def is_covered(problem: Problem) -> bool:
    return {Fact.STRONGLY_CONVEX, Fact.MINIMISER} <= problem.facts


def uncovered(context: Context, reason: str = "needs a start away from the minimiser") -> Plan:
    return known(skipped(context.quantity or "distance", reason))


def longest_run(problem: Problem, context: Context) -> int:
    """The most updates that can be observed on this problem with independent draws."""
    if has_exact_moments(problem, Uniform()):
        return LONGEST_EXACT_HORIZON
    return context.budget or context.pick(3_000, 20_000, 200_000)


def starting_value(problem: Problem, quantity: str) -> float:
    return problem.eps0 if quantity.endswith("distance") else problem.Delta


def error_plan(
    case: Case,
    context: Context,
    method: Method,
    legs: Sequence[Leg],
    system: Quadratics | None = None,
    cap: float | None = None,
) -> Plan:
    """`method` gives the rule and the sampler. A `system` stands for another rule than SGD."""
    problem, quantity = case.problem, context.quantity or "distance"
    is_sgd = method.rule.update is scheduled_step  # the moments are those of no other rule
    if system is None and is_sgd and has_exact_moments(problem, method.sampler):
        system = quadratics(problem, method.sampler)
    legs = [leg for given in legs if len((leg := _as_asked(case, context, given)).times)]
    scale = problem.eps0 * (1.0 if quantity.endswith("distance") else problem.constants.L_F)

    def observation(leg: Leg, values: Array, floor: float, **more: Real) -> Observation:
        symbols = {**leg.symbols, "t": leg.times}
        return Observation(
            leg.label or quantity,
            values,
            symbols,
            leg.series,
            leg.times,
            start=starting_value(problem, quantity),
            floor=floor * scale,
            note=leg.note,
            **more,
        )

    if system is not None:

        def exact(results: Results) -> Iterator[Observation]:
            moments = Moments(system, averaged=quantity.startswith("average"))
            for leg in legs:
                yield observation(
                    leg, moments.expected(leg.schedule, leg.times)[quantity], _MOMENT_FLOOR
                )

        return Plan(
            exact, replay=lambda _, at: _replay(system, legs[0].schedule, at["t"], quantity)
        )

    if case.get("enumerated"):
        every, paths, updates = enumeration(method.sampler, problem.n, _MOST_PATHS)
        runs = {
            k: Run(problem, Method(method.rule, leg.schedule, every), leg.times, (quantity,), paths)
            for k, leg in enumerate(legs)
            if leg.times[-1] <= updates
        }
        return Plan(
            lambda results: (
                observation(legs[k], results[k][quantity].mean(axis=1), ITERATE_FLOOR) for k in runs
            ),
            runs,
        )

    def sampled(results: Results) -> Iterator[Observation]:
        facts = frozenset({Fact.INDEPENDENT_DRAWS} if method.sampler.independent else ())
        for k, leg in enumerate(legs):
            largest = _largest_distance(problem, leg) if cap is None else cap
            is_capped = quantity == "distance" and (
                cap is not None or isinstance(method.sampler, Uniform)
            )
            yield observation(
                leg,
                results[k][quantity],
                ITERATE_FLOOR,
                facts=facts,
                cap=largest if is_capped else inf,
            )

    replicates = case.get("replicates", context.replicates(problem, 64, 256, 1024))
    runs = {
        k: Run(problem, replace(method, schedule=leg.schedule), leg.times, (quantity,), replicates)
        for k, leg in enumerate(legs)
    }
    return Plan(sampled, runs)


def _as_asked(case: Case, context: Context, leg: Leg) -> Leg:
    """The leg with the user's step, cut to the horizon that can be reached with it."""
    schedule, symbols = scheduled(case, context, leg.schedule, leg.symbols)
    walk = LONGEST_WALK if case.problem.d == 1 else LONGEST_WALK // 20
    is_walked = not isinstance(schedule, Piecewise) and case.role != Role.USER
    kept = leg.times <= (walk if is_walked else LONGEST_EXACT_HORIZON)
    symbols = {name: value[kept] if np.ndim(value) else value for name, value in symbols.items()}
    return replace(leg, schedule=schedule, times=leg.times[kept], symbols=symbols)


def _largest_distance(problem: Problem, leg: Leg) -> Real:
    """What no path can exceed.

    With eta <= 1/L an update shrinks distances by 1 - eta ridge, and moves w* by eta |g_i(w*)|.
    """
    model, schedule = problem.objective, leg.schedule
    if not isinstance(model, Linear) or not isinstance(schedule, Piecewise) or problem.spread:
        return inf
    if max(schedule.steps) * problem.constants.L_max > 1:
        return inf
    push = np.sqrt(model.component_gradient_norms2(problem.w_star).max())
    start = np.sqrt(problem.eps0)
    limit = max(start, push / model.ridge) if model.ridge else inf
    return np.minimum(start + push * max(schedule.steps) * leg.times, limit) ** 2


def _replay(system: Quadratics, schedule: Schedule, t: float, quantity: str) -> replays.Replay:
    rows, d = system.rows, len(system.error)
    hessians = rows[:, :, None] * rows[:, None, :] + system.ridge * np.eye(d)
    draws = system.corrections[:, None] * np.column_stack(
        [hessians.reshape(-1, d * d), system.offsets]
    )
    distinct, kinds = np.unique(draws.round(14) + 0.0, axis=0, return_inverse=True)
    return replay_of(
        replays.quadratic_sgd,
        schedule,
        t,
        hessians=distinct[:, : d * d].reshape(-1, d, d),
        offsets=distinct[:, d * d :],
        chances=np.bincount(kinds.ravel(), system.probabilities),
        batch_factor=system.batch_factor,
        error=system.error,
        quantity=quantity,
    )
