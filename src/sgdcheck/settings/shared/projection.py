"""Projected SGD on convex Lipschitz problems: its problems, its families and its measurements."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from sgdcheck.checking.family import Range, Shape
from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, known, scheduled
from sgdcheck.core.arrays import Array, Real
from sgdcheck.datasets import bundled
from sgdcheck.engine.run import Run
from sgdcheck.evidence import replays, worst_case
from sgdcheck.evidence.observation import Observation
from sgdcheck.methods.samplers import Sampler, Uniform
from sgdcheck.methods.schedules import Schedule, constant
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.constrained import (
    constrained_regression,
    farthest,
    largest_coordinate,
    ramp,
    staircase,
    vee,
)
from sgdcheck.problems.domains import Domain, ball, box, simplex
from sgdcheck.problems.landscapes import Landscape, with_noise
from sgdcheck.problems.losses import ABSOLUTE, HINGE
from sgdcheck.problems.problem import Fact, Problem
from sgdcheck.settings.shared import suites
from sgdcheck.settings.shared.enumerating import every_path, needs_sampling
from sgdcheck.settings.shared.replaying import batch_kicks, replay_of

LECTURE = (Fact.CONVEX, Fact.MINIMISER, Fact.BOUNDED_GRADIENT, Fact.BOUNDED_VARIANCE)
SYMBOLS = {
    "eta": "the step size",
    "D": "the distance from the start to the minimiser",
    "G": "a bound on the norm of the subgradients of f; the lecture calls it L",
    "sigma": "a bound on the standard deviation of the gradient noise",
    "B": "the batch size",
    "T": "the number of updates",
}
QUANTITIES = {
    "average-excess": Quantity(
        r"\mathbb{E}f(\bar x_T)-f^*", "the excess loss at the mean of x_0..x_(T-1)"
    ),
    "mean-excess": Quantity(
        r"\frac{1}{T}\sum_{t<T}\mathbb{E}f(x_t)-f^*", "the mean of the excess losses"
    ),
    "excess": Quantity(r"\mathbb{E}f(x_T)-f^*", "the last iterate's excess loss"),
    "distance": Quantity(r"\mathbb{E}\|x_T-x^*\|^2", "its squared distance to the minimiser"),
    "average-distance": Quantity(r"\mathbb{E}\|\bar x_T-x^*\|^2", "the mean iterate's"),
}
_SIZE = Range(0.1, 10)


def _noisy_vee(start: float, right: float, left: float, sigma: float) -> Problem:
    return with_noise(vee(start, right, left), sigma, signs=True)


SHAPES: tuple[Shape, ...] = (
    ("ramp", ramp, {"slope": _SIZE, "start": _SIZE}),
    (
        "noisy |x|",
        _noisy_vee,
        {"start": _SIZE, "right": _SIZE, "left": _SIZE, "sigma": Range(0.01, 30, zero=True)},
    ),
    (
        "max of x",
        largest_coordinate,
        {"d": Range(1, 64, integer=True), "slope": _SIZE, "radius": _SIZE},
    ),
    (
        "staircase",
        staircase,
        {"last": Range(1, 64, integer=True), "tilt": Range(0.1, 1), "pull": Range(0.1, 0.7)},
    ),
)


def suite(context: Context) -> suites.Suite:
    rng = context.rng("mixture")
    rows = rng.standard_normal((100, 8))
    mixture = constrained_regression(
        "mixture on a simplex",
        rows,
        rows @ rng.dirichlet(np.ones(8)) + rng.laplace(0, 0.3, 100),
        ABSOLUTE,
        Domain(simplex),
    )
    real = [
        constrained_regression(
            "diabetes in a box", *bundled.diabetes(), ABSOLUTE, Domain(box, 0.3)
        ),
        constrained_regression(
            "breast cancer in a ball", *bundled.breast_cancer(), HINGE, Domain(ball)
        ),
        constrained_regression("digits in a ball", *bundled.digits(), HINGE, Domain(ball)),
    ]
    noisy = replace(with_noise(vee(1.0, radius=2.0), 1.0), name="|x| with Gaussian noise")
    return [(noisy, Role.SYNTHETIC), (mixture, Role.SYNTHETIC), *((p, Role.REAL) for p in real)]


def problem_symbols(problem: Problem, context: Context) -> dict[str, Real]:
    constants = problem.constants
    return {
        "D": np.sqrt(problem.eps0),
        "G": constants.gradient_bound,
        "sigma": constants.sigma,
        "B": context.batch,
    }


def projected_plan(
    case: Case, context: Context, eta: float, times: Array, quantities: tuple[str, ...]
) -> Plan:
    problem = case.problem
    symbols = problem_symbols(problem, context) | {"eta": eta}
    if case.role == Role.WORST_CASE:
        solve = partial(worst_case.projected_descent, 1.0, eta)
        return known(worst_case.observed("average-excess", solve, "T", times, symbols))
    schedule, symbols = scheduled(case, context, constant(eta), symbols)
    quantities = context.with_own(quantities)
    sampler: Sampler = Uniform(context.batch)
    is_sampled = needs_sampling(problem)
    replicates = context.replicates(problem, 256, 1024, 4096) if is_sampled else 1
    if problem.noise and not is_sampled:
        sampler, times, replicates = every_path(sampler, times)
    if not len(times):
        return known()
    every_value = "mean-excess" in quantities
    recorded = np.arange(times[-1] + 1) if every_value else times
    record = {"excess" if name == "mean-excess" else name for name in quantities}
    runs = {"run": Run(problem, sgd(schedule, sampler), times, tuple(sorted(record)), replicates)}
    if every_value:
        runs["values"] = replace(runs["run"], times=recorded, record=("excess",))

    def observe(results: Results) -> Iterator[Observation]:
        values = dict(results["run"].values)
        if every_value:
            values["mean-excess"] = (
                np.cumsum(results["values"]["excess"], axis=0)[times - 1] / times[:, None]
            )
        at_times, reach = symbols | {"T": times}, farthest(problem)
        for name in quantities:
            cap = reach * (reach if name.endswith("distance") else symbols["G"])
            measured = values[name] if is_sampled else values[name].mean(axis=1)
            yield Observation(
                name,
                measured,
                at_times,
                case.get("series", ""),
                times,
                cap=cap,
                floor=1e-14 * min(cap, 1 + problem.Delta),
            )
        if every_value and "average-excess" in values:
            gap = (values["average-excess"] - values["mean-excess"]).max(axis=1)
            yield Observation(
                "jensen", gap, at_times, updates=times, floor=1e-12 * reach * symbols["G"]
            )

    return Plan(
        observe, runs, lambda quantity, at: replay(problem, schedule, context, quantity, at)
    )


def replay(
    problem: Problem, schedule: Schedule, context: Context, quantity: str, at: Mapping[str, float]
) -> replays.Replay | None:
    assert isinstance(problem.objective, Landscape) and problem.domain
    if quantity == "jensen":
        return None
    size, in_box = problem.domain.size, problem.domain.project is box
    return replay_of(
        replays.projected_paths,
        schedule,
        at["T"],
        pieces=problem.objective.shape,
        low=0.0 if in_box else -size,
        high=size,
        radius=size,
        start=problem.start,
        minimiser=problem.w_star,
        kicks=batch_kicks(problem, context.batch),
        quantity=quantity,
    )
