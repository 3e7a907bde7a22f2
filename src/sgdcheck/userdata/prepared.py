"""A user's data as a problem, with what was done to it and what is hard about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array, Matrix
from sgdcheck.core.options import Preparation
from sgdcheck.problems.problem import Assumption, Problem
from sgdcheck.userdata.scaling import Scaling

_CONSTANTS = ("L_max", "L_mean", "L_F", "mu", "sigma2", "F_star")


@dataclass(frozen=True, eq=False)
class Numbers:
    """The data as it was read, before it is scaled."""

    rows: Matrix
    targets: Array
    names: list[str]
    notes: list[str]
    came_sparse: bool


@dataclass(frozen=True, eq=False)
class Prepared:
    problem: Problem
    given: Numbers
    options: Preparation
    scaling: Scaling  # which was applied only if the options say so
    notes: Sequence[str]

    def in_original_units(self, weights: Array) -> dict[str, float]:
        """Centring without an intercept leaves an offset, which is given as well."""
        options, (slopes, intercept) = self.options, np.split(weights, [len(self.given.names)])
        offset = intercept.sum() + self.given.targets.mean() * options.center_target
        if options.standardize:
            slopes = np.where(self.scaling.are_constant, 0.0, slopes / self.scaling.scales)
            offset -= slopes @ self.scaling.centres
        named = dict(zip(self.given.names, slopes.tolist(), strict=True))
        if options.intercept or offset:
            named["(intercept)" if options.intercept else "(offset)"] = float(offset)
        return named

    def constants(self) -> dict[str, Any]:
        problem, constants, w_star = self.problem, self.problem.constants, self.problem.minimiser
        values = {"n": problem.n, "d": problem.d, **{k: getattr(constants, k) for k in _CONSTANTS}}
        values |= {"eps0": problem.eps0, "Delta": problem.Delta}
        values |= {"gamma": constants.gradient_bound, "sigma": constants.sigma}
        of_problems = (each for each in Assumption if each != Assumption.INDEPENDENT_DRAWS)
        return {name: None if np.isnan(value) else value for name, value in values.items()} | {
            "w_star": None if w_star is None else w_star.tolist(),
            "features": [*self.given.names, *["(intercept)"] * self.options.intercept],
            "weights": None if w_star is None else self.in_original_units(w_star),
            "hypotheses": {str(each): each in problem.assumptions for each in of_problems},
            "notes": list(self.notes),
        }
