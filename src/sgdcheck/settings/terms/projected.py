"""The terms of the lecture's proof for projected SGD."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan, Role
from sgdcheck.core.arrays import Array, squared_norms
from sgdcheck.methods.prescriptions import projected_step
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.problem import Problem
from sgdcheck.settings.shared import projection
from sgdcheck.settings.shared.probes import next_iterates, stochastic_gradients
from sgdcheck.settings.terms.along_runs import Terms, along_runs

TERMS = {
    "excess": "f(x_t)-f^*",
    "slope": r"\langle\nabla f(x_t),x_t-x^*\rangle",
    "now": r"\|x_t-x^*\|^2",
    "stepped": r"\mathbb{E}_t\|y_{t+1}-x^*\|^2",
    "next": r"\mathbb{E}_t\|x_{t+1}-x^*\|^2",
    "moment": r"\mathbb{E}_t\|g_t\|^2",
    "gradient": r"\|\nabla f(x_t)\|^2",
    "average": projection.QUANTITIES["average-excess"].latex,
    "mean": projection.QUANTITIES["mean-excess"].latex,
    "distance": projection.QUANTITIES["distance"].latex,
}


def case_on(problem: Problem) -> Case:
    parameters = {"last": 300, "groups of": 8}
    return Case(f"proof, {problem.name}", Role.ILLUSTRATION, problem, parameters, plan)


def plan(case: Case, context: Context) -> Plan:
    problem, constants = case.problem, projection.problem_symbols(case.problem, context)
    eta = projected_step(constants["D"], constants["G"], constants["sigma"], case["last"])

    def of_update(state: Mapping[str, Array]) -> Terms:
        x = state["iterate"]
        drawn, chances = stochastic_gradients(problem, x)
        exact = problem.objective.gradients(x)
        distances = {
            name: chances @ squared_norms(next_iterates(on, x, sgd(eta))[0] - problem.w_star)
            for name, on in (("stepped", replace(problem, domain=None)), ("next", problem))
        }
        return distances | {
            "excess": state["excess"],
            "slope": exact @ (x - problem.w_star),
            "now": state["distance"],
            "moment": chances @ squared_norms(drawn),
            "gradient": exact @ exact,
        }

    def of_runs(records: Mapping[str, Array], T: Array) -> Terms:
        return {
            "average": records["average-excess"][T].mean(axis=1),
            "mean": np.cumsum(records["excess"].mean(axis=1))[T - 1] / T,
            "distance": records["distance"][T].mean(axis=1),
        }

    recorded = ("excess", "average-excess", "distance")
    return along_runs(case, sgd(eta), recorded, constants | {"eta": eta}, of_update, of_runs)
