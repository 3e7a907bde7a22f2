"""How wide a range of steps works, for SGD and for four adaptive methods."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation

from ._problems import named

CHAPTER = "stochastic_adagrad"

_PER_DECADE = 3
_STEPS = np.logspace(-5, 3, 8 * _PER_DECADE + 1)
_UPDATES, _GOAL, _B0 = 2000, 0.1, 1e-2
_TIMES = np.arange(0, _UPDATES + 1, 200)
_SOLVED = 1e-12  # below this share of the excess loss, Adam magnifies rounding
_METHODS: dict[str, Callable[[float], Any]] = {
    "SGD": sgdcheck.sgd,
    "AdaGrad-Norm": lambda eta: sgdcheck.adagrad_norm(eta, _B0),
    "coordinate AdaGrad": lambda eta: sgdcheck.coordinate_adagrad(eta, _B0),
    "RMSprop": sgdcheck.rmsprop,
    "Adam": sgdcheck.adam,
}


def cases(context: Context) -> Iterator[Case]:
    problems = named(context, "Gaussian", "Gaussian consistent", "diabetes")
    problems.append(context.problem("breast cancer", ridge=0.01))
    for problem, name in product(problems, list(_METHODS)[1:]):
        yield Case(problem, {"method": name}, f"{problem.name}, {name}")


def measure(case: Case, context: Context) -> Iterator[Observation]:
    def share_left(method: Any) -> Any:
        """Read each run at the last time at which it is still reproducible."""
        runs = context.run(case.problem, method, _TIMES, ["excess", "chaotic"], replicates=24)
        last = np.sum(~runs["chaotic"], axis=0) - 1
        return runs["excess"][last, np.arange(len(last))] / case.problem.Delta

    widths, name = {}, case["method"]
    for label in ("SGD", name):
        left = np.array([share_left(_METHODS[label](step)) for step in _STEPS])
        widths[label] = (left <= _GOAL).sum(axis=0) / _PER_DECADE
        if label != "SGD" or name == "AdaGrad-Norm":
            yield Observation("left", left, {"eta": _STEPS, "goal": _GOAL}, label, floor=_SOLVED)
    yield Observation("gain", [10 ** (widths[name] - widths["SGD"])], series=name)


EXPERIMENT = sgdcheck.experiment(
    "adaptive_robustness",
    f"{_UPDATES} updates at each step from 1e-5 to 1e3; a step works if it leaves {_GOAL:.0%} "
    "of the excess loss. A run that magnifies rounding, as many of RMSprop's do, is read at the "
    "last multiple of 200 updates at which it is reproducible",
    cases=cases,
    measure=measure,
    quantities={
        "gain": (
            r"\mathrm{range\ of\ working\ steps}\,/\,\mathrm{SGD's}",
            "the factor that its working steps span within the grid, over SGD's",
        ),
        "left": (r"(F(w_T)-F^*)/\Delta", "the share of the excess loss that is left"),
    },
    against="eta",
)


ADAPTIVE_ROBUSTNESS = sgdcheck.claim(
    "An adaptive method works over a range of step sizes at least ten times as wide as SGD's. "
    f"A step size works if {_UPDATES:,} updates leave at most {_GOAL:.0%} of the excess loss.",
    id="adaptive-robustness",
    source="Ward, section 1.3",
    quote=(
        "… Adagrad [7,21], RMSprop, and Adam [18], which are significantly more robust to the "
        "step-size schedule."
    ),
    experiment=EXPERIMENT,
    quantity="gain",
    relation=">=",
    bound="10",
    failure="1/2",
    kind="remark",
    expected="depends",
)
