"""Gradient descent on ever wider networks, beside the linear model that is their tangent."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Erratum, Observation, Problem, Statement

from ._problems import named

CHAPTER = "networks"

_ROWS = 32
_TIMES = np.append(0, sgdcheck.log_times(300, 10))


def network(seed: Any, width: int, inputs: Any, targets: Any) -> Problem:
    return sgdcheck.bundled_problem(
        "network", seed=seed, inputs=inputs, targets=targets, hidden=(width,)
    )


def cases(context: Context) -> Iterator[Case]:
    widths = context.pick((16, 1024), (16, 64, 256, 1024, 2048), (16, 64, 256, 1024, 2048, 8192))
    for data, width in product(named(context, "diabetes", "breast cancer", "digits"), widths):
        chosen = np.linspace(0, data.n - 1, _ROWS).astype(int)
        rows = data.rows[chosen]
        problem = network((context.seed, data.name, width), width, rows, data.targets[chosen])
        yield Case(problem, {"width": width, "inputs": rows}, f"{data.name}, width {width}", "real")
    tiny = replace(
        network(0, 1, [[1.0]], [0.0]), name="one unit, one point", start=np.array([1.0, 0, 1, -1])
    )
    yield Case(tiny, {"width": 1, "inputs": [[1.0]]}, role="tight")


def kernel(case: Case, w: Any) -> Any:
    """Return JJ'/n, which has the nonzero eigenvalues of the Gauss-Newton matrix J'J/n."""
    # With every residual 1, a component's gradient is that of its prediction.
    probe = network(0, case["width"], case["inputs"], case.problem.predictions(w) - 1)
    jacobian, _ = sgdcheck.stochastic_gradients(probe, w)
    return jacobian @ jacobian.T / probe.n


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, data, first = case.problem, case.name.split(",")[0], kernel(case, case.problem.start)
    eigenvalues = np.linalg.eigvalsh(first)
    symbols = {"width": case["width"], "p": problem.d, "n": problem.n, "Delta": problem.Delta}
    symbols |= {"eta": (eta := 1 / eigenvalues[-1]), "lambda0": eigenvalues[0]}
    yield Observation("rank", np.linalg.matrix_rank(first), symbols, data)
    if not problem.Delta:
        return
    descent = sgdcheck.sgd(eta, sgdcheck.FullBatch())
    iterates = context.run(problem, descent, _TIMES, ["iterate"])["iterate"][:, 0]
    residuals = np.array([problem.predictions(w) for w in iterates]) - problem.targets
    kernels, shrink = np.array([kernel(case, w) for w in iterates]), np.eye(problem.n) - eta * first
    linear = np.array([np.linalg.matrix_power(shrink, t) @ residuals[0] for t in _TIMES])
    drift = np.linalg.norm(kernels - first, axis=(1, 2)).max() / np.linalg.norm(first)
    departure = np.linalg.norm(residuals - linear, axis=1).max() / np.linalg.norm(residuals[0])
    yield Observation("drift", drift, symbols, data)
    yield Observation("departure", departure, symbols, data)
    loss, series = problem.values(iterates), f"width {case['width']}"
    gradient = np.einsum("ti,tij,tj->t", residuals, kernels, residuals) / problem.n
    for name, values in (("loss", loss), ("gradient", gradient)):
        yield Observation(name, values, symbols | {"t": _TIMES, "F": loss}, series, _TIMES)


EXPERIMENT = sgdcheck.experiment(
    "wide_networks",
    f"gradient descent on {_ROWS} rows with one hidden ReLU layer, at the step 1/(largest "
    "eigenvalue of the first kernel)",
    cases=cases,
    measure=measure,
    symbols={
        "width": "the number of hidden units",
        "p": "the number of weights",
        "n": "the number of rows",
        "eta": "the step size",
        "lambda0": "the smallest eigenvalue of the kernel at the start",
        "Delta": "the loss at the start",
        "F": "the loss now",
        "t": "the number of updates",
    },
    quantities={
        "drift": (r"\max_t\|K_t-K_0\|/\|K_0\|", "how far the kernel moves"),
        "departure": (
            r"\max_t\|r_t-r_t^{\mathrm{linear}}\|/\|r_0\|",
            "how far the residuals get from the linearised model's",
        ),
        "loss": (r"F(w_t)", "the loss"),
        "gradient": (r"\|\nabla F(w_t)\|^2", "the squared gradient norm"),
        "rank": (
            r"\mathrm{rank}\,(J^\top J)",
            "the rank of the Gauss-Newton matrix, the Hessian at an interpolating point",
        ),
    },
    against="width",
    label="GD",
)


# The remark that a wide network behaves like a linear system.
WIDE = ("width >= 1024",)

WIDE_NETWORK_LINEAR = sgdcheck.claim(
    "A wide network trains like its linearisation. We ask that from 1024 hidden units on, its "
    "kernel and its residuals stay within 10% of the linear model's, and that its loss fall "
    "linearly.",
    id="wide-network-linear",
    source="Ward, after Proposition 1.1",
    quote=(
        "While it is an active area of research to try and understand the extent to which "
        "overparameterized neural networks remain similar to linear systems in regimes where "
        "neural networks are most powerful in practice, there is evidence that "
        "points to a strong connection."
    ),
    experiment=EXPERIMENT,
    quantity="drift",
    bound="1/10",
    when=WIDE,
    also=(
        Statement("departure", "<=", "1/10", when=WIDE),
        Statement("loss", "<=", "(1 - eta*lambda0/2)**t*Delta", when=(*WIDE, "t >= 1")),
    ),
    kind="remark",
    expected="depends",
)


WIDE_NETWORK_PL = sgdcheck.claim(
    "While a wide network trains, its squared gradient norm is at least its loss times the least "
    "eigenvalue of the tangent kernel at the start.",
    id="wide-network-pl",
    source="Ward, after Proposition 1.1",
    experiment=EXPERIMENT,
    quantity="gradient",
    relation=">=",
    bound="lambda0*F",
    when=WIDE,
    criterion=True,
)


WIDE_NETWORK_CONVEX_PRINTED = sgdcheck.claim(
    "The Hessian has full rank at a point that fits the data, as strong convexity around that "
    "point requires.",
    id="wide-network-convex-printed",
    source="Ward, after Proposition 1.1, as printed",
    quote=(
        "… the loss function associated to training overparameterized neural networks is "
        "locally strongly convex around a random initialization …"
    ),
    experiment=EXPERIMENT,
    quantity="rank",
    relation=">=",
    bound="p",
    when="p > n",
    criterion=True,
    correction=Erratum(
        "What holds, and gives the linear rate, is a local Polyak-Łojasiewicz inequality.",
        printed=(
            "To give a rate, the neighbourhood of the start must hold a point that fits the "
            "data. There the Hessian is JᵀJ/n, whose rank is at most the number of rows n, and "
            "so below the number of weights p."
        ),
        corrected_by="wide-network-pl",
        fault="informal wording",
    ),
)
