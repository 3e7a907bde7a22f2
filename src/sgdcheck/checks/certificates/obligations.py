"""What a potential must do to prove a bound, and the exact check that it does.

Q is the quantity at one iterate, V and U are sums of terms in the state, and k > 0 is a scale.

    rho^t A + B    V >= k (Q - B), E V_next <= r V and V_0 <= k A, for some 0 <= r <= rho.
    A/T + B        on the mean of Q: V >= 0, E V_next + k Q <= V + k B and V_0 <= k A.
    A/(t + c) + B  t U + V >= k (t + c) (Q - B), it does not rise in the mean, and V_0 <= k A.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import sympy

from sgdcheck.checks.certificates.region import (
    TIME,
    NoProofError,
    Region,
    Theorem,
    by_parts,
    define,
    evaluate,
    gap,
    power,
)
from sgdcheck.checks.certificates.signs import is_semidefinite
from sgdcheck.checks.certificates.world import Linear, World, amount, worlds

SIZES = {"distance": "sq(w - w_star)", "excess": "value(w)", "gradient": "sq(grad(w))"}
OTHER_FORM = "the bound has none of the forms rho^t A + B, A/T + B and A/t"


@dataclass(frozen=True)
class Certificate:
    """A potential and its multipliers, as rational functions of the region's variables."""

    limits: list[list[str]]  # for each parameter in turn: its name, and its lower and upper limit
    roots: list[str]
    rate: str  # r, for a bound of the first form
    coefficients: dict[str, dict[str, str]] = field(default_factory=dict)  # of k, V and U, by term
    # By obligation, the inequalities that it uses: each one's multiplier, its rule and its points.
    multipliers: dict[str, list[list[str]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Bound:
    """The bound is `floor`, plus either `falling`/(t + shift) or a sum of geometric terms."""

    floor: Linear
    falling: Linear
    shift: Any = None
    # Each as its rate and its factor. Where the term is only bounded from below, which needs that
    # its factor is not negative, there are two rates, with the better one last.
    geometric: Sequence[tuple[list[Any], Linear]] = ()


@dataclass(frozen=True)
class Obligation:
    """The sum of these forms, each times the coefficient of its term, must not be negative."""

    world: World
    parts: dict[tuple[str, str], Linear]  # by letter and term


def split(region: Region) -> Bound:
    names = dict(region.names)
    define(names, {"t": TIME, "T": TIME})
    bound, rates = evaluate(region.theorem.bound, names), {}
    for part in sorted(bound.atoms(sympy.Pow, sympy.exp), key=sympy.default_sort_key):
        base, exponent = part.as_base_exp()
        if exponent.has(TIME):
            slope = sympy.factor(exponent.diff(TIME))
            if base.has(TIME) or slope.has(TIME) or not exponent.is_polynomial(TIME):
                raise NoProofError(OTHER_FORM)
            rates[marker := sympy.Dummy(positive=True)] = power(base, slope)
            bound = bound.xreplace({part: marker * power(base, exponent.subs(TIME, 0))})
    if not bound.has(TIME):
        parts: dict[Any, Any] = by_parts(bound, rates) if rates else {1: bound}
        floor, terms = amount(region, parts.pop(1, sympy.S.Zero)), []
        for part, factor in parts.items():
            powers = part.as_powers_dict().items()
            if not all(base in rates and exponent.is_Integer for base, exponent in powers):
                raise NoProofError(OTHER_FORM)
            terms.append(_geometric(region, sympy.powsimp(part.xreplace(rates)), factor))
        return Bound(floor, sum((factor for _, factor in terms), Linear(region)), None, terms)
    if rates or not bound.is_rational_function(TIME):
        raise NoProofError(OTHER_FORM)
    above, below = (sympy.Poly(side, TIME) for side in sympy.fraction(sympy.cancel(bound)))
    if above.degree() > 1 or below.degree() != 1:
        raise NoProofError(OTHER_FORM)
    floor, shift = above.nth(1) / below.nth(1), sympy.cancel(below.nth(0) / below.nth(1))
    falling = sympy.cancel(above.nth(0) / below.nth(1) - floor * shift)
    return Bound(amount(region, sympy.cancel(floor)), amount(region, falling), region.number(shift))


def _geometric(region: Region, rate: Any, factor: Any) -> tuple[list[Any], Linear]:
    A = amount(region, factor)
    if isinstance(rate, sympy.exp):
        y = region.number(rate.args[0])  # exp(y) >= 1 + y, and so exp(y/2) >= 1 + y/2
        return [1 + y, (1 + y / 2) ** 2 if region.is_nonnegative(2 + y) else 1 + y], A
    rho = region.number(rate)
    has_pole = any(not region.sign(region.field(c.denom)) for _, c in A.terms)
    if has_pole and region.is_nonnegative(1 - rho):  # as rho^(t - 1) has, which is at least rho^t
        return [rho, rho], A * rho
    return [rho], A


def first_time(theorem: Theorem) -> int:
    """Return the least t that a condition such as t >= 2 allows."""
    first = 1
    for condition in theorem.when:
        try:
            room, is_reached = gap(condition, {"t": TIME, "T": TIME})
        except NoProofError:
            continue
        if (limit := TIME - room).is_Rational:
            first = max(first, int(sympy.ceiling(limit) if is_reached else sympy.floor(limit) + 1))
    return first


def obligations(
    region: Region, rate: str, V: Sequence[str], U: Sequence[str]
) -> dict[str, Obligation]:
    """List what must hold of a potential with these terms, each under a short description."""
    theorem, bound, made = region.theorem, split(region), worlds(region)
    over, _, size = theorem.quantity.rpartition("-")
    start, now, step = made["start"], made["now"], made["step"]

    def obligation(world: World, k: Linear | None = None, **letters: Any) -> Obligation:
        parts = {
            (letter, term): of(term)
            for letter, of in letters.items()
            for term in {"V": V, "U": U}[letter]
        }
        return Obligation(world, parts | ({("k", "1"): world.with_known(k)} if k else {}))

    def above_floor(world: World) -> Linear:
        return world.form(SIZES[size]) - bound.floor

    def begins_below(total: Linear) -> Obligation:
        return obligation(start, total, V=lambda term: -start.form(term))

    def fall(term: str) -> Linear:
        return step.form(term) - step.after(term)

    if not over and bound.shift is None:
        r = region.number(evaluate(rate, region.names))
        if not all(map(region.is_nonnegative, [r, *(rho[-1] - r for rho, _ in bound.geometric)])):
            raise NoProofError("the rate may be negative, or slower than the bound's")
        slower = [A for rho, A in bound.geometric if rho != [r]]
        return {
            "V >= Q - B": obligation(now, -above_floor(now), V=now.form),
            "E V_next <= r V": obligation(step, V=lambda v: step.form(v) * r - step.after(v)),
            "V_0 <= A": begins_below(bound.falling),
        } | {f"A_{n} >= 0": obligation(start, A) for n, A in enumerate(slower, 1)}

    first, shift = first_time(theorem), bound.shift or region.field.zero
    if bound.geometric:
        raise NoProofError(OTHER_FORM)
    if region.sign(first + shift) != 1:
        raise NoProofError(f"the bound's denominator may not be positive at t = {first}")
    if not over:
        return {
            "U >= Q - B": obligation(now, -above_floor(now), U=now.form),
            f"{first} U + V >= ({first} + c) (Q - B)": obligation(
                now,
                -above_floor(now) * (first + shift),
                V=now.form,
                U=lambda u: now.form(u) * first,
            ),
            "E U_next <= U": obligation(step, U=fall),
            "E (U + V)_next <= V": obligation(step, V=fall, U=lambda u: -step.after(u)),
            "V_0 <= A": begins_below(bound.falling),
        }

    # The least value is at most the mean one, and so is a convex size at the mean iterate.
    is_convex = size == "distance" or (size == "excess" and "convex" in now.properties)
    if over not in ("mean", "least") and not (over == "average" and is_convex):
        raise NoProofError(f"the prover has no bound on {theorem.quantity}")
    if not (region.is_nonnegative(shift) or region.is_nonnegative(-shift)):
        raise NoProofError(OTHER_FORM)
    share = first / (first + shift) if region.is_nonnegative(shift) else 1  # T/(T + c) is no less
    return {
        "V >= 0": obligation(now, V=now.form),
        "E V_next + Q <= V + B": obligation(step, -above_floor(step), V=fall),
        "V_0 <= A" + f" {first}/({first} + c)" * (share != 1): begins_below(bound.falling * share),
    }


def remainders(region: Region, certificate: Certificate) -> Iterator[tuple[str, Linear]]:
    """Yield what is left of each obligation, once its inequalities have been subtracted."""

    def number(text: str) -> Any:
        region.require_defined(value := region.number(evaluate(text, region.names)))
        return value

    given = certificate.coefficients
    # Where k vanishes at the end of a range, a smooth run is the limit of runs with k > 0. They
    # have a smaller mu and the same function, and so n cannot be among the parameters that move.
    ends_of = ["n"] if region.theorem.is_on("smooth") else None
    if region.sign(number(given["k"]["1"]), ends_of) != 1:
        raise NoProofError("the scale k may not be positive")
    V, U = (list(given.get(letter, ())) for letter in "VU")
    for name, obligation in obligations(region, certificate.rate, V, U).items():
        world = obligation.world
        summands = [(f, number(given[a][term])) for (a, term), f in obligation.parts.items()]
        for multiplier, rule, *points in certificate.multipliers.get(name, ()):
            text, weight = world.inequality(rule, *points), number(multiplier)
            if text is None or not region.is_nonnegative(weight):
                raise NoProofError(f"{name}: {rule} does not apply, or its multiplier is negative")
            summands.append((world.form(text), -weight))
        for form, _ in summands:
            form.require_defined()
        yield name, sum((form * weight for form, weight in summands), Linear(region))


def gram_blocks(keys: Any) -> list[list[str]]:
    """Sort the atoms of these products into those that are fixed and those that are random."""
    names = sorted({name for key in keys if len(key) == 2 for name in key})
    blocks = ([name for name in names if name.startswith("~") == kind] for kind in (False, True))
    return [block for block in blocks if block]


def doubled_matrix(form: Mapping[Any, Any], names: Sequence[str], zero: Any) -> list[list[Any]]:
    return [[form.get((min(a, b), max(a, b)), zero) * (1 + (a == b)) for b in names] for a in names]


def check(theorem: Theorem, certificate: Certificate) -> None:
    """Return only if the certificate proves the theorem: each remainder is a sum of squares."""
    region = Region(theorem, certificate.limits, certificate.roots)
    ring = region.field.ring
    for name, remainder in remainders(region, certificate):
        common = reduce(lambda d, term: d.lcm(term[1].denom), remainder.terms, ring.one)
        common *= region.sign(region.field(common))
        form = {key: c.numer * common.exquo(c.denom) for key, c in remainder.terms}
        matrices = (doubled_matrix(form, names, ring.zero) for names in gram_blocks(form))
        if not (
            common
            and all(len(key) == 2 for key in form)
            and all(is_semidefinite(matrix, region.bounded) for matrix in matrices)
        ):
            raise NoProofError(f"{name}: what remains is no sum of squares")
