"""Every outcome of a single update, made by the engine itself."""

from dataclasses import replace

import numpy as np

from sgdcheck.core.arrays import Array
from sgdcheck.problems.cones import require_within_the_engine
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.run import Run
from sgdcheck.solvers.samplers import Listed, Sampler
from sgdcheck.solvers.sgd import sgd


def next_iterates(problem: Problem, w: Array, method: Method) -> tuple[Array, Array]:
    """Return every iterate to which one update may lead from w, and the probability of each.

    Parameters
    ----------
    problem, w, method
        The problem, the point, and a method whose draws can be listed.

    Examples
    --------
    >>> hinges = sgdcheck.bundled_problem("two hinges")
    >>> sgdcheck.next_iterates(hinges, hinges.start, sgdcheck.sgd(0.5))[0].tolist()
    [[-0.5], [0.5]]
    """
    from sgdcheck.solvers.ensemble import simulate  # numba is slow to import

    require_within_the_engine(problem)
    probabilities = np.ones(1)
    if method.sampler.random:
        batches, probabilities = method.sampler.outcomes(problem.n)
        method = replace(method, sampler=Listed(method.sampler, batches[:, None]))
    run = Run(replace(problem, start=w), method, [1], ("iterate",), len(probabilities))
    return simulate(run, seed=0)["iterate"][0], probabilities


def stochastic_gradients(
    problem: Problem, w: Array, sampler: Sampler | None = None
) -> tuple[Array, Array]:
    """Return every stochastic gradient that the engine may use at w, and the probability of each.

    Parameters
    ----------
    problem, w, sampler
        The problem, the point, and the sampler. By default that draws one component uniformly.

    Examples
    --------
    >>> hinges = sgdcheck.bundled_problem("two hinges")
    >>> gradients, chances = sgdcheck.stochastic_gradients(hinges, np.array([2.0]))
    >>> chances @ gradients
    array([1.])
    """
    after, probabilities = next_iterates(replace(problem, domain=None), w, sgd(1.0, sampler))
    return w - after, probabilities
