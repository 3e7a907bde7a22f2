"""Strohmer and Vershynin's example: recovering a bandlimited function from uneven samples."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation, Statement

CHAPTER = "kaczmarz"

_TARGET = 1e-4
_TIMES = sgdcheck.log_times(200_000, 400, first=100)  # 2% apart


def cases(context: Context) -> Iterator[Case]:
    for draw in range(1, context.pick(1, 3, 10) + 1):
        problem = sgdcheck.bundled_problem("bandlimited", seed=(context.seed, "nodes", draw))
        problem = replace(problem, start=problem.w_star, spread=1.0)
        yield Case(problem, {"set": draw}, f"node set {draw}")


def measure(case: Case, context: Context) -> Iterator[Observation]:
    by_norm, steps = sgdcheck.Weighted(case.problem.smoothness, corrected=False), {}
    orders = {"cyclic": sgdcheck.Cyclic(), "uniform": sgdcheck.Uniform(), "squared norm": by_norm}
    for name, sampler in orders.items():
        times = _TIMES if name == "cyclic" else _TIMES[_TIMES <= 40_000]
        records = context.run(case.problem, sgdcheck.kaczmarz(sampler), times, replicates=48)
        error = np.sqrt(records["distance"])
        reached = error <= _TARGET
        steps[name] = np.where(reached.any(axis=0), times[reached.argmax(axis=0)], np.inf)
        symbols = {"t": times[::6], "target": _TARGET}
        yield Observation("error", error[::6], symbols, name, floor=1e-8)
        yield Observation("steps", [steps[name]], {"set": case["set"]}, name)
    yield Observation("weighted-over-uniform", [steps["squared norm"] / steps["uniform"]])
    yield Observation("uniform-over-cyclic", [steps["uniform"] / steps["cyclic"]])


EXPERIMENT = sgdcheck.experiment(
    "bandlimited_sampling",
    "the Kaczmarz method on 700 uneven samples of bandwidth 50, from a Gaussian error down "
    f"to {_TARGET:g}",
    cases=cases,
    measure=measure,
    quantities={
        "weighted-over-uniform": (
            r"\mathrm{updates\ by\ squared\ norm}\,/\,\mathrm{uniform}",
            "the ratio of the updates that two orders take",
        ),
        "uniform-over-cyclic": (r"\mathrm{updates\ uniform}\,/\,\mathrm{cyclic}", "the same ratio"),
        "steps": (r"\mathrm{updates\ to\ the\ target}", "the updates that an order takes"),
        "error": (r"\|w_t-w^*\|", "the error"),
    },
)


BANDLIMITED_SAMPLING = sgdcheck.claim(
    "To recover a bandlimited function, drawing rows by their squared norm takes fewer updates "
    "than drawing them uniformly, which takes fewer than cyclic order.",
    id="bandlimited-sampling",
    source="Strohmer and Vershynin (2009)",
    experiment=EXPERIMENT,
    quantity="weighted-over-uniform",
    relation="<",
    bound="1",
    failure="1/2",
    criterion=True,
    also=(Statement("uniform-over-cyclic", "<", "1", failure="1/2"),),
    published=(
        "Sampling by squared norm beats uniform sampling",
        "Uniform sampling beats cyclic order",
    ),
)
