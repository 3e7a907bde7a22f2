"""How stochastic AdaGrad's step falls, and whether it converges where the noise is unbounded."""

from collections.abc import Iterator

import numpy as np

import sgdcheck
from sgdcheck import Assumption, Case, Context, Observation

from ._problems import named
from .theorem_3 import ADAGRAD_STOCHASTIC

CHAPTER = "stochastic_adagrad"

_TIMES = sgdcheck.log_times(100_000, 31)


def cases(context: Context) -> Iterator[Case]:
    yield Case(context.problem("soft norm", start=[3.0]).with_noise(1.0), name="additive noise")
    yield from map(Case, named(context, "Gaussian", "Gaussian consistent", "diabetes"))


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, first, sigma = case.problem, case.problem.start_gradient, case.problem.constants.sigma
    is_bounded = Assumption.BOUNDED_VARIANCE in problem.assumptions
    # Least squares has no uniform bound: take its noise at the minimiser, or else at the start.
    if Assumption.CONSISTENT in problem.assumptions:
        sigma = np.sqrt(problem.squared_gradients(problem.start).mean() - first)
    elif not is_bounded:
        sigma = np.sqrt(problem.constants.sigma2)
    method, symbols = sgdcheck.adagrad_norm(1.0, 1.0), {"sigma": sigma, "T": _TIMES, "first": first}
    runs = context.run(problem, method, np.append(0, _TIMES), ["b", "gradient"], replicates=32)
    ratio = runs["b"][1:] / (sigma * np.sqrt(_TIMES))[:, None]
    yield Observation("ratio", ratio, symbols)
    yield Observation("factor", np.maximum(ratio, 1 / ratio)[-1:], {"T": _TIMES[-1]})
    if not is_bounded:
        least, floor = np.minimum.accumulate(runs["gradient"][:-1]), Observation.ROUNDING * first
        yield Observation("least-gradient", least, symbols, floor=floor, overestimate=True)


EXPERIMENT = sgdcheck.experiment(
    "step_decay",
    "AdaGrad-Norm with stochastic gradients and eta = b0 = 1",
    cases=cases,
    measure=measure,
    symbols={
        "sigma": "the noise at the minimiser, or at the start if it vanishes there",
        "first": "the squared gradient norm at the start",
        "T": "the number of updates",
    },
    quantities={
        "ratio": (r"b_T/(\sigma\sqrt{T})", "the step size's denominator over its predicted size"),
        "factor": (
            r"\max\left(b_T/(\sigma\sqrt{T}),\ \sigma\sqrt{T}/b_T\right)",
            "the factor between them at the end",
        ),
        "least-gradient": ADAGRAD_STOCHASTIC.experiment.quantities["least-gradient"],
    },
    against="T",
    label="AdaGrad-Norm",
)


ADAGRAD_STEP_DECAY = sgdcheck.claim(
    "After T = 100,000 updates, AdaGrad's denominator is within a factor 1.25 of σ√T, where σ is "
    "the size of the noise.",
    id="adagrad-step-decay",
    source="Ward, before Theorem 3",
    quote=(
        "… the step-size decreases to zero in the stochastic setting, roughly at the rate of "
        r"$\frac{1}{b_t} \approx \frac{1}{\sigma\sqrt{t}}$."
    ),
    experiment=EXPERIMENT,
    quantity="factor",
    bound="5/4",
    failure="1/2",
    kind="remark",
    expected="depends",
)


ADAGRAD_AFFINE_VARIANCE = sgdcheck.claim(
    "On least squares, whose noise is unbounded, AdaGrad still cuts the squared gradient norm to "
    "log T/√T times its first value within T updates, for T ≥ 10,000.",
    id="adagrad-affine-variance",
    source="Ward, footnote 3",
    quote="These assumptions can be weakened to a single affine-variance assumption …",
    experiment=EXPERIMENT,
    quantity="least-gradient",
    bound="first*log(T)/sqrt(T)",
    when="T >= 10000",
    failure="1/2",
    kind="remark",
)
