"""Convex sets, each with its Euclidean projection, which works in place."""

from dataclasses import dataclass
from math import sqrt

from sgdcheck.core.arrays import Array, Part, inner


@dataclass(frozen=True)
class Domain:
    project: Part
    size: float = 1.0


def ball(w: Array, radius: float) -> None:
    norm2 = inner(w, w)
    if norm2 > radius * radius:
        shrink = radius / sqrt(norm2)
        for j in range(len(w)):
            w[j] *= shrink


def box(w: Array, side: float) -> None:
    """[0, side] in every coordinate. An infinite side leaves positivity."""
    for j in range(len(w)):
        w[j] = min(max(w[j], 0.0), side)


def simplex(w: Array, total: float) -> None:
    """Michelot's method: raise a threshold until the coordinates above it stay the same."""
    threshold, previous = -1e300, 0
    for _ in range(len(w) + 1):
        kept, count = 0.0, 0
        for j in range(len(w)):
            if w[j] > threshold:
                kept += w[j]
                count += 1
        if count in (previous, 0):
            break
        threshold, previous = (kept - total) / count, count
    for j in range(len(w)):
        w[j] = max(w[j] - threshold, 0.0)
