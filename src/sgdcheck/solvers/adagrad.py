"""AdaGrad-Norm (Ward, Algorithms 3 and 4)."""

import numpy as np

from sgdcheck.core.arrays import Real
from sgdcheck.solvers.method import algorithm
from sgdcheck.solvers.tracing import Oracle, State


@algorithm(b2="b0**2")
def adagrad_norm(s: State, f: Oracle, i: Real, eta: Real, b0: float) -> None:
    """Make AdaGrad-Norm, which adds ‖g‖² to b² and then takes the step w <- w - (eta/b) g.

    Parameters
    ----------
    eta
        The step size: a number, a formula in `t`, a `Piecewise`, or a function of an array of
        times.
    b0
        The first value of b. `run` records the later ones as "b".
    sampler
        Which components an update uses. By default it is one, drawn uniformly.

    Examples
    --------
    >>> parabola, method = sgdcheck.problem([[1.0]], [2.0]), sgdcheck.adagrad_norm(1.0, b0=1.5)
    >>> sgdcheck.run(parabola, method, [1], record="iterate")["iterate"].ravel().round(3)
    array([0.8])
    """
    g = f.grad(s.w, i)
    s.b2 += g @ g
    s.w = f.project(s.w - eta / np.sqrt(s.b2) * g)
