"""Gradient descent on ever wider networks, beside the linear model that is their tangent."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import Array, log_times
from sgdcheck.datasets import bundled
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation, single
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.problems.network import Network, network
from sgdcheck.problems.problem import Problem
from sgdcheck.settings.shared.probes import stochastic_gradients

_ROWS = 32
_TIMES = np.concatenate([[0], log_times(300, 10)])


def cases(context: Context) -> Iterator[Case]:
    widths = context.pick((16, 1024), (16, 64, 256, 1024, 2048), (16, 64, 256, 1024, 2048, 8192))
    data = {
        "diabetes": bundled.diabetes(),
        "breast cancer": bundled.breast_cancer(),
        "digits": bundled.digits(),
    }
    for name, (inputs, targets) in data.items():
        chosen = np.linspace(0, len(targets) - 1, _ROWS).astype(int)
        for width in widths:
            problem = network(
                "network", inputs[chosen], targets[chosen], (width,), context.rng(name, width)
            )
            yield Case(f"{name}, width {width}", Role.REAL, problem, {"width": width})
    tiny = network("one unit, one point", [[1.0]], [0.0], (1,), context.rng("tiny"))
    yield Case(tiny.name, Role.TIGHT, replace(tiny, start=np.array([1.0, 0, 1, -1])), {"width": 1})


def plan(case: Case, context: Context) -> Plan:
    problem, model = case.problem, case.problem.objective
    assert isinstance(model, Network)
    first = _kernel(problem, problem.start)
    eigenvalues = np.linalg.eigvalsh(first)
    eta = 1 / eigenvalues[-1]
    symbols = {
        "width": case["width"],
        "p": problem.d,
        "n": model.n,
        "eta": eta,
        "lambda0": eigenvalues[0],
        "Delta": problem.Delta,
    }

    data = case.name.split(",")[0]

    def observe(results: Results) -> Iterator[Observation]:
        yield single("rank", np.linalg.matrix_rank(first), symbols, data)
        if not problem.Delta:
            return
        iterates = results["run"]["iterate"][:, 0]
        residuals = np.array([model.predictions(w) for w in iterates]) - model.targets
        kernels = np.array([_kernel(problem, w) for w in iterates])
        shrink = np.eye(model.n) - eta * first
        linear = np.array([np.linalg.matrix_power(shrink, t) @ residuals[0] for t in _TIMES])
        drift = np.linalg.norm(kernels - first, axis=(1, 2)).max() / np.linalg.norm(first)
        departure = np.linalg.norm(residuals - linear, axis=1).max() / np.linalg.norm(residuals[0])
        loss = model.values(iterates)
        gradient = np.einsum("ti,tij,tj->t", residuals, kernels, residuals) / model.n
        along, series = symbols | {"t": _TIMES, "F": loss}, f"width {case['width']}"
        yield single("drift", drift, symbols, data)
        yield single("departure", departure, symbols, data)
        yield Observation("loss", loss, along, series, _TIMES)
        yield Observation("gradient", gradient, along, series, _TIMES)

    return Plan(observe, {"run": Run(problem, gradient_descent(eta), _TIMES, ("iterate",))})


def _kernel(problem: Problem, w: Array) -> Array:
    """JJ'/n, which has the nonzero eigenvalues of the Gauss-Newton matrix J'J/n."""
    model = problem.objective
    assert isinstance(model, Network)
    # With every residual 1, a component's gradient is that of its prediction.
    probe = replace(problem, objective=replace(model, targets=model.predictions(w) - 1))
    jacobian, _ = stochastic_gradients(probe, w)
    return np.asarray(jacobian @ jacobian.T / model.n)


SETTING = Setting(
    method=(
        f"gradient descent on {_ROWS} rows with one hidden ReLU layer, at the step 1/(largest "
        "eigenvalue of the first kernel)"
    ),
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
        "drift": Quantity(r"\max_t\|K_t-K_0\|/\|K_0\|", "how far the kernel moves"),
        "departure": Quantity(
            r"\max_t\|r_t-r_t^{\mathrm{linear}}\|/\|r_0\|",
            "how far the residuals get from the linearised model's",
        ),
        "loss": Quantity(r"F(w_t)", "the loss"),
        "gradient": Quantity(r"\|\nabla F(w_t)\|^2", "the squared gradient norm"),
        "rank": Quantity(
            r"\mathrm{rank}\,(J^\top J)",
            "the rank of the Gauss-Newton matrix, the Hessian at an interpolating point",
        ),
    },
    cases=cases,
    plan=plan,
    horizon="width",
)
