"""AdaGrad-Norm beside gradient descent, to a small gradient, for the remarks on Theorem 2."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Observation

from .theorem_2 import ADAGRAD_SYMBOLS

if TYPE_CHECKING:
    import pandas as pd

CHAPTER = "batch_adagrad"

TARGET, LIMIT = 1e-6, 40_000  # for the squared gradient norm, and for the updates
# The remarks are judged at this b0/(eta L), which is small as the paper advises, and at 1.
_SMALL = 0.1
# The step 2/L is stable only where the curvature is below L. This share leaves room for rounding.
_FLATTER = 0.99
_UPDATES = r"T_{\mathrm{AdaGrad}}"


def cases(context: Context) -> Iterator[Case]:
    swept, small = np.logspace(-6, 2, context.pick(9, 17, 33)), np.logspace(-6, 0, 7)
    suite = [
        (context.problem("diabetes"), swept, LIMIT),
        (context.problem("breast cancer", ridge=0.01), swept, LIMIT // 10),
        (context.problem("log wells"), swept, LIMIT),
    ]
    for start in (0.1, 1, 10, 100):
        parabola = context.problem("parabola", start=start)
        suite.append((replace(parabola, name=f"parabola from {start:g}"), small, LIMIT))
    for problem, ratios, limit in suite:
        yield Case(problem, {"ratios": ratios, "limit": limit, "eta": 1.0})
        journal = {"ratios": small, "limit": limit, "eta": problem.values(problem.start)}
        yield Case(problem, journal, f"{problem.name}, η = F(w₀)")


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, L, exact = case.problem, case.problem.constants.L_F, sgdcheck.FullBatch()
    eta, ratios, times = float(case["eta"]), case["ratios"], sgdcheck.log_times(case["limit"], 120)

    def run(method: Any) -> Any:
        return context.run(
            problem, method, times, ["least-gradient", "excess", "b"], stop_at=TARGET
        )

    def hitting_time(records: Any) -> float:
        """Return when the run hits the target, unless it was flung out to where F is flat."""
        is_small = records["least-gradient"][-1, 0] <= TARGET
        is_lower = records["excess"][-1, 0] < problem.Delta
        return float(records["steps"][-1, 0]) if is_small and is_lower else np.inf

    runs = [run(sgdcheck.adagrad_norm(eta, ratio * eta * L, exact)) for ratio in ratios]
    steps = np.array([hitting_time(records) for records in runs])
    fixed = np.array([hitting_time(run(sgdcheck.sgd(1 / (r * L), exact))) for r in ratios])
    small, tuned = (int(np.argmin(np.abs(np.log(ratios / r)))) for r in (_SMALL, 1))
    symbols = {"eta": eta, "L": L, "curvature": problem.curvature}
    symbols |= {"tuned": fixed[tuned], "level": steps[tuned]}
    sweep = symbols | {"b0": ratios * eta * L, "fixed": fixed}
    yield Observation("race", steps, sweep, "AdaGrad-Norm")
    yield Observation("race", fixed, sweep, "GD")
    yield Observation("steps", steps, sweep)

    at_small = symbols | {"b0": ratios[small] * eta * L, "fixed": fixed[small]}
    b, moving = runs[small]["b"][:, 0], times <= max(steps[small], 1)
    yield Observation("advised", steps[small], at_small)
    yield Observation("limiting-step", eta / b[-1], at_small)
    settled = times[np.argmax(b >= 0.9 * b[-1])]
    yield Observation("settling", settled, at_small | {"steps": steps[small]})
    along = at_small | {"t": times[moving], "steps": times[moving][-1], "limit": eta / b[-1]}
    yield Observation("step", eta / b[moving], along)


def _limiting_steps(runs: "pd.DataFrame") -> str:
    last = runs[runs["quantity"] == "limiting-step"]
    steps, is_flat = last["value"] * last["L"], last["curvature"] < _FLATTER * last["L"]
    return (
        "Where the function is flat enough near its minimiser to allow a long step size, AdaGrad's "
        f"settles at {sgdcheck.span(steps[is_flat])} times 1/L."
    )


EXPERIMENT = sgdcheck.experiment(
    "after_theorem_2",
    "AdaGrad-Norm with eta = 1 and with eta = F(w0), and gradient descent, until the squared "
    f"gradient is {TARGET:g}",
    cases=cases,
    measure=measure,
    symbols={
        **ADAGRAD_SYMBOLS,
        "L": "the smoothness constant of F",
        "curvature": "the largest curvature of F at its minimiser",
        "tuned": (
            r"T_{\mathrm{GD\ at}\ 1/L}",
            "the updates that gradient descent takes with the step 1/L",
        ),
        "fixed": (r"T_{\mathrm{GD}}", "the updates that it takes with the step eta/b0"),
        "steps": (r"T_{\mathrm{AdaGrad}}", "the updates that AdaGrad takes"),
        "level": (r"T_{b_0=\eta L}", "the updates that AdaGrad takes from b0 = eta L"),
    },
    quantities={
        "steps": (_UPDATES, "the updates that AdaGrad takes"),
        "advised": (_UPDATES, f"the same from b0 = {_SMALL:g} eta L"),
        "race": (r"\mathrm{updates\ to\ the\ target}", "the updates that a method takes"),
        "limiting-step": (r"\eta/b_\infty", f"AdaGrad's last step, from b0 = {_SMALL:g} eta L"),
        "settling": (r"\min\{t: b_t \geq 0.9\,b_\infty\}", "when the step has all but settled"),
        "step": (r"\eta/b_t", "AdaGrad's step"),
    },
    against="b0/(eta*L)",
    label="AdaGrad-Norm",
)


ADAGRAD_MATCHES_GD = sgdcheck.claim(
    "If both start from the same step size of at most 1/L, AdaGrad takes at most twice as many "
    "updates as gradient descent. The paper compares their bounds, and we compare their runs.",
    id="adagrad-matches-gd",
    source="Ward, after Theorem 2",
    quote="… we see that in case b = b₀ ≥ ηL, the rates are essentially the same.",
    experiment=EXPERIMENT,
    quantity="steps",
    bound="2*fixed",
    when=("b0 >= eta*L", "fixed < 10**9"),
    kind="remark",
    expected="depends",
)

ADAGRAD_LOG_FACTOR = sgdcheck.claim(
    "From a small b₀, AdaGrad takes at most 1 + log(ηL/b₀) times as many updates as from b₀ = ηL. "
    "The paper compares its bound with that of gradient descent at 1/L, but we compare two runs of "
    "AdaGrad, to isolate the cost of b₀.",
    id="adagrad-log-factor",
    source="Ward, after Theorem 2",
    quote="… paying only a factor of log(ηL/b₀) in the constant.",
    experiment=EXPERIMENT,
    quantity="steps",
    bound="(1 + log(eta*L/b0))*level",
    when="b0 < eta*L",
    kind="remark",
    expected="depends",
)

ADAGRAD_BEATS_TUNED_GD = sgdcheck.claim(
    "On some problem, AdaGrad from b₀ = ηL/10 takes at most half as many updates as gradient "
    "descent with the step size 1/L.",
    id="adagrad-beats-tuned-gd",
    source="Ward, after Theorem 2",
    quote=(
        "… AdaGrad can converge significantly faster than gradient descent with fixed step-size"
        " 1/L …"
    ),
    experiment=EXPERIMENT,
    quantity="advised",
    bound="tuned/2",
    criterion=True,
    kind="exists",
)


ADAGRAD_LIMITING_STEP = sgdcheck.claim(
    "From a small b₀, AdaGrad's step size settles at 2/L or more. We ask this only where the "
    "curvature at the minimiser is below L, since so long a step size is unstable elsewhere.",
    id="adagrad-limiting-step",
    source="Ward, after Theorem 2",
    quote=(
        "In practice, the limiting step-size will obtain very quickly, and at a value much "
        "larger than 1/L."
    ),
    experiment=EXPERIMENT,
    quantity="limiting-step",
    relation=">=",
    bound="2/L",
    when=f"curvature < {_FLATTER}*L",
    conclusion=_limiting_steps,
    kind="remark",
    expected="depends",
)


ADAGRAD_SETTLES_QUICKLY = sgdcheck.claim(
    "AdaGrad's denominator reaches 90% of its last value within a tenth of the run, or within ten "
    "updates if that is longer.",
    id="adagrad-settles-quickly",
    source="Ward, after Theorem 2",
    quote="In practice, the limiting step-size will obtain very quickly …",
    experiment=EXPERIMENT,
    quantity="settling",
    bound="max(steps/10, 10)",
    kind="remark",
    expected="depends",
)
