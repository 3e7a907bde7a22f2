"""Three methods as a user would write them, with nothing done for speed."""

from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Start

BETA, BETA2, GUARD = 0.9, 0.999, 1e-8


@sgdcheck.algorithm(velocity=Start.ZERO)
def momentum(s: Any, f: Any, i: Any, eta: Any) -> None:
    s.velocity = BETA * s.velocity + f.grad(s.w, i)
    s.w = s.w - eta * s.velocity


@sgdcheck.algorithm(mean=Start.ZERO, square=Start.ZERO)
def adam(s: Any, f: Any, i: Any, eta: Any) -> None:
    g = f.grad(s.w, i)
    s.mean = BETA * s.mean + (1 - BETA) * g
    s.square = BETA2 * s.square + (1 - BETA2) * g**2
    mean, square = s.mean / (1 - BETA ** (s.t + 1)), s.square / (1 - BETA2 ** (s.t + 1))
    s.w = s.w - eta * mean / (np.sqrt(square) + GUARD)


@sgdcheck.algorithm(table=Start.ZERO_TABLE, mean=Start.ZERO)
def saga(s: Any, f: Any, i: Any, eta: Any) -> None:
    g = f.grad(s.w, i)
    s.w = s.w - eta * (g - s.table[i] + s.mean)
    s.mean, s.table[i] = s.mean + (g - s.table[i]) / f.n, g
