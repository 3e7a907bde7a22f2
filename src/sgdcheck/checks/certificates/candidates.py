"""What the search tries: the parameters' limits, the rate, the potential and the inequalities."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, islice, permutations, product
from typing import Any

import sympy

from sgdcheck.checks.certificates.obligations import SIZES, Certificate, split
from sgdcheck.checks.certificates.programs import Clock
from sgdcheck.checks.certificates.region import IrrationalError, NoProofError, Region, Theorem
from sgdcheck.checks.certificates.world import (
    AT_POINTS,
    BETWEEN_POINTS,
    OF_COMPONENTS,
    Linear,
    World,
)
from sgdcheck.core.grammar import names, syntax

_OF_PAIRS = [rule + of for rule in BETWEEN_POINTS for of in ("", OF_COMPONENTS)]
RULES = [*AT_POINTS, *_OF_PAIRS]  # the plainest first
_MOST_REGIONS, _MOST_ORDERS, _MOST_POINTS = 3, 24, 6
Limits = list[list[str]]


def as_text(number: Any) -> str:
    return str(sympy.factor(number.as_expr()))


def regions(
    theorem: Theorem, hint: Sequence[str], clock: Clock
) -> list[tuple[Certificate, Region]]:
    """List the smallest regions that can be made of the conditions, or say why there is none."""
    symbols = sorted({*theorem.parameters, *theorem.constants} - {"n"})
    root_sets = [roots for k in range(len(symbols) + 1) for roots in combinations(symbols, k)]
    found: list[tuple[Certificate, Region]] = []
    reason = NoProofError("no condition limits one of its parameters from below")
    for limits, roots in product(_limits(theorem, clock), root_sets):
        if any(blank.limits == limits for blank, _ in found):
            continue
        clock.remaining()
        try:
            region = Region(theorem, limits, roots)
            bound, step = split(region), World(region, ["w"]).update()
            for linear in (bound.floor, bound.falling, *map(step.vector, ("w_next", *hint))):
                linear.require_defined()
            found.append((Certificate(limits, list(roots), "1"), region))
        except NoProofError as error:
            is_news = not roots or not isinstance(error, IrrationalError)
            reason = error if is_news else reason
    if not found:
        raise reason
    return found[:_MOST_REGIONS]


def _limits(theorem: Theorem, clock: Clock) -> list[Limits]:
    """List the ways to limit each parameter by earlier ones that use the most conditions."""
    ways: dict[Any, Limits] = {}
    for order in islice(permutations(theorem.parameters), _MOST_ORDERS):
        for way in _extended(theorem, [], order, clock):
            ways.setdefault(frozenset(map(tuple, way)), way)

    def merit(way: Limits) -> float:
        return sum(bool(upper) + (lower != f"{name} > 0") / 2 for name, lower, upper in way)

    best = max(map(merit, ways.values()), default=0)
    return [way for way in ways.values() if merit(way) == best]


def _extended(
    theorem: Theorem, rows: Limits, later: Sequence[str], clock: Clock
) -> Iterator[Limits]:
    """Give the next parameter each pair of limits within which no other pair lies."""
    if not later:
        yield rows
        return
    name, spans = later[0], dict[tuple[str, str], Any]()
    so_far = replace(theorem, parameters=[*(row[0] for row in rows), name])
    for pair in product(theorem.when, [*theorem.when, ""]):
        clock.remaining()
        with suppress(NoProofError):
            region = Region(so_far, [*rows, [name, *pair]], theorem.constants)
            ends = (region.names[name].subs(region.variables[-1], end) for end in (0, 1))
            spans[pair] = (region, *map(region.number, ends))

    def is_within(inner: tuple[str, str], outer: tuple[str, str]) -> bool:
        (region, low, high), (_, least, most) = spans[inner], spans[outer]
        is_lower = not outer[1] or (bool(inner[1]) and region.is_nonnegative(most - high))
        return is_lower and region.is_nonnegative(low - least)

    ranked = sorted(spans, key=lambda pair: "".join(pair).count("="))  # open ends are better
    for k, pair in enumerate(ranked):
        inner = [other for other in ranked if other != pair and is_within(other, pair)]
        if all(is_within(pair, other) and other not in ranked[:k] for other in inner):
            yield from _extended(theorem, [*rows, [name, *pair]], later[1:], clock)


def rates(region: Region) -> list[str]:
    """List the bound's own rates, and then the usual ones of SGD, which may allow a lower floor."""
    bound = split(region)
    if bound.shift is not None or "-" in region.theorem.quantity:
        return ["1"]
    tried = [r for rho, _ in bound.geometric for r in rho] or [region.field.one]
    if "mu" in region.theorem.constants and bound.floor.terms:
        world = World(region, ["w"]).update()
        moved = dict([*world.projected, world.vector("w_next")][0].terms)
        step = -moved.get("grad(w)", region.field.zero)
        mu, L = (region.number(region.names.get(name, sympy.S.Zero)) for name in ("mu", "L"))
        tried += [1 - step * mu * gain for gain in (1, 2 * (1 - step * L), 2 - step * L)]
    limits = [rho[-1] for rho, _ in bound.geometric]
    allowed = (r for r in tried if all(map(region.is_nonnegative, [r, *(x - r for x in limits)])))
    return list(dict.fromkeys(map(as_text, allowed)))


def potentials(region: Region, hint: Sequence[str]) -> Iterator[list[str]]:
    """Yield ever longer lists of terms: the hint, the quantity, the state, and the gradient."""
    theorem, has_minimiser = region.theorem, not region.theorem.is_on("nonconvex")
    is_last = theorem.quantity in SIZES
    own = [SIZES[theorem.quantity]] if is_last else []
    floor = sorted(key for (key,), _ in split(region).floor.terms) if is_last else []
    others = [name for name in theorem.start if name not in theorem.tables]
    points = ["w", *(name for name in others if theorem.start[name] == "w")]
    error = ["w - w_star"] if has_minimiser else []
    vectors = [*error, *(f"w - {name}" if name in points else name for name in others)]
    values = [f"value({name})" for name in points]
    for table in theorem.tables:
        entry = f"grad({table}, i)" if theorem.start[table] == "w" else table
        values.append(f"sq({entry} - grad(w_star, i))" if has_minimiser else f"sq({entry})")
        if has_minimiser and entry != table:
            values.append(f"value({table}, i) - dot(grad(w_star, i), {table} - w_star)")

    def products(of: Sequence[str]) -> list[str]:
        pairs = combinations_with_replacement(of, 2)
        return [f"sq({u})" if u == v else f"dot({u}, {v})" for u, v in pairs]

    of_state = [f"sq({text})" for text in hint if not _is_of_an_update(text)]
    lists = [
        [*of_state, *values] if of_state else [],
        [] if theorem.start else own or products(error),
        [*products(error), *values],
        [*products(vectors), *values],
        [*products([*vectors, "grad(w)"]), *values],
    ]
    for terms in dict.fromkeys(tuple(dict.fromkeys([*own, *terms])) for terms in lists if terms):
        yield [term for term in (*terms, *floor) if theorem.is_on("smooth") or "grad" not in term]


def _is_of_an_update(text: str) -> bool:
    return any(n == "i" or n.endswith("_next") for n in names(syntax(text)))


def inequalities(
    world: World, amounts: Sequence[str], hint: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    """Yield each rule with each choice of points, whether or not it applies there."""
    named = {v: name for name, v in reversed(world.names.items()) if isinstance(v, Linear)}
    named = {
        world.vector(x): x for x in (f"project({world.points[p]})" for p in world.projected)
    } | named
    star = [world.minimiser] if world.minimiser else []

    def texts(points: Sequence[Linear]) -> list[str]:
        return [named.get(point) or world.points[point] for point in dict.fromkeys(points)]

    of_F, feasible = texts([*world.of_F, *star]), texts(world.feasible)
    sampled = texts([*world.sampled, *star]) if world.sampled else []
    if max(len(of_F), len(sampled)) > _MOST_POINTS:
        raise NoProofError("its update asks for gradients at too many points")
    for rule in _OF_PAIRS:
        pairs = combinations if "monotonicity" in rule or "co-coercivity" in rule else permutations
        yield from ((rule, *pair) for pair in pairs(sampled if OF_COMPONENTS in rule else of_F, 2))
    yield from (("projection", *pair) for pair in product(texts(world.projected), feasible))
    yield from (("diameter", *pair) for pair in combinations(feasible, 2) if "R**2" in amounts)
    yield from product(["amount"], amounts)
    yield "interpolation regime", "w"
    yield from product(["optimality"], feasible)
    yield from product(["bounded components", "bounded variance"], sampled)
    yield from product(
        ["lower bound", "room to descend", "Polyak-Lojasiewicz", "bounded gradient"], of_F
    )
    yield from product(["square"], hint)
    # On a quadratic with the least or the largest curvature, one of these vectors is 0.
    curvatures = world.theorem.constants.keys() - {"n"} if "smooth" in world.properties else ()
    for (x, y), curvature in product(combinations(of_F, 2), curvatures):
        yield "square", f"grad({x}) - grad({y}) - {curvature}*({x} - ({y}))"
