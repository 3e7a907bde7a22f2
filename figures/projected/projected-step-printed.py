"""A counterexample to projected-step-printed:
ramp (slope = 1, start = 1, eta = 0.4).

It needs NumPy alone, and fails if the statement holds after all.
"""

import itertools

import numpy as np
from numpy import ceil, cos, exp, floor, log, log2, sqrt


def projected_paths(pieces, low, high, radius, start, minimiser, stages, kicks, quantity):
    """Projected SGD on f(x) = max_j pieces[j].x, within a box and a ball, averaged over all paths.

    Each subgradient's first coordinate gets one of the equally likely kicks.
    """
    pieces, best = np.array(pieces), np.array(minimiser)

    def gap(x):
        return max(pieces @ x) - max(pieces @ best)

    steps, outcomes = [eta for eta, updates in stages for _ in range(updates)], []
    for path in itertools.product(kicks, repeat=len(steps)):
        xs = [np.array(start)]
        for eta, kick in zip(steps, path, strict=True):
            x = xs[-1] - eta * pieces[np.argmax(pieces @ xs[-1])]
            x[0] -= eta * kick
            x = np.array([min(max(entry, low), high) for entry in x])
            xs.append(x / max(1, (x @ x) ** 0.5 / radius))
        last, mean = xs.pop(), sum(xs) / len(xs)
        outcomes.append(
            {
                "average-excess": gap(mean),
                "mean-excess": sum(map(gap, xs)) / len(xs),
                "excess": gap(last),
                "distance": (last - best) @ (last - best),
                "average-distance": (mean - best) @ (mean - best),
                "progress": pieces[np.argmax(pieces @ xs[0])] @ (xs[0] - best),
            }[quantity]
        )
    return sum(outcomes) / len(outcomes)


measured = projected_paths(
    pieces=[[1.0]],
    low=0.0,
    high=1.0,
    radius=1.0,
    start=[1.0],
    minimiser=[0.0],
    kicks=[0.0],
    quantity='progress',
    stages=[(0.4, 1)],
)

D = 1.0
G = 1.0
after = 0.36
eta = 0.4
sigma = 0.0
bound = (D ** 2 - after / (2 * eta)) / (2 * eta) + eta * (G ** 2 + sigma ** 2) / 2

print(f"progress: {measured:.10g}, claimed to be <= {bound:.10g}")
assert not measured <= bound
