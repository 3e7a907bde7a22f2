"""Tunes a rival, so that its best setting never lies on the edge of those that were tried."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np

# The logarithms of a method's parameters.
Setting: TypeAlias = tuple[float, ...]
# A smaller gain is no reason to move, so a search along a plateau ends.
_LEAST_GAIN = 1e-3


def best_setting(
    cost: Callable[[Setting], float], grid: Iterable[Setting], spacing: Setting, halvings: int = 0
) -> Setting:
    """Start at the grid's best setting, and move to the best neighbour until none is better.

    The search may leave the grid. It is repeated `halvings` times, each with half the spacing.
    """
    cost = cache(cost)
    best = min(grid, key=cost)
    for scale in 0.5 ** np.arange(halvings + 1):
        moves = scale * np.array(list(product(*((-step, 0, step) for step in spacing))))
        while True:
            neighbour = min(map(tuple, (best + moves).tolist()), key=cost)
            if not cost(neighbour) < (1 - _LEAST_GAIN) * cost(best):
                break
            best = neighbour
    return best
