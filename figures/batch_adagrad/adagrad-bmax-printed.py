"""A counterexample to adagrad-bmax-printed:
bump (L = 1, slope = 1, last = 1, eta = 1, b0 = 2).

It needs NumPy alone, and fails if the statement holds after all.
"""

import itertools

import numpy as np
from numpy import ceil, cos, exp, floor, log, log2, sqrt


def scalar_descent(knots, derivatives, start, stages, b0, kicks, delta, quantity):
    """Descent on the F whose derivative joins the knots, with AdaGrad's step unless b0 is None.

    Each gradient gets one of the equally likely kicks. Gives the 1 - delta quantile over all paths,
    or their mean if delta is None.
    """

    def derivative(w):
        w = min(max(w, knots[0]), knots[-1])
        k = next(k for k in range(1, len(knots)) if w <= knots[k])
        share = (w - knots[k - 1]) / (knots[k] - knots[k - 1])
        return (1 - share) * derivatives[k - 1] + share * derivatives[k]

    steps, outcomes = [eta for eta, updates in stages for _ in range(updates)], []
    for path in itertools.product(kicks, repeat=len(steps)):
        w, b, seen = start, b0, []
        for eta, kick in zip(steps, path, strict=True):
            seen.append(derivative(w) ** 2)
            g = derivative(w) + kick
            b = b0 and (b**2 + g**2) ** 0.5
            w = w - eta / (b or 1) * g
        last = derivative(w) ** 2
        outcomes.append(
            {
                "least-gradient": min(seen),
                "mean-gradient": sum(seen) / len(seen),
                "gradient": last,
                "b": b,
            }[quantity]
        )
    if delta is None:
        return sum(outcomes) / len(outcomes)
    return sorted(outcomes)[len(outcomes) - 1 - int(delta * len(outcomes))]


measured = scalar_descent(
    knots=[-1e-09, 1e-09, 1.000000001],
    derivatives=[-1.0, -1.0, 0.0],
    start=0.0,
    b0=2.0,
    kicks=[0.0],
    delta=None,
    quantity='b',
    stages=[(1.0, 1)],
)

Delta = 0.5000000010000001
L = 1.0
b0 = 2.0
eta = 1.0
bound = 2 * eta * L * (1 + log(eta * L / b0)) + 2 * Delta / eta

print(f"b: {measured:.10g}, claimed to be <= {bound:.10g}")
assert not measured <= bound
