"""What any advice has to beat: predicting the mean, and scikit-learn as it comes."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdcheck.checks.budget import is_small
from sgdcheck.core.arrays import Array
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import is_least_squares, linear_part
from sgdcheck.userdata.scaling import with_short_indices

_SEEDS = 5
_MOST_WORK = 10**10  # matrix entries that one fit may touch


def loss_of_the_mean(problem: Problem) -> float:
    """Return the loss of the best constant prediction."""
    targets = linear_part(problem).targets
    if is_least_squares(problem):
        return float(targets.var() / 2)
    shares = np.unique(targets, return_counts=True)[1] / len(targets)
    return float(-shares @ np.log(shares))


def misfit(problem: Problem, loss: float, weights: Array | None) -> float:
    """Return a loss without the ridge's term, which means something else on other scales."""
    ridge = linear_part(problem).ridge
    return loss if weights is None else loss - ridge * float(weights @ weights) / 2


def least_misfit(problem: Problem) -> float:
    return misfit(problem, problem.constants.F_star, problem.minimiser)


def target(problem: Problem, eps: float) -> float:
    """Return the excess loss to aim at. An offset in the targets inflates that at the start."""
    gain = loss_of_the_mean(problem) - least_misfit(problem)
    return eps * (min(gain, problem.Delta) if gain > 0 else problem.Delta)


@dataclass(frozen=True, eq=False)
class DefaultFit:
    call: str
    losses: Array  # one for each seed
    misfit: float  # the median loss without the ridge's term
    epochs: float


def default_fit(problem: Problem, has_intercept: bool) -> DefaultFit:
    """Run scikit-learn itself, with only those settings changed that the problem needs."""
    from sklearn.base import clone
    from sklearn.linear_model import SGDClassifier, SGDRegressor

    model = linear_part(problem)
    rows = with_short_indices(model.rows[:, : problem.d - has_intercept].copy())
    estimator = SGDRegressor() if is_least_squares(problem) else SGDClassifier(loss="log_loss")
    alpha, epochs = model.ridge or estimator.alpha, _MOST_WORK // max(rows.size, 1)
    estimator.set_params(alpha=alpha, fit_intercept=has_intercept)
    estimator.set_params(max_iter=min(estimator.max_iter, epochs))

    def fitted(seed: int) -> tuple[float, float, int]:
        fit: Any = clone(estimator).set_params(random_state=seed)
        try:
            with warnings.catch_warnings(action="ignore"):  # that it has not converged
                fit.fit(rows, model.targets)
        except ValueError as error:
            if "overflow" not in str(error):
                raise
            return np.inf, np.inf, 0
        weights = np.append(fit.coef_, fit.intercept_)[: problem.d]
        return (loss := float(model.values(weights))), misfit(problem, loss, weights), fit.n_iter_

    losses, *rest = np.array([fitted(k) for k in range(_SEEDS if is_small(problem) else 1)]).T
    return DefaultFit(" ".join(repr(estimator).split()), losses, *np.median(rest, axis=1))
