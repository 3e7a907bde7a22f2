"""Ward, Wu and Bottou's regression experiment (JMLR 21, 2020, section 5.1)."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation, Statement

if TYPE_CHECKING:
    import pandas as pd

CHAPTER = "stochastic_adagrad"

_DESIGNS = {
    "batch 20": (sgdcheck.Uniform(20), np.logspace(-2, 6, 9), [10, 2000, 5000]),
    "full batch": (sgdcheck.FullBatch(), np.logspace(-3, 5, 9), [50, 100, 200]),
}
# With fewer, even a unanimous vote could not confirm a median at each of a case's points.
_JUDGED_REPLICATES = 22
# This is the top of the figure. What a run keeps of a far greater rise is rounding.
_FAILED = 1e5
_SHARE = r"\|\nabla F(w_t)\|^2/\|\nabla F(w_0)\|^2"


def cases(context: Context) -> Iterator[Case]:
    n, d = context.pick((400, 200), (2000, 1000), (2000, 1000))
    problem = context.problem("large Gaussian", n=n, d=d)
    for design, (_, b0s, _) in _DESIGNS.items():
        for b0 in b0s:
            end = "small" if b0 == b0s[0] else "large" if b0 == b0s[-1] else None
            given = {"design": design, "b0": b0, "end": end}
            yield Case(problem, given, f"{design}, b₀ = {b0:g}", "" if end else "illustration")


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, b0, eta, floor = case.problem, case["b0"], case.problem.Delta, Observation.ROUNDING
    (sampler, _, times), shares = _DESIGNS[case["design"]], {}
    methods = {
        "AdaGrad-Norm": sgdcheck.adagrad_norm(eta, b0, sampler),
        "coordinate AdaGrad": sgdcheck.coordinate_adagrad(eta, b0, sampler),
        "SGD, η/b₀": sgdcheck.sgd(eta / b0, sampler),
        "SGD, η/(b₀√j)": sgdcheck.sgd(lambda t: eta / b0 / (t + 1) ** 0.5, sampler),
    }
    count = _JUDGED_REPLICATES if case["end"] and sampler.random else 1
    for name, method in methods.items():
        runs = context.run(problem, method, [1, *times], ["gradient"], replicates=count)
        shares[name] = runs["gradient"] / problem.start_gradient
        left = np.where(shares[name][1:, 0] > _FAILED, np.inf, shares[name][1:, 0])
        yield Observation("left", left, {"b0": b0, "t": np.array(times)}, name, floor=floor)

    judged = []
    for name, share in shares.items() if case["end"] == "small" else ():
        if name.startswith("SGD"):
            judged.append(("sgd-left", name, share[-1]))
            continue
        changes = np.where(share[2:] < floor, 0.0, share[2:] / share[1:-1])
        judged.append(("adagrad-change", name, changes.max(axis=0)))
        if name == "AdaGrad-Norm":
            judged.append(("norm-left", name, share[-1]))
        else:
            judged += [("recovery", name, share[-1] / share[0]), ("rise", name, share[0])]
    for name in list(methods)[:2] if case["end"] == "large" else ():
        ratio = shares[name][-1] / shares["SGD, η/b₀"][-1]
        judged.append(("mismatch", name, np.maximum(ratio, 1 / ratio)))
    for quantity, name, last in judged:
        yield Observation(
            quantity, [last] if sampler.random else last, {"b0": b0}, name, floor=floor
        )


def conclusion(runs: "pd.DataFrame") -> str:
    rise = runs["value"][runs["quantity"] == "rise"]
    return (
        "From a tiny b₀, coordinate AdaGrad lags because its first update multiplies the squared "
        f"gradient by about {10 ** round(np.log10(rise).mean()):,}. The paper's Figures 1 and 2 "
        "show a steep rise too, and then a stall near the starting value."
    )


EXPERIMENT = sgdcheck.experiment(
    "ward_wu_bottou",
    "four methods with eta = F(w0) on a consistent Gaussian system of 2000 x 1000 (a fifth of "
    "that at the quick scale), across b0. That shape is our reading: the paper prints the "
    "matrix as 1000 x 2000, but gives it 1000 weights",
    cases=cases,
    measure=measure,
    symbols={"b0": "the step size's first denominator"},
    quantities={
        "norm-left": (
            _SHARE + r"\ \mathrm{of\ AdaGrad\ Norm}",
            "the share of the squared gradient that is left at the last reading, from the least b0",
        ),
        "recovery": (
            r"\|\nabla F(w_T)\|^2/\|\nabla F(w_1)\|^2\ \mathrm{of\ coordinate\ AdaGrad}",
            "the share of its squared gradient after one update that is left at the last reading",
        ),
        "adagrad-change": (
            r"\mathrm{reading}/\mathrm{reading\ before}",
            "the largest factor between an AdaGrad's successive published readings",
        ),
        "sgd-left": (_SHARE + r"\ \mathrm{of\ SGD}", "the share that each SGD leaves"),
        "mismatch": (
            r"\mathrm{factor\ from\ constant\ SGD\ at\ the\ largest}\ b_0",
            "the factor between an AdaGrad's squared gradient and constant SGD's",
        ),
        "left": (_SHARE, "the share of the squared gradient that is left"),
    },
    against="b0",
)


WARD_WU_BOTTOU_REGRESSION = sgdcheck.claim(
    "From the smallest b₀, AdaGrad-Norm cuts the squared gradient 10,000-fold, and both kinds of "
    "SGD end above their start. Coordinate AdaGrad ends 100 times lower than after its first "
    "update, or better. From the largest b₀, both AdaGrads end within 10% of constant-step SGD.",
    id="ward-wu-bottou-regression",
    source="Ward, Wu and Bottou (2020), section 5.1",
    experiment=EXPERIMENT,
    quantity="norm-left",
    bound="1/10**4",
    failure="1/2",
    criterion=True,
    conclusion=conclusion,
    also=(
        Statement("recovery", "<=", "1/100", failure="1/2"),
        Statement("sgd-left", ">=", "1", failure="1/2"),
        Statement("mismatch", "<=", "11/10", failure="1/2"),
    ),
    published=(
        "At a small b₀, AdaGrad-Norm converges",
        "At a small b₀, coordinate AdaGrad rises steeply and then falls back",
        "At a small b₀, both SGDs diverge",
        "At a large b₀, the AdaGrads match constant SGD",
    ),
)
