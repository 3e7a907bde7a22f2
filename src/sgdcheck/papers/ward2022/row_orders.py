"""Cyclic against random order in the Kaczmarz method, up to ART on a tomography phantom."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation

from ._problems import named

CHAPTER = "kaczmarz"

_FLOOR = 1e-13


def cases(context: Context) -> Iterator[Case]:
    yield Case(context.problem("fan", n=50), name="fan of 50 lines", role="tight")
    yield Case(replace(context.problem("identity", d=2), name="two axes"), role="tight")
    size = context.pick(64, 64, 128)
    yield Case(context.problem("tomography", size=size, views=size * 3 // 2), {"size": size})
    yield from map(Case, named(context, "diabetes consistent", "digits consistent"))


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, size, norms2 = case.problem, case.get("size"), case.problem.smoothness
    times = sgdcheck.log_times(problem.n, 16, first=max(problem.n // 100, 1))
    orders = {
        "cyclic": sgdcheck.Cyclic(),
        "squared norm": sgdcheck.Weighted(norms2, corrected=False),
    }
    methods = {name: sgdcheck.kaczmarz(sampler) for name, sampler in orders.items()}
    cyclic = context.run(problem, methods["cyclic"], times)["distance"][:, 0] / problem.eps0
    cyclic[cyclic < _FLOOR] = 0.0
    if problem.d <= 32:  # randomized Kaczmarz is this SGD, whose expected error is exact
        exact = sgdcheck.ExactSGD(problem, sgdcheck.Weighted(norms2))
        random = exact.errors(1 / norms2.mean(), times.tolist())
    else:
        random = context.run(problem, methods["squared norm"], times, replicates=24)["distance"]
    for name, left in (("cyclic", cyclic), ("squared norm", random := random / problem.eps0)):
        yield Observation("left", left, {"sweeps": times / problem.n}, name, floor=_FLOOR)
    yield Observation("sweep", np.maximum(random[-1:], _FLOOR), {"cyclic": cyclic[-1]})
    if size:
        images = {"phantom": problem.w_star}
        for name, method in methods.items():
            images[name] = context.run(problem, method, times[-1:], ["iterate"])["iterate"][0, 0]
        y, x = np.divmod(np.arange(size * size), size)
        for name, pixels in images.items():
            yield Observation("image", pixels, {"x": x, "y": y}, name, floor=1e-9)


EXPERIMENT = sgdcheck.experiment(
    "row_orders",
    "one sweep of n projections, in cyclic order and at random; tomography also keeps "
    "densities positive",
    cases=cases,
    measure=measure,
    symbols={"cyclic": "the share of the squared error that a cyclic sweep leaves"},
    quantities={
        "sweep": (
            r"\mathrm{share\ of\ the\ error\ left\ by\ random\ order}",
            "in expectation where that is exact, and else in the median run",
        ),
        "left": (r"\|w_t-w^*\|^2/\epsilon_0", "the share of the squared error that is left"),
    },
    against="sweeps",
)


RANDOM_BEATS_CYCLIC = sgdcheck.claim(
    "After as many projections as there are rows, random order leaves less error than cyclic "
    "order.",
    id="random-beats-cyclic",
    source="Ward, section 1.1.2",
    quote=(
        "… the Kaczmarz algorithm (1.7) tended to converge more quickly and consistently if the"
        " algorithm was changed so that the rows are selected in a random, rather than cyclic "
        "order."
    ),
    experiment=EXPERIMENT,
    quantity="sweep",
    bound="cyclic",
    failure="1/2",
    kind="remark",
    expected="depends",
)
