"""AdaGrad-Norm beside gradient descent, to a small gradient, for the remarks on Theorem 2."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Quantity, Results, Role, Setting
from sgdcheck.core.arrays import log_times
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import Observation, single
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import FullBatch
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.problems.parabolas import parabola
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.shared import suites
from sgdcheck.settings.shared.descent_times import (
    LIMIT,
    RECORDED,
    TARGET,
    hitting_time,
    journal_eta,
)

# The b0/(eta L) at which the remarks are judged: a small one, as the paper advises, and 1.
_SMALL = 0.1
# The two values of eta: each one's title, and the end of its cases' names.
ETAS = (("η = 1", ""), ("η = F(w₀)", ", η = F(w₀)"))


def cases(context: Context) -> Iterator[Case]:
    swept = np.logspace(-6, 2, context.pick(9, 17, 33))
    suite = [
        (suites.diabetes(), Role.REAL, swept, LIMIT),
        (suites.breast_cancer(0.01), Role.REAL, swept, LIMIT // 10),
        (suites.wells(), Role.SYNTHETIC, swept, LIMIT),
    ]
    for start in (0.1, 1, 10, 100):
        problem = parabola(start, f"parabola from {start:g}")
        suite.append((problem, Role.SYNTHETIC, np.logspace(-6, 0, 7), LIMIT))
    for problem, role, ratios, limit in suite:
        parameters = {"ratios": ratios, "limit": limit, "eta": 1.0}
        yield Case(problem.name, role, problem, parameters)
        journal = {"ratios": np.logspace(-6, 0, 7), "eta": journal_eta(problem)}
        yield Case(problem.name + ETAS[1][1], role, problem, parameters | journal)


def plan(case: Case, context: Context) -> Plan:
    problem, ratios, L = case.problem, case["ratios"], case.problem.constants.L_F
    times, eta = log_times(case["limit"], 120), case["eta"]

    def run(method: Method) -> Run:
        return Run(problem, method, times, (*RECORDED, "b"), stop_at=TARGET)

    runs = {}
    for k, ratio in enumerate(ratios):
        runs["AdaGrad-Norm", k] = run(adagrad_norm(eta, ratio * eta * L, FullBatch()))
        runs["GD", k] = run(gradient_descent(1 / (ratio * L)))

    def observe(results: Results) -> Iterator[Observation]:
        steps = {
            name: np.array([hitting_time(results[name, k], problem) for k in range(len(ratios))])
            for name in ("AdaGrad-Norm", "GD")
        }
        small, tuned = (int(np.argmin(np.abs(np.log(ratios / r)))) for r in (_SMALL, 1))
        symbols = {
            "eta": eta,
            "L": L,
            "tuned": steps["GD"][tuned],
            "level": steps["AdaGrad-Norm"][tuned],
        }
        sweep = symbols | {"b0": ratios * eta * L, "fixed": steps["GD"]}
        # Too long a step wanders chaotically on a nonconvex function, and may converge by luck.
        is_chaotic = Fact.CONVEX not in problem.facts
        for name, values in steps.items():
            yield Observation("race", values, sweep, name, unstable=is_chaotic and name == "GD")
        yield Observation("steps", steps["AdaGrad-Norm"], sweep)
        at_small = symbols | {"b0": ratios[small] * eta * L, "fixed": steps["GD"][small]}
        records = results["AdaGrad-Norm", small]
        b = records["b"][:, 0]
        moving = times <= max(steps["AdaGrad-Norm"][small], 1)
        yield single("advised", steps["AdaGrad-Norm"][small], at_small)
        yield single("limiting-step", eta / b[-1], at_small)
        settled = single("settling", times[np.argmax(b >= 0.9 * b[-1])], at_small)
        yield replace(settled, symbols=at_small | {"steps": steps["AdaGrad-Norm"][small]})
        along = at_small | {"t": times[moving], "steps": times[moving][-1], "limit": eta / b[-1]}
        yield Observation("step", eta / b[moving], along)

    return Plan(observe, runs)


_UPDATES = r"T_{\mathrm{AdaGrad}}"
SETTING = Setting(
    method=(
        "AdaGrad-Norm with eta = 1 and with eta = F(w0), and gradient descent, until the squared "
        f"gradient is {TARGET:g}"
    ),
    symbols={
        "eta": "the step size's numerator",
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
