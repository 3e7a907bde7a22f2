"""Line search on the sampled component, against a step that falls like 1/t."""

from collections.abc import Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import log_times
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import ITERATE_FLOOR, Observation, single
from sgdcheck.methods.line_search import line_search
from sgdcheck.methods.prescriptions import harmonic_schedule
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.losses import SQUARED
from sgdcheck.problems.regression import regression
from sgdcheck.settings.shared import errors, suites


def cases(context: Context) -> Iterator[Case]:
    yield Case(
        "(w ± 1)²/2",
        Role.TIGHT,
        regression("two points", [[1], [1]], [1, -1], start=[2]),
        {"last": 1000},
    )
    for problem in (suites.gaussian(context), suites.gaussian(context, noise=0.0)):
        yield Case(problem.name, Role.SYNTHETIC, problem, {"last": 10_000})
    yield Case("diabetes", Role.REAL, suites.diabetes(), {"last": 200_000})


def plan(case: Case, context: Context) -> Plan:
    problem, times = case.problem, log_times(case["last"], 30)
    methods = {
        "line search": line_search(SQUARED.value, SQUARED.slope, longest=4.0),
        "SGD, 1/t": sgd(harmonic_schedule(problem.constants.L_max, problem.constants.mu)),
    }

    def observe(results: Results) -> Iterator[Observation]:
        floor = ITERATE_FLOOR * problem.eps0
        for name in methods:
            yield Observation(
                "distance", results[name]["distance"], {"t": times}, name, floor=floor
            )
        searched, decayed = (np.maximum(results[name]["distance"][-1], floor) for name in methods)
        yield single("ratio", searched / decayed, {"t": times[-1]})

    return Plan(
        observe,
        {name: Run(problem, method, times, replicates=64) for name, method in methods.items()},
    )


SETTING = Setting(
    method=(
        "SGD with Armijo's backtracking on the sampled component, and with the step 1/(mu t + L)"
    ),
    symbols={"t": errors.SYMBOLS["t"]},
    quantities={
        "ratio": Quantity(
            r"\mathrm{error\ of\ line\ search}\,/\,\mathrm{error\ of\ }1/t",
            "the ratio of their last squared distances",
        ),
        "distance": errors.QUANTITIES["distance"],
    },
    cases=cases,
    plan=plan,
)
