"""How many updates a method with exact gradients takes to a small gradient."""

import numpy as np

from sgdcheck.engine.run import Records
from sgdcheck.problems.problem import Problem

TARGET = 1e-6
LIMIT = 40_000
RECORDED = ("steps", "least-gradient", "excess")


def hitting_time(records: Records, problem: Problem) -> float:
    """A run that was flung far out, where a nonconvex function is flat again, does not count."""
    is_small = records["least-gradient"][-1, 0] <= TARGET
    is_lower = records["excess"][-1, 0] < problem.Delta
    return float(records["steps"][-1, 0]) if is_small and is_lower else np.inf


def curvature(problem: Problem) -> float:
    """The largest eigenvalue of the Hessian at the minimiser, by central differences."""
    h, gradients = 1e-5, problem.objective.gradients
    shifts = h * np.eye(problem.d)
    hessian = (gradients(problem.w_star + shifts) - gradients(problem.w_star - shifts)) / (2 * h)
    return float(np.linalg.eigvalsh(hessian)[-1])


def journal_eta(problem: Problem) -> float:
    """F(w0), the numerator that Ward, Wu and Bottou take."""
    return problem.Delta + problem.constants.F_star
