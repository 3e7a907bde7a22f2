"""The remark that AdaGrad's constant grows like sigma^2, and the tuned step's like sigma."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation, Statement

from .ghadimi_lan import GAMMA, GHADIMI_LAN
from .theorem_2 import ADAGRAD_SYMBOLS
from .theorem_3 import ADAGRAD_STOCHASTIC

if TYPE_CHECKING:
    import pandas as pd

CHAPTER = "stochastic_adagrad"

_SIGMAS = (0.1, 0.3, 1.0, 3.0, 10.0)
# Here sigma dwarfs the other constants, so that a bound shows its power of sigma.
_LARGE_SIGMAS = np.array([1e2, 1e3, 1e4])
_RECORDED = ("least-gradient", "mean-gradient")


def cases(context: Context) -> list[Case]:
    soft = context.problem("soft norm", start=np.full(50, 0.3))
    return [Case(context.problem("log wells")), Case(soft)]


def measure(case: Case, context: Context) -> Iterator[Observation]:
    T, constants, least = context.pick(10_000, 10_000, 100_000), case.problem.constants, {}
    symbols = {"T": T, "eta": 1.0, "b0": 1.0, "delta": 0.5, "gamma": constants.gradient_bound}
    for sigma in _SIGMAS:
        methods = {
            "Ghadimi-Lan": sgdcheck.sgd(sgdcheck.ghadimi_lan_step(constants.L_F, sigma, T)),
            "AdaGrad-Norm": sgdcheck.adagrad_norm(1.0, 1.0),
        }
        for name, method in methods.items():
            runs = context.run(
                case.problem.with_noise(sigma), method, [T], _RECORDED, replicates=48
            )
            least[name, sigma] = runs["least-gradient"]
            for quantity in _RECORDED:
                yield Observation(quantity, runs[quantity], symbols | {"sigma": sigma}, name)
    for quantity, name in (("adagrad-growth", "AdaGrad-Norm"), ("tuned-growth", "Ghadimi-Lan")):
        yield Observation(quantity, np.log10(least[name, 10.0] / least[name, 1.0]), {"T": T}, name)
    yield Observation("noise", _LARGE_SIGMAS, symbols | {"sigma": _LARGE_SIGMAS})


def _grows_like(power: int, name: str, bound: str) -> Statement:
    doubled = bound.replace("sigma", "(2*sigma)")
    left = f"abs(log2(({doubled})/({bound})) - {power})"
    names = ((f"{name}_2", doubled), (f"{name}_1", bound))
    return Statement("noise", "<=", "1/4", left=left, abbreviations=names)


def conclusion(runs: "pd.DataFrame") -> str:
    powers = runs[runs["quantity"].str.endswith("growth")]
    spans = (10 ** powers["value"]).groupby(powers["quantity"]).agg(sgdcheck.span)
    return (
        "In the runs, both methods suffer alike from noise. Ten times the noise multiplies the "
        f"least squared gradient by {spans['adagrad-growth']} for AdaGrad-Norm, and by "
        f"{spans['tuned-growth']} with Ghadimi and Lan's step size."
    )


EXPERIMENT = sgdcheck.experiment(
    "noise_scaling",
    "SGD with Ghadimi and Lan's step, and AdaGrad-Norm with eta = b0 = 1, in 50 dimensions",
    cases=cases,
    measure=measure,
    on="smooth, nonconvex, bounded variance",
    symbols=ADAGRAD_SYMBOLS
    | {
        "gamma": GAMMA,
        "T": "the number of updates",
        "delta": "the probability with which a bound may fail",
    },
    quantities={
        **{
            name: ADAGRAD_STOCHASTIC.experiment.quantities[name]
            for name in (*_RECORDED, "gradient")
        },
        "adagrad-growth": (
            r"\mathrm{AdaGrad's\ measured\ exponent\ in\ }\sigma",
            "how AdaGrad's least squared gradient grows from sigma = 1 to 10",
        ),
        "tuned-growth": (
            r"\mathrm{the\ tuned\ step's\ measured\ exponent\ in\ }\sigma",
            "the same for Ghadimi and Lan's step",
        ),
        "noise": (r"\sigma", "the noise at which the bounds are compared"),
    },
    against="T",
)


ADAGRAD_NOISE_SCALING = sgdcheck.claim(
    "For a large noise σ, Theorem 3's bound grows like σ² and Ghadimi and Lan's like σ, to within "
    "1/4 in the exponent. The runs of both methods grow more like σ than like σ².",
    id="adagrad-noise-scaling",
    source="Ward, after Theorem 3",
    quote=(
        "The constant in the O(1/√T) rate of AdaGrad scales according to σ² (up to a logarithmic "
        "factors in σ) while the results with well-tuned step-size scales linearly with σ."
    ),
    experiment=EXPERIMENT,
    quantity="adagrad-growth",
    bound="3/2",
    failure="1/2",
    also=(
        Statement("tuned-growth", "<=", "3/2", failure="1/2"),
        _grows_like(2, "A", ADAGRAD_STOCHASTIC.statement.bound),
        _grows_like(1, "G", GHADIMI_LAN.statement.bound),
    ),
    kind="remark",
    credit="A₁ and A₂ are Theorem 3's bound at σ ≥ 100 and at 2σ; G₁ and G₂ are Ghadimi-Lan's.",
    conclusion=conclusion,
)
