"""The terms of the proofs of Lemma 1.1 and Theorem 2, which have exact gradients."""

from collections.abc import Mapping

import numpy as np

from sgdcheck.checking.setting import Case, Context, Plan
from sgdcheck.core.arrays import Array, Real
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import FullBatch
from sgdcheck.methods.sgd import gradient_descent
from sgdcheck.settings.shared import gradients
from sgdcheck.settings.shared.probes import next_iterates
from sgdcheck.settings.terms.along_runs import Terms, along_runs

TERMS = {
    "now": "F(w_t)",
    "next": "F(w_{t+1})",
    "gradient": r"\|\nabla F(w_t)\|^2",
    "least": gradients.QUANTITIES["least-gradient"].latex,
    "mean": gradients.QUANTITIES["mean-gradient"].latex,
    "F0": "F(w_0)",
    "FT": "F(w_T)",
    "b_next": "b_{t+1}",
    "Phi_t": r"\Phi(b_t)",
    "Phi_next": r"\Phi(b_{t+1})",
    "Phi_0": r"\Phi(b_0)",
    "Phi_T": r"\Phi(b_T)",
}
_RECORDED = ("gradient", "least-gradient", "mean-gradient")


def fixed_step_plan(case: Case, context: Context) -> Plan:
    method = gradient_descent(case["eta"] / case["b"])
    return along_runs(
        case,
        method,
        _RECORDED,
        _constants(case, "b"),
        lambda state: _of_update(case, state, method),
        lambda records, T: _of_run(case, records, T),
    )


def adagrad_plan(case: Case, context: Context) -> Plan:
    eta = case["eta"]
    safe = eta * case.problem.constants.L_F

    def potential(b: Real) -> Array:
        return np.asarray(np.where(b >= safe, b, safe * (1 + np.log(safe / b))))

    def of_update(state: Mapping[str, Array]) -> Terms:
        b, after = state["b"], np.sqrt(state["b"] ** 2 + state["gradient"])
        own = {"b_next": after, "Phi_t": potential(b), "Phi_next": potential(after)}
        return {**_of_update(case, state, adagrad_norm(eta, float(b), FullBatch())), **own}

    def of_run(records: Mapping[str, Array], T: Array) -> Terms:
        b = records["b"][T, 0]
        return {**_of_run(case, records, T), "b_T": b, "Phi_T": potential(b)}

    method = adagrad_norm(eta, case["b0"], FullBatch())
    constants = {**_constants(case, "b0"), "Phi_0": potential(case["b0"])}
    return along_runs(case, method, (*_RECORDED, "b"), constants, of_update, of_run)


def _constants(case: Case, denominator: str) -> Terms:
    problem = case.problem
    return {
        "L": problem.constants.L_F,
        "Delta": problem.Delta,
        "F0": problem.objective.values(problem.start),
        **{name: case[name] for name in ("eta", denominator)},
    }


def _of_update(case: Case, state: Mapping[str, Array], method: Method) -> Terms:
    values, w = case.problem.objective.values, state["iterate"]
    (after,), _ = next_iterates(case.problem, w, method)
    return {"now": values(w), "next": values(after), "gradient": state["gradient"]}


def _of_run(case: Case, records: Mapping[str, Array], T: Array) -> Terms:
    return {
        "least": records["least-gradient"][T, 0],
        "mean": records["mean-gradient"][T, 0],
        "FT": case.problem.objective.values(records["iterate"][T, 0]),
    }
