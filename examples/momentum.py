"""A subtly false result: that averaging past gradients keeps the bound of Theorem 1.

The average starts at 0, so the first updates are shorter than the rate assumes. Try it with

    sgdcheck claim examples/momentum.py --out out
"""

import sgdcheck


def momentum_move(eta, g, state):
    """Each coordinate remembers its average gradient, and the weight of the past."""
    average, beta = state[0], state[1]
    state[0] = beta * average + (1 - beta) * g
    return eta * state[0]


def momentum(eta, beta):
    return sgdcheck.method(momentum_move, eta, state=(0, beta), coordinatewise=True)


CLAIM = sgdcheck.claim(
    "SGD with a little momentum obeys the bound of Theorem 1.",
    method=momentum,
    parameters={"eta": sgdcheck.Range(1e-3, 1), "beta": sgdcheck.Range(0.01, 0.5)},
    bound="(1 - 2*eta*mu*(1 - eta*L))**t*eps0 + eta*sigma2/(mu*(1 - eta*L))",
    when=["eta < 1/L"],
)
