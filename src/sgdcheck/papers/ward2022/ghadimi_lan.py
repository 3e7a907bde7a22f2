"""Ghadimi and Lan's Corollary 2.2: SGD with a step that knows L, sigma and the horizon."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Family, Observation, Problem, Range, Statement

from ._problems import noisy
from ._regimes import WITH_NOISE, start_and_noise
from .lemma_1_1 import BUMP, bump, steep_bump

CHAPTER = "stochastic_adagrad"

# The slope is a share of the first one, and its length a share of the way that a run makes on it.
SLOPE = {
    "first": Range(1e-3, 1e3),
    "slope": Range(0.03, 1),
    "length": Range(0.01, 3),
    "sigma": Range(1, 30),
    "m1": Range(1, 100, integer=True),
    "m2": Range(1, 100, integer=True),
    "last": Range(20, 10_000, integer=True),
}
GAMMA = "a bound on the norm of the gradient of F"


def at_four_horizons(problem: Problem, context: Context) -> Iterator[Case]:
    last = context.budget or context.pick(1000, 4000, 30_000)
    yield Case(problem, {"last": sgdcheck.log_times(last, 4, first=30)})


def cases(context: Context) -> Iterator[Case]:
    for problem in noisy(context):
        yield from at_four_horizons(problem, context)
    yield Case(bump(1.0, 1.0, 20), {"last": 20}, role="tight")
    yield Case(steep_bump(400), {"last": 400}, "steep bump", "tight")
    # The step 1/200 carries a run 60 along the slope, give or take 1, so it never reaches the end.
    slope = context.problem("long slope", L=1.0, first=0.7, slope=0.3, length=62.0)
    yield Case(slope.with_noise(1.0), {"last": 40_000}, role="tight")
    # With L = sigma sqrt(T) the step is 1/L, and so leaves a gradient as long as the noise.
    yield Case(context.problem("noisy parabola", L=np.sqrt(20)), {"last": 20}, role="tight")
    yield Case(context.problem("ledge"), {"last": [1, 2]}, role="tight")
    horizons = sgdcheck.log_times(context.pick(3000, 10_000, 100_000), 5, first=100)
    for d in (1, 2, 50):
        wells = context.problem("log wells", d=d, sigma=1.0)
        yield Case(wells, {"last": horizons, "replicates": 64}, f"d = {d}", "illustration")


def without_the_start(case: Case, observed: Sequence[Observation]) -> Iterator[Observation]:
    """Without noise the step size is 1/L for every T, so every run begins in the same way."""
    for seen in observed if case.problem.name == "ledge" else ():
        if seen.quantity == "gradient" and seen.updates[0] == 1:
            yield replace(seen, quantity="later-gradient", symbols={**seen.symbols, "T": 2})


def fitted_slope(L: float, last: int, **shape: Any) -> Problem:
    steps = last * sgdcheck.ghadimi_lan_step(L, shape["sigma"] * shape["first"], last)
    return sgdcheck.bundled_problem("fitted slope", L=L, steps=steps, **shape)


EXPERIMENT = sgdcheck.experiment(
    "ghadimi_lan",
    "SGD for T updates with the step eta = min(1/L, 1/(sigma sqrt T))",
    method=lambda eta: sgdcheck.sgd(eta),
    on="smooth, nonconvex, bounded variance",
    where={
        "eta": sgdcheck.FORMULAS["ghadimi_lan_step"],
        "gamma": lambda problem: problem.constants.gradient_bound,
    },
    record=["least-gradient", "mean-gradient", "gradient"],
    sense="probability",
    derive=without_the_start,
    cases=cases,
    families=[
        Family("bump", BUMP, bump),
        Family("fitted slope", SLOPE | {"L": Range(1e-3, 1e3)}, fitted_slope),
    ],
    on_data=at_four_horizons,
    symbols={"gamma": GAMMA},
    quantities={
        "later-gradient": (
            r"\min_{1\leq t<T}\|\nabla F(w_t)\|^2",
            "the minimum without the start, for T = 2",
        ),
    },
    label="Ghadimi-Lan",
)


# Ghadimi and Lan's Corollary 2.2, with the minimum over t = 0..T-1.
_START, _NOISE = "2*L*Delta/(T*delta)", "(L + 2*Delta)*sigma/(delta*sqrt(T))"

GHADIMI_LAN = sgdcheck.claim(
    "If its step size is set from the smoothness, the noise and the number T of updates, SGD "
    "probably finds a squared gradient norm of order 1/√T.",
    id="ghadimi-lan",
    source="Ward, after Theorem 3",
    experiment=EXPERIMENT,
    quantity="least-gradient",
    bound=f"{_START} + {_NOISE}",
    regime=WITH_NOISE,
    parts=start_and_noise(_START, _NOISE),
    sharper={
        "chapter 8, by the two cases of the step size": [
            Statement("least-gradient", "<=", f"{_START} + (L + Delta)*sigma/(delta*sqrt(T))"),
            Statement("least-gradient", "<=", f"2*L*Delta/T + {_NOISE}"),
        ]
    },
    credit="The bound is Ghadimi and Lan's Corollary 2.2, as Ward restates it.",
)


GHADIMI_LAN_PRINTED = sgdcheck.claim(
    "Ghadimi and Lan's bound still holds if the start is left out of the minimum.",
    id="ghadimi-lan-printed",
    source="Our variant of Ghadimi and Lan's bound",
    experiment=EXPERIMENT,
    quantity="later-gradient",
    bound=GHADIMI_LAN.statement.bound,
    credit=(
        "This is no fault of the paper. Its minimum over [T − 1] includes the start, as Ward, Wu "
        "and Bottou define it, and the variant shows why it must."
    ),
    expected="refuted",
)
