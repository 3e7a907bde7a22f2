"""A counterexample to sgd-constant-step-printed:
two parabolas (h1 = 2, h2 = 0, s = 1, w0 = 0, eta = 1).

It needs NumPy alone, and fails if the statement holds after all.
"""

import itertools

import numpy as np
from numpy import ceil, cos, exp, floor, log, log2, sqrt


def quadratic_sgd(hessians, offsets, chances, batch_factor, error, stages, quantity):
    """E|e|^2, or E e'He/2, for SGD: e <- e - eta (H_i e + g_i), with e = w - w*."""
    hessians, offsets, d = np.array(hessians), np.array(offsets), len(error)
    averaged = quantity.startswith("average")
    # One update is linear in x = (e, 1, the sum of the earlier e), and so in the matrix E xx'.
    x = np.array([*error, 1] + [0] * d * averaged)
    keep = np.eye(len(x), dtype=int) + averaged * np.eye(len(x), k=-d - 1, dtype=int)
    moves = np.zeros((len(chances), len(x), len(x)), dtype=x.dtype)
    moves[:, :d, :d], moves[:, :d, d] = hessians, offsets
    mean = np.tensordot(chances, moves, axes=1)
    square = sum(p * np.kron(move, move) for p, move in zip(chances, moves, strict=True))
    square = batch_factor * square + (1 - batch_factor) * np.kron(mean, mean)
    fixed, cross = np.kron(keep, keep), np.kron(keep, mean) + np.kron(mean, keep)
    moment = np.kron(x, x)
    for eta, updates in stages:
        moment = np.linalg.matrix_power(fixed - eta * cross + eta**2 * square, updates) @ moment
    moment, t = moment.reshape(len(x), len(x)), sum(updates for _, updates in stages)
    second = moment[-d:, -d:] / t**2 if averaged and t else moment[:d, :d]
    return np.trace(second if quantity.endswith("distance") else mean[:d, :d] @ second / 2)


measured = quadratic_sgd(
    hessians=[[[0.0]], [[2.0]]],
    offsets=[[-1.0], [1.0]],
    chances=[0.5, 0.5],
    batch_factor=1.0,
    error=[0.0],
    quantity='distance',
    stages=[(1.0, 1)],
)

L = 2.0
eps0 = 0.0
eta = 1.0
mu = 1.0
sigma2 = 1.0
t = 1.0
bound = (1 - 2 * eta * mu * (1 - eta * L)) ** t * eps0 + eta * sigma2 / (mu * (1 - eta * L))
assert eta <= 1 / mu, "a hypothesis is not met"

print(f"distance: {measured:.10g}, claimed to be <= {bound:.10g}")
assert not measured <= bound
