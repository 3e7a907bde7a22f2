"""The engine's gradient of a network, beside central differences of a separate forward pass."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation

from ._problems import named

CHAPTER = "networks"

_DIFFERENCE, _AGREEMENT = 1e-5, 1e-6
_ROWS, _WEIGHTS_CHECKED = 20, 80


def cases(context: Context) -> Iterator[Case]:
    real = named(context, "breast cancer", "diabetes", "digits")
    cancer, diabetes, digits = ((p.rows[:_ROWS], p.targets[:_ROWS]) for p in real)
    x = np.linspace(-1, 1, _ROWS)
    designs = [
        ("Adaline", "real", cancer, (), True),
        ("polynomial", "synthetic", (x[:, None] ** np.arange(1, 5), np.sin(3 * x)), (), True),
        ("2 layers, ReLU", "real", diabetes, (8,), True),
        ("3 layers, smooth", "real", cancer, (6, 5), False),
        ("5 layers, ReLU", "real", digits, (8, 7, 6, 5), True),
        ("wrong activation", "control", diabetes, (8,), True),
    ]
    for name, role, (inputs, targets), hidden, relu in designs:
        problem, reference = (
            context.problem("network", inputs=inputs, targets=targets, hidden=hidden, relu=is_relu)
            for is_relu in (relu, relu and role != "control")
        )
        # Biases of exactly 0 could leave a unit on ReLU's kink, where there is no derivative.
        start = context.rng(name).standard_normal(problem.d)
        yield Case(replace(problem, start=start), {"reference": reference}, name, role)


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, w, values = case.problem, case.problem.start, case["reference"].values
    gradients, chances = sgdcheck.stochastic_gradients(problem, w)
    checked = np.unique(np.linspace(0, problem.d - 1, _WEIGHTS_CHECKED).astype(int))
    shifts = _DIFFERENCE * np.eye(problem.d)[checked]
    partial = (values(w + shifts) - values(w - shifts)) / (2 * _DIFFERENCE)
    floor = _AGREEMENT * np.abs(partial).max()
    yield Observation("gradient", (chances @ gradients)[checked], {"partial": partial}, floor=floor)


EXPERIMENT = sgdcheck.experiment(
    "backpropagation",
    f"backpropagation on {_ROWS} rows, to agree within {_AGREEMENT:g} of the largest derivative",
    cases=cases,
    measure=measure,
    symbols={"partial": (r"\partial_j F", "a partial derivative of F, by central differences")},
    quantities={
        "gradient": (r"\mathrm{backpropagated}\ g_j", "the same derivative, by backpropagation")
    },
    against="partial",
)


BACKPROPAGATION = sgdcheck.claim(
    "Backpropagation gives the same gradient as finite differences, for networks of one to five "
    "layers.",
    id="backpropagation",
    source="Ward, (1.1) and (1.2)",
    experiment=EXPERIMENT,
    quantity="gradient",
    relation="==",
    bound="partial",
)
