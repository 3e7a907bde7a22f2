"""Robbins and Monro's root finding, w <- w - a_n N(w), with steps c/(n + 1)^p."""

from collections.abc import Iterator
from itertools import product

import sgdcheck
from sgdcheck import Case, Context, Observation

from ._problems import named

CHAPTER = "noise"

_UPDATES = 20_000
_POWERS = {
    1.0: "a = 2/n",
    0.75: "a = 2/n^0.75",
    2.0: "a = 2/n², summable",
    0.0: "a = 2, not square-summable",
}


def cases(context: Context) -> Iterator[Case]:
    fields = [field.with_noise(1.0) for field in named(context, "scalar", "rotating field")]
    for problem, power in product([*fields, context.problem("median of diabetes")], _POWERS):
        role = "" if 0.5 < power <= 1 else "control"
        yield Case(problem, {"power": power}, f"{problem.name}, {_POWERS[power]}", role)


def measure(case: Case, context: Context) -> Iterator[Observation]:
    times, method = sgdcheck.log_times(_UPDATES, 30), sgdcheck.sgd(f"2/(t + 1)**{case['power']}")
    errors = context.run(case.problem, method, times, replicates=160)["distance"]
    symbols = {"t": times, "eps0": case.problem.eps0}
    yield Observation("distance", errors, symbols, _POWERS[case["power"]], times)


EXPERIMENT = sgdcheck.experiment(
    "robbins_monro",
    "Robbins and Monro's iteration (1.4) with the steps 2/(n + 1)^p",
    cases=cases,
    measure=measure,
    symbols={
        "t": "the number of updates",
        "eps0": "the squared distance from the start to the root",
    },
    quantities={"distance": (r"\|w_t-w^*\|^2", "the squared distance to the root")},
    label="SGD",
)


_GOAL = "eps0/1000"

ROBBINS_MONRO = sgdcheck.claim(
    "Step sizes whose sum is infinite, and whose squares have a finite sum, lead to the root. We "
    "ask that from update 10,000 on, nine runs in ten have cut the squared error a thousandfold.",
    id="robbins-monro",
    source="Ward, (1.4) and (1.5)",
    quote="… Robbins, Monro, and Blum showed that algorithm (1.4) converges with probability 1 …",
    experiment=EXPERIMENT,
    quantity="distance",
    bound=_GOAL,
    when="t >= 10000",
    failure="1/10",
    criterion=True,
)
