"""Piecewise against constant steps in training a small network, each tuned on the same grid."""

from collections.abc import Callable, Iterator

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.datasets import bundled
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation
from sgdcheck.methods.schedules import Piecewise, constant, halving
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.network import network

_WIDTH, _UPDATES, _STAGES = 16, 8000, 5
_STEPS = 2.0 ** np.arange(-6, 1)
_TIMES = np.linspace(0, _UPDATES, 11).astype(int)


def cases(context: Context) -> Iterator[Case]:
    data = {
        "diabetes": bundled.diabetes(),
        "breast cancer": bundled.breast_cancer(),
        "digits": bundled.digits(),
    }
    for name, (inputs, targets) in data.items():
        yield Case(
            name, Role.REAL, network("network", inputs, targets, (_WIDTH,), context.rng(name))
        )


def plan(case: Case, context: Context) -> Plan:
    kinds: dict[str, Callable[[float], Piecewise]] = {
        "constant": constant,
        "piecewise": lambda step: halving(step, _STAGES, _UPDATES),
    }
    runs = {
        (kind, k): Run(case.problem, sgd(build(step)), _TIMES, ("excess",), 24)
        for kind, build in kinds.items()
        for k, step in enumerate(_STEPS)
    }

    def observe(results: Results) -> Iterator[Observation]:
        best = {}
        for kind in kinds:
            losses = np.array([results[kind, k]["excess"] for k in range(len(_STEPS))])
            # Each replicate keeps its own best step, so that the replicates stay independent.
            best[kind] = losses[:, -1].min(axis=0)
            winner = int(np.median(losses[:, -1], axis=1).argmin())
            yield Observation("loss", losses[winner], {"t": _TIMES}, kind, unstable=True)
            yield Observation("last", losses[:, -1], {"eta": _STEPS}, kind, unstable=True)
        yield Observation("ratio", (best["piecewise"] / best["constant"])[None], unstable=True)

    return Plan(observe, runs)


SETTING = Setting(
    method=(
        f"{_UPDATES} updates of SGD on {_WIDTH} hidden ReLU units, with a constant step or "
        f"{_STAGES} levels that halve it"
    ),
    symbols={},
    quantities={
        "ratio": Quantity(
            r"\mathrm{loss\ of\ best\ piecewise}\,/\,\mathrm{best\ constant}",
            "the ratio of their last training losses",
        ),
        "loss": Quantity(r"F(w_t)", "the training loss"),
        "last": Quantity(r"F(w_T)", "its last value"),
    },
    cases=cases,
    plan=plan,
)
