"""The terms of the proof of Theorem 1."""

from collections.abc import Iterator, Mapping
from math import ceil

from sgdcheck.checking.setting import Case, Context, Plan, Role
from sgdcheck.core.arrays import Array, squared_norms
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.parabolas import rare_curvature
from sgdcheck.settings.shared import errors, suites
from sgdcheck.settings.shared.probes import next_iterates, stochastic_gradients
from sgdcheck.settings.terms.along_runs import Terms, along_runs

TERMS = {
    "error": r"\|e_t\|^2",
    "next": r"\mathbb{E}_t\|e_{t+1}\|^2",
    "slope": r"\langle e_t,\nabla F(w_t)\rangle",
    "moment": r"\mathbb{E}_t\|g_t\|^2",
    "change": r"\mathbb{E}_t\|g_t-g_t^*\|^2",
    "distance": errors.QUANTITIES["distance"].latex,
}


def cases() -> Iterator[Case]:
    for problem, runs in ((rare_curvature(10, sigma=0.1), 256), (suites.wine(), 4)):
        eta = 1 / (2 * problem.constants.L_max)
        # Long enough for the bound to reach its floor.
        parameters = {"eta": eta, "last": ceil(8 / (eta * problem.constants.mu)), "groups of": runs}
        yield Case(f"proof, {problem.name}", Role.ILLUSTRATION, problem, parameters, plan)


def plan(case: Case, context: Context) -> Plan:
    problem, method = case.problem, sgd(case["eta"])
    at_minimiser, _ = stochastic_gradients(problem, problem.w_star)

    def of_update(state: Mapping[str, Array]) -> Terms:
        w = state["iterate"]
        gradients, chances = stochastic_gradients(problem, w)
        return {
            "error": state["distance"],
            "next": chances @ squared_norms(next_iterates(problem, w, method)[0] - problem.w_star),
            "slope": (w - problem.w_star) @ problem.objective.gradients(w),
            "moment": chances @ squared_norms(gradients),
            "change": chances @ squared_norms(gradients - at_minimiser),
        }

    def of_runs(records: Mapping[str, Array], T: Array) -> Terms:
        return {"distance": records["distance"][T].mean(axis=1)}

    constants = errors.problem_symbols(problem, context) | {"eta": case["eta"]}
    return along_runs(case, method, ("distance",), constants, of_update, of_runs)
