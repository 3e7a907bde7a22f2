"""Fixed-step gradient descent against AdaGrad-Norm, across b0, to a small gradient."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import log_times
from sgdcheck.engine.run import Records, Run
from sgdcheck.evidence.observation import Observation, single
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import FullBatch
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.problems.parabolas import parabola
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.shared import suites

TARGET = 1e-6
LIMIT = 40_000
# The b0/(eta L) at which the remarks are judged: a small one, as the paper advises, and 1.
_SMALL = 0.1


def cases(context: Context) -> Iterator[Case]:
    swept = [
        (suites.diabetes(), Role.REAL),
        (suites.breast_cancer(0.01), Role.REAL),
        (suites.wells(), Role.SYNTHETIC),
    ]
    for problem, role in swept:
        ratios = np.logspace(-6, 2, context.pick(9, 17, 33))
        yield Case(
            problem.name,
            role,
            problem,
            {"ratios": ratios, "limit": 4000 if problem.d == 30 else LIMIT},
        )
    for start in (0.1, 1, 10, 100):
        problem = parabola(start, f"parabola from {start:g}")
        yield Case(
            problem.name, Role.SYNTHETIC, problem, {"ratios": np.logspace(-6, 0, 7), "limit": LIMIT}
        )


def plan(case: Case, context: Context) -> Plan:
    problem, ratios, L = case.problem, case["ratios"], case.problem.constants.L_F
    times = log_times(case["limit"], 120)

    def run(method: Method) -> Run:
        return Run(
            problem, method, times, ("steps", "least-gradient", "b", "excess"), stop_at=TARGET
        )

    runs = {}
    for k, ratio in enumerate(ratios):
        runs["AdaGrad-Norm", k] = run(adagrad_norm(1.0, ratio * L, FullBatch()))
        runs["GD", k] = run(gradient_descent(1 / (ratio * L)))

    def observe(results: Results) -> Iterator[Observation]:
        steps = {
            name: np.array([_arrival(results[name, k], problem.Delta) for k in range(len(ratios))])
            for name in ("AdaGrad-Norm", "GD")
        }
        small, tuned = (int(np.argmin(np.abs(np.log(ratios / r)))) for r in (_SMALL, 1))
        symbols = {
            "eta": 1.0,
            "L": L,
            "tuned": steps["GD"][tuned],
            "level": steps["AdaGrad-Norm"][tuned],
        }
        sweep = symbols | {"b0": ratios * L, "fixed": steps["GD"]}
        # Too long a step wanders chaotically on a nonconvex function, and may arrive by luck.
        is_chaotic = Fact.CONVEX not in problem.facts
        for name, values in steps.items():
            yield Observation("race", values, sweep, name, unstable=is_chaotic and name == "GD")
        yield Observation("steps", steps["AdaGrad-Norm"], sweep)
        at_small = symbols | {"b0": ratios[small] * L, "fixed": steps["GD"][small]}
        records = results["AdaGrad-Norm", small]
        b = records["b"][:, 0]
        moving = times <= max(steps["AdaGrad-Norm"][small], 1)
        yield single("advised", steps["AdaGrad-Norm"][small], at_small)
        yield single("limiting-step", 1 / b[-1], at_small)
        settled = single("settling", times[np.argmax(b >= 0.9 * b[-1])], at_small)
        yield replace(settled, symbols=at_small | {"steps": steps["AdaGrad-Norm"][small]})
        yield Observation("step", 1 / b[moving], at_small | {"t": times[moving]})

    return Plan(observe, runs)


def _arrival(records: Records, Delta: float) -> float:
    """A run that was flung far out, where a nonconvex function is flat again, has not arrived."""
    arrived = records["least-gradient"][-1, 0] <= TARGET and records["excess"][-1, 0] < Delta
    return float(records["steps"][-1, 0]) if arrived else np.inf


_UPDATES = r"T_{\mathrm{AdaGrad}}"
SETTING = Setting(
    method=(
        f"AdaGrad-Norm and gradient descent with eta = 1, until the squared gradient is {TARGET:g}"
    ),
    symbols={
        "eta": "the step's numerator",
        "b0": "its first denominator",
        "L": "the smoothness constant of F",
        "tuned": "the updates that gradient descent takes with the step 1/L",
        "fixed": "the updates that it takes with the step eta/b0",
        "steps": "the updates that AdaGrad takes",
        "level": "the updates that AdaGrad takes from b0 = eta L",
    },
    quantities={
        "steps": Quantity(_UPDATES, "the updates that AdaGrad takes"),
        "advised": Quantity(_UPDATES, f"the same from b0 = {_SMALL:g} eta L"),
        "race": Quantity(r"\mathrm{updates\ to\ the\ target}", "the updates that a method takes"),
        "limiting-step": Quantity(
            r"\eta/b_\infty", f"AdaGrad's last step, from b0 = {_SMALL:g} eta L"
        ),
        "settling": Quantity(
            r"\min\{t: b_t \geq 0.9\,b_\infty\}", "when the step has all but settled"
        ),
        "step": Quantity(r"\eta/b_t", "AdaGrad's step"),
    },
    cases=cases,
    plan=plan,
    horizon="b0/(eta*L)",
)
