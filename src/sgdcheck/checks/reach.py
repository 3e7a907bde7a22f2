"""How far a run can be followed, how large it can get, and how to follow a costly one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sgdcheck.checks.budget import affordable_passes
from sgdcheck.checks.experiment import Case, Context, Plan, Results, Role, known
from sgdcheck.checks.observation import LONGEST_EXACT_HORIZON, Observation, skipped
from sgdcheck.checks.trajectories import Trajectory
from sgdcheck.core.arrays import Real, squared_norms
from sgdcheck.core.statistics import ERROR_RATE, lower_limits
from sgdcheck.problems.constrained import farthest
from sgdcheck.problems.family import LONGEST_SEARCHED
from sgdcheck.problems.linear import Linear
from sgdcheck.problems.problem import Assumption, Problem
from sgdcheck.solvers import moments, skipping
from sgdcheck.solvers.kaczmarz import kaczmarz
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.run import Run
from sgdcheck.solvers.samplers import Uniform
from sgdcheck.solvers.schedules import Piecewise
from sgdcheck.solvers.sgd import sgd

# A size that is taken over all iterates costs a pass over the data at each update.
LONGEST_TALLIED = 200
# Exact moments cannot jump over a step size that changes at every update.
_LONGEST_WALK = 20_000


def has_moments(problem: Problem, method: Method, quantities: Sequence[str] = ()) -> bool:
    return not moments.refusal(problem, method, quantities)


def longest_run(case: Case, context: Context, method: Method, is_exact: bool) -> int:
    """Return the most updates that can be observed, by exact moments or else by running."""
    if is_exact and isinstance(method.schedule, Piecewise):
        return LONGEST_EXACT_HORIZON
    if is_exact:
        return _LONGEST_WALK if case.problem.d == 1 else _LONGEST_WALK // 20
    if case.role == Role.FOUND:
        return LONGEST_SEARCHED
    if context.budget and not method.sampler.batch:
        return affordable_passes(case.problem)
    return context.budget or context.pick(3_000, 20_000, 200_000)


def caps(problem: Problem, along: Trajectory) -> dict[str, Real]:
    """Return what no run can exceed, by quantity. Sampling can confirm a mean only below a cap."""
    method, model, places = along.method, problem.objective, ("", "average-", "mean-")
    last = method.program.operations[dict(method.program.results)["w"]]
    if problem.domain and last.name == "project":
        reach = farthest(problem)
        sizes = {"distance": reach**2, "excess": reach * problem.constants.gradient_bound}
        known = {
            name: size for name, size in sizes.items() if size < np.inf and not problem.penalty
        }
        return {place + name: size for place in places for name, size in known.items()}
    if not (isinstance(model, Linear) and isinstance(method.schedule, Piecewise)) or problem.spread:
        return {}
    eta, is_consistent = max(method.schedule.steps), Assumption.CONSISTENT in problem.assumptions
    if method.algorithm is kaczmarz(Uniform()).algorithm and is_consistent and eta <= 1:
        # A projection never moves away from a solution, unless a sampler's correction stretches it.
        is_plain = np.all(method.sampler.corrections(problem.n) == 1) and method.sampler.batch == 1
        return {"distance": problem.eps0} if is_plain else {}
    is_sgd = method.algorithm is sgd(eta).algorithm and isinstance(method.sampler, Uniform)
    is_convex = model.loss.convex and problem.minimiser is not None and not problem.noise
    if not (is_sgd and is_convex and eta * problem.constants.L_max <= 1):
        return {}
    # Such an update shrinks distances by 1 - eta ridge, and moves w* by eta |g_i(w*)|.
    push = np.sqrt(model.component_gradient_norms2(problem.w_star).max())
    start = np.sqrt(problem.eps0)
    limit = max(start, push / model.ridge) if model.ridge else np.inf
    return {"distance": np.minimum(start + push * eta * along.times, limit) ** 2}


def skipping_plan(
    case: Case, context: Context, along: Trajectory, quantities: Sequence[str]
) -> Plan:
    """Simulate the cones without their idle updates, and give lower limits on the mean error."""
    problem, eta = case.problem, skipping.step_size(case.problem, along.method)
    if eta is None or along.deltas or tuple(quantities) != ("distance",):
        reason = "needs the expected distance of SGD with single draws and a constant step size"
        return known(*(skipped(name, reason) for name in quantities))

    def observe(results: Results) -> Iterator[Observation]:
        points = skipping.iterates(problem, eta, along.times, along.runs, context.rng(case.name))
        limits = partial(lower_limits, alpha=ERROR_RATE / len(along.times))
        errors = np.nan_to_num(squared_norms(points), nan=np.inf, posinf=np.inf)
        note = f"simulated: a lower confidence limit from {along.runs:,} runs"
        yield from replace(along, note=note).observed(
            problem, "distance", errors, limits, is_limit=True
        )

    return Plan(observe)


def thinned_plan(problem: Problem, along: Trajectory, quantities: Sequence[str]) -> Plan:
    """Take the least gradient over the recorded updates only, which can confirm but not refute."""
    times = np.union1d(along.times - 1, along.times)
    others = [name for name in quantities if name not in ("least-gradient", "mean-gradient")]
    run = Run(problem, along.method, times, tuple({"gradient", *others}), along.runs)

    def observe(results: Results) -> Iterator[Observation]:
        least = np.minimum.accumulate(results["run"]["gradient"])
        before, at = (np.searchsorted(times, along.times - shift) for shift in (1, 0))
        yield from along.observed(problem, "least-gradient", least[before], overestimate=True)
        for name in others:
            yield from along.observed(problem, name, results["run"][name][at])

    return Plan(observe, {"run": run})
