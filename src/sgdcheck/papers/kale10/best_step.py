"""The final bound: projected SGD with the lecture's optimal step for each horizon."""

from collections.abc import Iterator

import sgdcheck
from sgdcheck import Case, Context, Erratum, Problem

from ._projected import DISTANCE, QUANTITIES, SETTING, suite

CHAPTER = "projected"


def cases(context: Context) -> Iterator[Case]:
    horizons = context.pick((4, 16, 64), (4, 16, 64, 256), (4, 16, 64, 256, 1024))
    for T in horizons[:4]:
        given = {"last": T, "series": "max of x"}
        yield Case(context.problem("max of x", d=T), given, f"max of x, T = {T}", "tight")
    yield Case(ramp := context.problem("ramp"), {"last": horizons}, role="tight")
    for problem in suite(context):
        yield Case(problem, {"last": horizons, "replicates": context.pick(256, 1024, 4096)})
    few = context.pick((2, 4), (2, 4, 8), (2, 4, 8, 16))
    yield Case(ramp, {"last": few}, "worst case", "worst-case")


def on_data(problem: Problem, context: Context) -> Iterator[Case]:
    """The set is the whole space, so that only a loss of bounded slope qualifies."""
    yield Case(problem, {"last": sgdcheck.log_times(context.budget or 256, 4, first=16)})


EXPERIMENT = sgdcheck.experiment(
    "best_step",
    "projected SGD for T updates with the step eta = D/sqrt(T (G^2 + sigma^2))",
    method=lambda eta: sgdcheck.sgd(eta),
    where={**DISTANCE, "eta": "D/sqrt(T*(G**2 + sigma**2))"},
    record=["average-excess"],
    cases=cases,
    on_data=on_data,
    quantities=QUANTITIES,
    **SETTING,
)


PROJECTED_SGD = sgdcheck.claim(
    "With the best step size for T updates, the expected excess loss at the mean of the iterates "
    "is at most a constant over √T.",
    id="projected-sgd",
    source="Kale, section 3",
    experiment=EXPERIMENT,
    quantity="average-excess",
    bound="D*sqrt(G**2 + sigma**2)/sqrt(T)",
    regime=(),
    parts={"with noise": ("sigma >= G",)},
)


PROJECTED_SGD_PRINTED = sgdcheck.claim(
    "With the best step size for T updates, the expected excess loss at the mean of the iterates "
    "equals its bound.",
    id="projected-sgd-printed",
    source="Kale, section 3, as printed",
    quote=(
        r"Therefore, we can write $\mathbb{E}[f(\bar{x}_T) - f(x^*)] = \frac{\|x_0 - "
        r"x^*\|\sqrt{L^2 + \sigma^2}}{\sqrt{T}}$"
    ),
    experiment=EXPERIMENT,
    quantity="average-excess",
    relation="==",
    bound=PROJECTED_SGD.statement.bound,
    correction=Erratum(
        "Read ≤ for =.",
        place="The lecture's scribe note, section 3",
        printed="The final display has an equals sign, though "
        "each step towards it is an inequality.",
        corrected_by=PROJECTED_SGD.id,
        fault="typo",
    ),
)
