"""Tunes a rival, so that its best setting never lies on the edge of those that were tried."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np

from sgdcheck.core.errors import InputError

# The logarithms of a method's parameters.
Setting: TypeAlias = tuple[float, ...]
# A smaller gain is no reason to move, so a search along a plateau ends.
_LEAST_GAIN = 1e-3


def tune(
    cost: Callable[[Setting], float], grid: Iterable[Setting], spacing: Setting, halvings: int = 0
) -> Setting:
    """Start at the grid's best setting, and move to the best neighbour until none is better.

    The search may leave the grid. It is local, and ignores a gain of less than 0.1%.

    Parameters
    ----------
    cost
        Gives a setting's positive cost, or infinity. It is called once for each setting.
    grid
        The settings to start from. Each is a tuple of numbers, usually logarithms.
    spacing
        How far the neighbours lie along each coordinate.
    halvings
        How often the search is repeated, each time with half the spacing.

    Examples
    --------
    >>> sgdcheck.tune(lambda setting: 1 + (setting[0] - 3.5) ** 2, [(0,), (1,)], (1,), halvings=1)
    (3.5,)
    """
    cost, settings = cache(cost), [tuple(setting) for setting in grid]
    if {len(setting) for setting in settings} != {len(spacing)}:
        raise InputError("the grid needs at least one setting, and each one as long as the spacing")
    best = min(settings, key=cost)
    for scale in 0.5 ** np.arange(halvings + 1):
        moves = scale * np.array(list(product(*((-step, 0, step) for step in spacing))))
        while True:
            neighbour = min(map(tuple, (best + moves).tolist()), key=cost)
            if not cost(neighbour) < (1 - _LEAST_GAIN) * cost(best):
                break
            best = neighbour
    return best
