"""The steps and budgets that the theorems prescribe. Counts of steps round up."""

from math import ceil, log, log2, sqrt

from sgdcheck.methods.schedules import Decay, Piecewise


def tuned_step(eps: float, L: float, mu: float, sigma2: float) -> float:
    """Ward's Corollary 1.1, and the function h of Proposition 1.1."""
    return mu * eps / (2 * eps * mu * L + 2 * sigma2)


def steps_per_log(eps: float, L: float, mu: float, sigma2: float) -> float:
    return 2 * (L / mu + sigma2 / (mu**2 * eps))


def tuned_budget(eps: float, eps0: float, L: float, mu: float, sigma2: float) -> int:
    """Corollary 1.1's T."""
    return ceil(log(eps0 / eps) * steps_per_log(eps, L, mu, sigma2))


def stages_for(share: float) -> int:
    """How many of Proposition 1.1's stages bring the error down to this share of its start."""
    return ceil(-log2(share))


def staged_schedule(K: int, eps0: float, L: float, mu: float, sigma2: float) -> Piecewise:
    """Proposition 1.1: stage J aims at the error eps0/2^J."""
    targets = [eps0 / 2**J for J in range(1, K + 1)]
    return Piecewise(
        tuple(tuned_step(eps, L, mu, sigma2) for eps in targets),
        tuple(ceil(steps_per_log(eps, L, mu, sigma2)) for eps in targets),
    )


def harmonic_schedule(L: float, mu: float) -> Decay:
    """Robbins and Monro's 1/(mu t), started at the step 1/L."""
    return Decay(1 / mu, L / mu)


def ghadimi_lan_step(L: float, sigma: float, T: int, Delta: float | None = None) -> float:
    """As Ward prints it; or, given Delta, the step that minimises the same bound."""
    return 1 / max(L, sigma * sqrt(T if Delta is None else T * L / (2 * Delta)))


def projected_step(D: float, G: float, sigma: float, T: int) -> float:
    """The step that minimises the lecture's bound on projected SGD."""
    return D / sqrt(T * (G**2 + sigma**2))
