"""Second implementations, which share no code with the engine or the exact moments.

Each works in whatever kind of number it is given. Run in 50-digit arithmetic it confirms a
counterexample, and its source is the body of the script that reproduces that counterexample.
"""

import collections
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Replay:
    function: Callable[..., Any]
    arguments: Mapping[str, Any]
    # For an argument that is better written as code than listed number by number.
    code: Mapping[str, str] = field(default_factory=dict)


def quadratic_sgd(
    hessians: Any,
    offsets: Any,
    chances: Any,
    batch_factor: Any,
    error: Any,
    stages: Any,
    quantity: Any,
) -> Any:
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


def scalar_descent(
    knots: Any,
    derivatives: Any,
    start: Any,
    stages: Any,
    b0: Any,
    kicks: Any,
    delta: Any,
    quantity: Any,
) -> Any:
    """Descent on the F whose derivative joins the knots, with AdaGrad's step unless b0 is None.

    Each gradient gets one of the equally likely kicks. Gives the 1 - delta quantile over all paths,
    or their mean if delta is None.
    """

    def derivative(w: Any) -> Any:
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


def projected_paths(
    pieces: Any,
    low: Any,
    high: Any,
    radius: Any,
    start: Any,
    minimiser: Any,
    stages: Any,
    kicks: Any,
    quantity: Any,
) -> Any:
    """Projected SGD on f(x) = max_j pieces[j].x, within a box and a ball, averaged over all paths.

    Each subgradient's first coordinate gets one of the equally likely kicks.
    """
    pieces, best = np.array(pieces), np.array(minimiser)

    def gap(x: Any) -> Any:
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


def least_squares_paths(
    update: Any,
    memory: Any,
    coordinatewise: Any,
    rows: Any,
    targets: Any,
    start: Any,
    stages: Any,
    quantity: Any,
) -> Any:
    """Any update rule on least squares with one row a step, averaged over all paths."""
    rows, targets = np.array(rows), np.array(targets)
    draw = collections.namedtuple("draw", "t gradient_norm2 row_norm2 prediction target")
    best = np.linalg.lstsq(rows.astype(float), targets.astype(float))[0]
    steps, outcomes = [eta for eta, updates in stages for _ in range(updates)], []
    for path in itertools.product(range(len(rows)), repeat=len(steps)):
        ws, states = [np.array(start)], [np.array(memory) for _ in start]
        for t, (eta, i) in enumerate(zip(steps, path, strict=True)):
            w, a, y = ws[-1], rows[i], targets[i]
            g = (a @ w - y) * a
            if coordinatewise:
                ws.append(w - [update(eta, g[j], states[j]) for j in range(len(w))])
            else:
                ws.append(w - update(eta, draw(t, g @ g, a @ a, a @ w, y), states[0]) * g)
        e = (sum(ws[:-1]) / len(steps) if quantity.startswith("average") else ws[-1]) - best
        outcomes.append(e @ e if quantity.endswith("distance") else np.mean((rows @ e) ** 2) / 2)
    return sum(outcomes) / len(outcomes)
