"""The loop, composed from an objective, a rule and a projection.

The gradient is always scalar x vector + ridge x w. For one row of a linear model the vector is that
row and the ridge is applied lazily, so that an update costs the row's nonzeros. Everything else
builds its gradient in a buffer. Both loops take the same arguments:

    block   the replicates' state: iterates, sums of iterates, the rule's memory, tallies, scratch
    draws   indices (replicate, update, batch), additive noise and steps for a chunk of updates
    model   the objective's data, the sampler's corrections, the ridge and the domain's size
    span    the updates of the chunk to make, the first one's time, and the run's options
"""

from math import inf, nan
from typing import Any

from numpy import intp, uintp

from sgdcheck.core.arrays import Array, Part, add_multiple, inner
from sgdcheck.methods.method import Draw

# Columns of the tallies, which follow the exact gradient wherever the loop has it.
LEAST, TOTAL, STEPS = range(3)
# Columns of the row loop's scratch: w = SCALE x v, and the sum of iterates is MASS x v + sums.
SCALE, MASS, NORM2, DOT = range(4)
# Outside these limits the lazy scale is folded into v, before the sum of iterates loses digits.
_SMALLEST_SCALE, _LARGEST_SCALE = 1e-4, 1e4


def row_loop(dot: Part, add: Part, advance: Part, slope: Part, rule: Part, lazy: bool) -> Part:
    """`lazy` adds the bookkeeping for a ridge and for the sum of iterates."""

    def loop(block: Any, draws: Any, model: Any, span: Any) -> None:
        iterates, sums, memory, _, scratch = block
        indices, _, steps = draws
        (rows, targets, norms2), corrections, ridge, _ = model
        first, last, start_time, averaging, _, tile = span
        # Replicates of a tile take turns, so that one's arithmetic fills another's waits.
        for low in range(0, len(iterates), tile):
            high = min(low + tile, len(iterates))
            for r in range(low, high):
                scratch[r, DOT] = dot(rows, indices[r, first, 0], iterates[r])
                if lazy:
                    scratch[r, SCALE], scratch[r, MASS] = 1.0, 0.0
                    scratch[r, NORM2] = inner(iterates[r], iterates[r])
            for s in range(uintp(first), uintp(last)):  # unsigned, to spare tests for negatives
                following, later = (
                    uintp(min(intp(s) + 1, last - 1)),
                    uintp(min(intp(s) + 2, last - 1)),
                )
                for r in range(uintp(low), uintp(high)):
                    i, v = indices[r, s, 0], iterates[r]
                    z = scratch[r, DOT] * scratch[r, SCALE] if lazy else scratch[r, DOT]
                    along = corrections[i] * slope(z, targets[i])
                    g2 = along * along * norms2[i]
                    decay = corrections[i] * ridge
                    if lazy:
                        g2 = max(g2 + decay * (2 * along * z + decay * scratch[r, NORM2]), 0.0)
                    draw = Draw(start_time + intp(s) - first, g2, norms2[i], z, targets[i])
                    step = rule(steps[s], draw, memory[r, 0])
                    move = -step * along
                    if lazy:
                        shrink = 1 - step * decay
                        kept = shrink * (shrink * scratch[r, NORM2] + 2 * move * z)
                        scratch[r, NORM2] = kept + move * move * norms2[i]
                        scratch[r, MASS] += scratch[r, SCALE] if averaging else 0.0
                        scratch[r, SCALE] *= shrink
                        if not _SMALLEST_SCALE < abs(scratch[r, SCALE]) < _LARGEST_SCALE:
                            _fold(v, sums[r], scratch[r])
                        move /= scratch[r, SCALE]
                        if averaging:
                            add(rows, i, -scratch[r, MASS] * move, sums[r])
                    ahead = indices[r, following, 0], indices[r, later, 0]
                    scratch[r, DOT] = advance(rows, i, move, v, ahead)
            if lazy:
                for r in range(low, high):
                    _fold(iterates[r], sums[r], scratch[r])

    return loop


def _fold(v: Array, sums: Array, scratch: Array) -> None:
    add_multiple(scratch[MASS], v, sums)
    for j in range(len(v)):
        v[j] *= scratch[SCALE]
    scratch[SCALE], scratch[MASS] = 1.0, 0.0


def buffer_loop(
    accumulate: Part, describe: Part, apply: Part, project: Part, watching: bool
) -> Part:
    """`watching` tallies the exact gradient beside sampled ones, at a pass over the data each."""

    def loop(block: Any, draws: Any, model: Any, span: Any) -> None:
        iterates, sums, memory, tallies, scratch = block
        indices, noise, steps = draws
        data, corrections, ridge, size = model
        first, last, start_time, averaging, stop_at, _ = span
        exact = indices.shape[2] == 0
        batch = len(corrections) if exact else indices.shape[2]
        for r in range(len(iterates)):
            w, g, tally = iterates[r], scratch[0], tallies[r]
            for s in range(first, last):
                for j in range(len(g)):
                    g[j] = 0.0
                i, decay = 0, 0.0
                for k in range(batch):
                    i = k if exact else indices[r, s, k] + 0
                    accumulate(data, i, w, corrections[i] / batch, g)
                    decay += ridge * corrections[i] / batch
                if ridge > 0:
                    add_multiple(decay, w, g)
                g2 = full2 = inner(g, g)
                if watching:
                    full = scratch[1]
                    for j in range(len(full)):
                        full[j] = ridge * w[j]
                    for k in range(len(corrections)):
                        accumulate(data, k, w, 1 / len(corrections), full)
                    full2 = inner(full, full)
                if exact or watching:
                    tally[LEAST] = full2 if full2 < tally[LEAST] else tally[LEAST]
                    if full2 <= stop_at:
                        break
                    tally[TOTAL] += full2 if full2 < inf else inf
                    tally[STEPS] += 1
                if noise.size:
                    add_multiple(1.0, noise[r, s], g)
                    g2 = inner(g, g)
                if averaging:
                    add_multiple(1.0, w, sums[r])
                row_norm2, z, y = describe(data, i, w)
                apply(steps[s], Draw(start_time + s - first, g2, row_norm2, z, y), memory[r], g, w)
                project(w, size)

    return loop


def apply_step(rule: Part) -> Part:
    def apply(eta: float, draw: Draw, memory: Array, g: Array, w: Array) -> None:
        add_multiple(-rule(eta, draw, memory[0]), g, w)

    return apply


def apply_coordinatewise(rule: Part) -> Part:
    def apply(eta: float, draw: Draw, memory: Array, g: Array, w: Array) -> None:
        for j in range(len(w)):
            w[j] -= rule(eta, g[j], memory[j])

    return apply


def describe_row(dot: Part) -> Part:
    def describe(data: Any, i: int, w: Array) -> tuple[float, float, float]:
        rows, targets, norms2 = data
        return norms2[i], dot(rows, i, w), targets[i]

    return describe


def describe_nothing(data: Any, i: int, w: Array) -> tuple[float, float, float]:
    return nan, nan, nan


def leave(w: Array, size: float) -> None:
    """The projection onto the whole space."""
