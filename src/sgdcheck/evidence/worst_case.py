"""The worst that a method can do on a class of functions, by PEPit's semidefinite programs."""

import warnings
from collections.abc import Callable, Mapping
from itertools import permutations
from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array, Real
from sgdcheck.evidence.observation import Observation


def observed(
    quantity: str,
    solve: Callable[[int], float],
    horizon: str,
    times: Array,
    symbols: Mapping[str, Real],
    **more: Any,
) -> Observation:
    """The worst case at each of the times. Only a solved program is evidence."""
    values = np.array([solve(time) for time in times.tolist()])
    solved = ~np.isnan(values)
    lost = ", ".join(map(str, times[~solved]))
    return Observation(
        quantity,
        values[solved],
        {**symbols, horizon: times[solved]},
        updates=times[solved],
        worst_case=True,
        note=lost and f"the solver did not reach its accuracy at {horizon} = {lost}",
        **more,
    )


def gradient_descent(L: float, step: float, T: int) -> float:
    """The least squared gradient norm of w_0..w_(T-1), over L-smooth F with F(w_0) - F* = 1."""
    from PEPit import PEP
    from PEPit.functions import SmoothFunction

    program = PEP()
    function = program.declare_function(SmoothFunction, L=L)
    w = program.set_initial_point()
    start = function(w)
    for _ in range(T):
        gradient, value = function.oracle(w)
        program.set_performance_metric(gradient**2)
        # A step of 1/L from here would gain this much, and F may not go below F*.
        program.add_constraint(start - value + gradient**2 / (2 * L) <= 1)
        w = w - step * gradient
    return _solved(program)


def sgd(L: float, mu: float, sigma2: float, step: float, t: int) -> float:
    """E|w_t - w*|^2 from distance 1, over two equally likely convex L-smooth components.

    Only their mean is strongly convex. More components can be worse.
    """
    from PEPit import PEP
    from PEPit.functions import SmoothConvexFunction

    program = PEP()
    components = [program.declare_function(SmoothConvexFunction, L=L) for _ in range(2)]
    mean = (components[0] + components[1]) / 2
    optimum, start = mean.stationary_point(), program.set_initial_point()
    program.set_initial_condition((start - optimum) ** 2 <= 1)
    program.add_constraint(components[0].gradient(optimum) ** 2 <= sigma2)
    visited, paths = [optimum], [start]
    for _ in range(t):
        visited += paths
        paths = [w - step * f.gradient(w) for w in paths for f in components]
    oracles = [(w, *mean.oracle(w)) for w in visited]
    # Taylor, Hendrickx and Glineur's conditions for the mean to be smooth and strongly convex.
    for (x, slope, above), (y, gradient, below) in permutations(oracles, 2):
        change = slope - gradient
        curved = change**2 / (2 * L) + mu / (2 - 2 * mu / L) * (x - y - change / L) ** 2
        program.add_constraint(above >= below + gradient * (x - y) + curved)
    errors = [(w - optimum) ** 2 / len(paths) for w in paths]
    program.set_performance_metric(sum(errors[1:], errors[0]))
    return _solved(program)


def projected_descent(G: float, step: float, T: int) -> float:
    """f(mean of x_0..x_(T-1)) - f* from distance 1, over convex G-Lipschitz f and convex sets."""
    from PEPit import PEP
    from PEPit.functions import ConvexIndicatorFunction, ConvexLipschitzFunction
    from PEPit.primitive_steps import proximal_step

    program = PEP()
    function = program.declare_function(ConvexLipschitzFunction, M=G)
    domain = program.declare_function(ConvexIndicatorFunction)
    optimum, x = (function + domain).stationary_point(), program.set_initial_point()
    program.set_initial_condition((x - optimum) ** 2 <= 1)
    domain.oracle(x)  # the start lies in the set
    total = x
    for _ in range(T - 1):
        x, _, _ = proximal_step(x - step * function.gradient(x), domain, 1.0)
        total = total + x
    program.set_performance_metric(function(total / T) - function(optimum))
    return _solved(program)


def _solved(program: Any) -> float:
    """NaN unless the status is `optimal`. PEPit itself returns a value whatever the status."""
    from cvxpy import OPTIMAL, SolverError

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            # With Clarabel's own, smaller regularisation, four steps of SGD stall short of it.
            value = program.solve(
                verbose=0, solver="CLARABEL", max_threads=1, static_regularization_constant=1e-6
            )
        except SolverError:
            return np.nan
    return float(value) if program.wrapper.prob.status == OPTIMAL else np.nan
