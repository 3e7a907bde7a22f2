"""Robbins and Monro's root finding, w <- w - a_n N(w), with steps c/(n + 1)^p."""

from collections.abc import Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import log_times
from sgdcheck.datasets import bundled
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.methods.schedules import Decay
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.landscapes import with_noise
from sgdcheck.problems.linear import Linear
from sgdcheck.problems.losses import ABSOLUTE
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.roots import saturating_field

_UPDATES = 20_000
_POWERS = {
    1.0: "a = 2/n",
    0.75: "a = 2/n^0.75",
    2.0: "a = 2/n², summable",
    0.0: "a = 2, not square-summable",
}


def cases(context: Context) -> Iterator[Case]:
    progression = bundled.diabetes()[1][:-1]  # an odd count has one median
    median = Problem(
        name="median of diabetes",
        objective=Linear(np.ones((len(progression), 1)), progression, ABSOLUTE),
        start=np.array([5.0]),
        minimiser=np.array([np.median(progression)]),
    )
    problems = [
        (with_noise(saturating_field("scalar", [[1]], [5]), 1.0), Role.SYNTHETIC),
        (
            with_noise(saturating_field("rotating field", [[1, 1], [-1, 1]], [4, -3]), 1.0),
            Role.SYNTHETIC,
        ),
        (median, Role.REAL),
    ]
    for problem, role in problems:
        for power, series in _POWERS.items():
            meets_conditions = 0.5 < power <= 1
            yield Case(
                f"{problem.name}, {series}",
                role if meets_conditions else Role.CONTROL,
                problem,
                {"power": power},
            )


def plan(case: Case, context: Context) -> Plan:
    problem, power, times = case.problem, case["power"], log_times(_UPDATES, 30)

    def observe(results: Results) -> Iterator[Observation]:
        symbols = {"t": times, "eps0": problem.eps0}
        # A constant step this long is chaotic on the rotating field.
        yield Observation(
            "distance",
            results["run"]["distance"],
            symbols,
            _POWERS[power],
            times,
            unstable=power == 0,
        )

    return Plan(observe, {"run": Run(problem, sgd(Decay(2.0, power=power)), times, replicates=160)})


SETTING = Setting(
    method="Robbins and Monro's iteration (1.4) with the steps 2/(n + 1)^p",
    symbols={
        "t": "the number of updates",
        "eps0": "the squared distance from the start to the root",
    },
    quantities={"distance": Quantity(r"\|w_t-w^*\|^2", "the squared distance to the root")},
    cases=cases,
    plan=plan,
)
