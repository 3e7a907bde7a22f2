"""Piecewise against constant steps in training a small network, each tuned on the same grid."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation

from ._problems import named

CHAPTER = "networks"

_WIDTH, _UPDATES, _STAGES = 16, 8000, 5
_STEPS = 2.0 ** np.arange(-7, 2)
_TIMES = np.linspace(0, _UPDATES, 11).astype(int)


def cases(context: Context) -> Iterator[Case]:
    for data in named(context, "diabetes", "breast cancer", "digits"):
        shape = {"inputs": data.rows, "targets": data.targets, "hidden": (_WIDTH,)}
        network = sgdcheck.bundled_problem("network", seed=(context.seed, data.name), **shape)
        yield Case(network, name=data.name, role="real")


def measure(case: Case, context: Context) -> Iterator[Observation]:
    def losses_at(first: float, levels: int) -> Any:
        steps = tuple(first / 2**level for level in range(levels))
        method = sgdcheck.sgd(sgdcheck.Piecewise(steps, (_UPDATES // levels,) * levels))
        return context.run(case.problem, method, _TIMES, ["excess"], replicates=24)["excess"]

    best = {}
    for kind, levels in (("constant", 1), ("piecewise", _STAGES)):
        losses = np.array([losses_at(step, levels) for step in _STEPS])
        # Each replicate keeps its own best step, so that the replicates stay independent.
        best[kind] = losses[:, -1].min(axis=0)
        winner = int(np.median(losses[:, -1], axis=1).argmin())
        yield Observation("loss", losses[winner], {"t": _TIMES}, kind)
        yield Observation("last", losses[:, -1], {"eta": _STEPS}, kind)
    yield Observation("ratio", [best["piecewise"] / best["constant"]])


EXPERIMENT = sgdcheck.experiment(
    "network_schedules",
    f"{_UPDATES} updates of SGD on {_WIDTH} hidden ReLU units, with a constant step or "
    f"{_STAGES} levels that halve it",
    cases=cases,
    measure=measure,
    quantities={
        "ratio": (
            r"\mathrm{loss\ of\ best\ piecewise}\,/\,\mathrm{best\ constant}",
            "the ratio of their last training losses",
        ),
        "loss": (r"F(w_t)", "the training loss"),
        "last": (r"F(w_T)", "its last value"),
    },
)


NETWORK_PIECEWISE = sgdcheck.claim(
    "On a small network, the best schedule that halves its step size ends at a lower training "
    "loss than the best constant step size.",
    id="network-piecewise",
    source="Ward, sections 1.2 and 1.4",
    quote=(
        "Proposition 1.1 suggests that in training neural networks using stochastic gradient "
        "descent, piecewise constant decreasing step-sizes should be effective."
    ),
    experiment=EXPERIMENT,
    quantity="ratio",
    relation="<",
    bound="1",
    failure="1/2",
    kind="remark",
    expected="not-refuted",
)
