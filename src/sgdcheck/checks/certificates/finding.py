"""Searches for a certificate: first at single points, and then for all the parameters at once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from sgdcheck.checks.certificates.candidates import (
    RULES,
    as_text,
    inequalities,
    potentials,
    rates,
    regions,
)
from sgdcheck.checks.certificates.multipliers import Cleared, units
from sgdcheck.checks.certificates.obligations import (
    Certificate,
    Obligation,
    check,
    obligations,
    split,
)
from sgdcheck.checks.certificates.programs import SCALE, Clock, System, Unknown, needed
from sgdcheck.checks.certificates.region import NoProofError, Region, Theorem
from sgdcheck.checks.certificates.world import Linear, World
from sgdcheck.core.grammar import names, syntax

_NONE_EXISTS = "for some of its parameters, no potential that was tried works for one step"
_NOT_EXACT = "a potential works at each point tried, but none was found for the whole range"
_HIGHEST_DEGREE = 6


def find(theorem: Theorem, hint: Sequence[str], clock: Clock) -> Certificate:
    """Return a certificate that has been checked, or raise NoProofError with the reason."""
    reason = _NONE_EXISTS
    for blank, region in (tried := regions(theorem, hint, clock)):
        for terms, rate in product(potentials(region, hint), rates(region)):
            system = _system(obligations(region, rate, terms, terms), hint)
            plain = _only(system, lambda unknown: not _is_square(unknown))
            if choices := needed(plain, _points(region, plain), _dispensable(plain, terms), clock):
                reason = _NOT_EXACT
                for values in _solutions(region, system, choices, clock):
                    with suppress(NoProofError):
                        check(theorem, certificate := _written(replace(blank, rate=rate), values))
                        return certificate
    raise NoProofError(reason + _unused(theorem, tried[0][0]))


def _unused(theorem: Theorem, blank: Certificate) -> str:
    """Name what the author may have meant as a hypothesis, and the search could not use."""
    limited = {name for name, _, upper in blank.limits if upper} | {"t", "T", "sigma2"}
    limits = {text for row in blank.limits for text in row}
    for text in theorem.when:
        if text not in limits and not limited & names(syntax(text)):
            return f"; it cannot use the condition {text}"
    free = [name for name, _, upper in blank.limits if not upper]
    return f"; no condition limits {free[-1]} from above" if free else ""


def _system(goals: dict[str, Obligation], hint: Sequence[str]) -> System:
    """Give each obligation an unknown multiplier for every inequality of its world."""

    def facts(world: World) -> dict[Linear, tuple[str, ...]]:
        parts = [
            form for goal in goals.values() if goal.world is world for form in goal.parts.values()
        ]
        numbers = {key[0] for form in parts for key, _ in form.terms if len(key) == 1}
        amounts, found = [text for text in numbers if not text.startswith("value(")], {}
        for fact in sorted(inequalities(world, amounts, hint)):
            with suppress(NoProofError):  # a hint may name what only an update has
                if (text := world.inequality(*fact)) and (form := world.form(text)).terms:
                    found[form] = fact
        return found

    known = {world: facts(world) for world in {goal.world for goal in goals.values()}}
    system = {}
    for name, goal in goals.items():
        used = (((name, *fact), -form) for form, fact in known[goal.world].items())
        system[name] = {u: dict(sorted(form.terms)) for u, form in (*goal.parts.items(), *used)}
    return system


def _is_square(unknown: Unknown) -> bool:
    return unknown[1] == "square"


def _only(system: System, is_wanted: Callable[[Unknown], bool]) -> System:
    return {
        name: {u: f for u, f in forms.items() if is_wanted(u)} for name, forms in system.items()
    }


def _points(region: Region, system: System) -> Iterator[tuple[float, ...]]:
    samples = {True: (0.5, 0.99, 0.05), False: (1.0, 50.0, 0.02)}
    axes = enumerate(region.bounded)
    return product(*((1.0,) if units(system, axis) else samples[kind] for axis, kind in axes))


def _dispensable(system: System, terms: Sequence[str]) -> list[Unknown]:
    """Order the unknowns so that the plainest are the last to be dropped."""
    unknowns = dict.fromkeys(u for forms in system.values() for u in forms if u != SCALE)
    return sorted(unknowns, key=lambda unknown: [*RULES, *terms].index(unknown[1]), reverse=True)


def _solutions(
    region: Region, system: System, needs: Sequence[set[Unknown]], clock: Clock
) -> Iterator[dict[Unknown, Any]]:
    """Yield candidates of rising degree, from few inequalities and then with squares as well."""
    fewest, used = needs
    floor: dict[Unknown, Any] = {
        (letter, key): c for (key,), c in split(region).floor.terms for letter in "VU"
    }
    squares = {unknown for forms in system.values() for unknown in forms if _is_square(unknown)}
    choices = dict.fromkeys(map(frozenset, (fewest, fewest | squares, used | squares)))
    cleared = [Cleared(region, _only(system, kept.__contains__), floor) for kept in choices]
    for degree, on_grid, each in product(range(_HIGHEST_DEGREE + 1), (False, True), cleared):
        yield from each.solutions(degree, on_grid, clock)


def _written(blank: Certificate, values: dict[Unknown, Any]) -> Certificate:
    certificate = replace(blank, coefficients={}, multipliers={})
    for (owner, *rest), value in values.items():
        if value and owner in ("k", "V", "U"):
            certificate.coefficients.setdefault(owner, {})[rest[0]] = as_text(value)
        elif value:
            certificate.multipliers.setdefault(owner, []).append([as_text(value), *rest])
    return certificate
