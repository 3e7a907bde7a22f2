"""Tests that assume nothing about tails. Each errs with probability at most `alpha`.

A sample mean with an error bar is no verdict: where rare paths carry the mean, every replicate can
lie far below it.
"""

import numpy as np
from scipy.special import betaincinv, logsumexp

from sgdcheck.core.arrays import Array, Real

# The error rate of one case, shared among its points, so that no verdict depends on what else ran.
ERROR_RATE = 1e-6
# The fractions of its wealth that each of a few bettors stakes on every replicate.
_STAKES = np.array([0.01, 0.03, 0.07, 0.12, 0.2, 0.35, 0.6, 0.9, 0.99])
# Keeps an overflowed replicate's payout finite. Lowering a value only ever weakens the evidence.
_LARGEST_PAYOUT = 1e300


def mean_exceeds(samples: Array, level: Array, alpha: float) -> Array:
    """Whether each row of non-negative samples shows that its mean is above its level.

    If it is not, a bettor's wealth, the product of 1 + stake (x/level - 1), has expectation at most
    1, and so reaches 1/alpha with probability at most alpha.
    """
    shown = (level < 0) | ((level == 0) & (samples > 0).any(axis=1))
    with np.errstate(over="ignore"):
        # By the inequality of the means, no bettor gains unless the sample mean is above the level.
        promising = np.flatnonzero((level > 0) & (samples.mean(axis=1) > level))
        for row in promising:
            payouts = np.minimum(samples[row] / level[row], _LARGEST_PAYOUT)
            wealth = np.log1p(_STAKES[:, None] * (payouts - 1)).sum(axis=1)
            shown[row] = logsumexp(wealth) - np.log(len(_STAKES)) >= -np.log(alpha)
    return np.asarray(shown)


def mean_is_below(samples: Array, level: Array, cap: Array, alpha: float) -> Array:
    """The same bet on cap - x, which is possible only where no replicate can exceed a cap."""
    shown = np.zeros(len(samples), bool)
    capped = np.isfinite(cap) & (samples.max(axis=1) <= cap)
    room = cap[capped] - level[capped]
    shown[capped] = mean_exceeds(cap[capped, None] - samples[capped], room, alpha)
    return shown


def probability_limits(failures: Real, trials: int, alpha: float) -> tuple[Array, Array]:
    """Clopper and Pearson's one-sided limits on the probability of failure."""
    with np.errstate(invalid="ignore"):
        lower = betaincinv(failures, trials - failures + 1, alpha)
        upper = 1 - betaincinv(trials - failures, failures + 1, alpha)
    return np.where(failures == 0, 0.0, lower), np.where(failures == trials, 1.0, upper)
