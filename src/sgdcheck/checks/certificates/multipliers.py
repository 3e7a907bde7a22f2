"""Looks for polynomial coefficients and multipliers that are exactly, and not nearly, right.

A tight bound leaves no margin for rounding. So whatever the dual solution shows to be singular is
imposed as exact equations, and the program is solved again, until a margin is left.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import chain, product
from math import comb, lcm, prod
from operator import add
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from sgdcheck.checks.certificates.obligations import gram_blocks
from sgdcheck.checks.certificates.programs import (
    SCALE,
    Clock,
    System,
    Unknown,
    is_signed,
    least_eigenvalue,
    widest_margin,
)
from sgdcheck.checks.certificates.region import Region
from sgdcheck.checks.certificates.signs import Terms, shifted
from sgdcheck.core.arrays import Array

Row = dict[int, Any]  # a linear function of the unknown numbers, by their columns
Powers = tuple[int, ...]
Columns = Mapping[tuple[Unknown, Powers], int]
_ROUNDINGS = (1, 2, 12, 240, 10**4, 10**7)
_MOST_COLUMNS, _MOST_ROUNDS = 1200, 40
_GRIDS = {1: 12, 2: 6, 3: 4}  # the intervals of a grid, by its dimension


class Cone(NamedTuple):
    """A matrix that must be semidefinite, whose whole numbers are `size` times too large."""

    entries: list[list[Row]]
    size: int


def null_space(rows: Sequence[Row], width: int) -> Any:
    """Return a basis as rows, each of which is 1 in its own free column and 0 in the others'."""
    filled = [entries for row in rows if (entries := {j: QQ(c) for j, c in row.items() if c})]
    matrix = DomainMatrix(dict(enumerate(filled)), (len(filled), width), QQ)
    reduced, pivots = matrix.rref(method="GJ")
    return reduced.nullspace_from_rref(pivots)


def units(system: System, axis: int) -> dict[Unknown, int] | None:
    """Return each unknown's power of a variable that is only a unit, as L usually is."""
    columns: dict[Any, int] = defaultdict(lambda: len(columns))
    equations = [({columns[SCALE]: 1}, 0)]
    for name, forms in system.items():
        for unknown, form in forms.items():
            for key, c in form.items():
                above, below = ({powers[axis] for powers in p} for p in (c.numer, c.denom))
                if len(above) > 1 or len(below) > 1:
                    return None
                row = {columns[unknown]: 1, columns[name]: -1}
                for atom in key:
                    row[columns["atom", atom]] = -2 if len(set(key)) < len(key) else -1
                equations.append((row, above.pop() - below.pop()))
    last = len(columns)
    basis = null_space([row | {last: power} for row, power in equations], last + 1).to_list()
    if not (solution := next((row for row in basis if row[last]), None)):
        return None
    powers = {u: solution[columns[u]] for forms in system.values() for u in forms}
    is_whole = all(power.denominator == 1 for power in powers.values())
    return {unknown: int(power) for unknown, power in powers.items()} if is_whole else None


class _Obligation(NamedTuple):
    """An obligation whose forms have whole coefficients, and are `size` times too large."""

    forms: dict[Unknown, dict[Any, Terms]]
    degrees: list[int]
    size: int

    def by_power(self, columns: Columns, basis: Sequence[Powers]) -> Iterator[tuple[Any, int]]:
        """Yield the Bernstein coefficients of the sum of the forms, each with its size."""
        found: dict[Any, dict[Any, Row]] = defaultdict(lambda: defaultdict(dict))
        for (unknown, form), own in product(self.forms.items(), basis):
            column, weight = columns[unknown, own], _binomials(basis[-1], own)
            for key, terms in form.items():
                for powers, c in terms.items():
                    found[*map(add, powers, own)][key][column] = c * weight
        degrees = [*map(add, self.degrees, basis[-1])]
        return ((form, self.size * _binomials(degrees, powers)) for powers, form in found.items())

    def on_grid(self, columns: Columns, basis: Sequence[Powers]) -> Iterator[tuple[Any, int]]:
        """Yield the sum of the forms at each point of a grid, with its size."""
        count = _GRIDS[len(self.degrees)]
        for point in product(range(count + 1), repeat=len(self.degrees)):

            @cache
            def at(powers: Powers, degrees: Powers, point: Powers = point) -> int:
                parts = zip(point, powers, degrees, strict=True)
                return prod(x**k * (count - x) ** (degree - k) for x, k, degree in parts)

            weights = {own: _binomials(basis[-1], own) * at(own, basis[-1]) for own in basis}
            total: dict[Any, Row] = defaultdict(dict)
            for unknown, form in self.forms.items():
                for key, terms in form.items():
                    value = sum(c * at(powers, tuple(self.degrees)) for powers, c in terms.items())
                    total[key] |= {columns[unknown, k]: value * w for k, w in weights.items() if w}
            yield total, self.size * count ** (sum(self.degrees) + sum(basis[-1]))


class Cleared:
    """The system with polynomial coefficients in the variables that matter, on half-lines."""

    def __init__(self, region: Region, system: System, sizes: Mapping[Unknown, Any]) -> None:
        """`sizes` gives a factor that an unknown is expected to have."""
        self.region, one = region, region.field.one
        system = {
            name: {
                u: {key: c * sizes.get(u, one) for key, c in f.items()} for u, f in forms.items()
            }
            for name, forms in system.items()
        }
        # What each unknown's polynomial is to be multiplied by.
        self.factors = {u: sizes.get(u, one) for forms in system.values() for u in forms}
        self.axes = []
        for axis, variable in enumerate(region.field.gens[:-1]):
            if (powers := units(system, axis)) is None:
                self.axes.append(axis)
            for unknown, power in (powers or {}).items():
                self.factors[unknown] *= variable**power
        idle = [(x, 1) for axis, x in enumerate(region.field.ring.gens) if axis not in self.axes]
        self.obligations: list[_Obligation] = []
        for name, given in system.items():
            forms = {
                u: {
                    key: region.field(c.numer.subs(idle)) / c.denom.subs(idle)
                    for key, c in f.items()
                }
                for u, f in given.items()
            }
            shared = self._content(c for u, f in forms.items() if u[0] != name for c in f.values())
            for unknown, form in forms.items():
                content = self._content(form.values()) if unknown[0] == name else shared
                forms[unknown] = {key: c / content for key, c in form.items()}
                self.factors[unknown] *= shared / content
            self._add(forms)

    def _content(self, numbers: Iterable[Any]) -> Any:
        """Return a positive number by which all of these can be divided to give polynomials."""
        field, given = self.region.field, list(numbers)
        common = reduce(lambda a, c: a.gcd(c.numer), given, field.ring.zero) or field.ring.one
        kept = (f**power for f, power in common.factor_list()[1] if self.region.sign(field(f)))
        content = prod(kept, start=field.one) / reduce(
            lambda a, c: a.lcm(c.denom), given, field.ring.one
        )
        return content * (self.region.sign(content) or 1)

    def _add(self, forms: Mapping[Unknown, Mapping[Any, Any]]) -> None:
        every = [c.numer / c.denom.LC for form in forms.values() for c in form.values()]
        degrees = [max((p.degree(axis) for p in every), default=0) for axis in self.axes]
        whole = lcm(*(int(c.denominator) for p in every for c in p.values()))

        def on_half_lines(number: Any) -> Terms:
            terms = {
                tuple(powers[axis] for axis in self.axes): int(c * whole / number.denom.LC)
                for powers, c in number.numer.items()
            }
            for k, (axis, degree) in enumerate(zip(self.axes, degrees, strict=True)):
                terms = shifted(terms, k, True, degree) if self.region.bounded[axis] else terms
            return terms

        cleared = {u: {key: on_half_lines(c) for key, c in f.items()} for u, f in forms.items()}
        self.obligations.append(_Obligation(cleared, degrees, whole))

    def solutions(self, degree: int, on_grid: bool, clock: Clock) -> Iterator[dict[Unknown, Any]]:
        """Yield candidates whose polynomials have this degree in each variable.

        Semidefinite Bernstein coefficients are enough for a proof. Semidefinite values on a grid
        are less to ask, and may not be enough.
        """
        basis = list(product(range(degree + 1), repeat=len(self.axes)))
        columns = {pair: k for k, pair in enumerate(product(self.factors, basis))}
        if len(columns) > _MOST_COLUMNS or (on_grid and len(self.axes) not in _GRIDS):
            return
        cones = [Cone([[{k: 1}]], 1) for (unknown, _), k in columns.items() if is_signed(unknown)]
        equations: list[Row] = []
        for obligation in self.obligations:
            forms = list(obligation.by_power(columns, basis))
            equations += [row for f, _ in forms for key, row in f.items() if len(key) == 1]
            blocks = gram_blocks({key for form in obligation.forms.values() for key in form})
            forms = list(obligation.on_grid(columns, basis)) if on_grid else forms
            for (form, size), names in product(forms, blocks):
                cones.append(Cone([[_entry(form, a, b) for b in names] for a in names], size))
        scale = [columns[SCALE, own] for own in basis]
        polynomials = {own: self._bernstein(degree, own) for own in basis}
        for values in _exact_points(cones, equations, scale, len(columns), clock):
            yield {
                u: factor * sum(p * values[columns[u, own]] for own, p in polynomials.items())
                for u, factor in self.factors.items()
            }

    def _bernstein(self, degree: int, powers: Sequence[int]) -> Any:
        ring = self.region.field.ring
        factors = (
            (1 - x) ** k * x ** (degree - k) if self.region.bounded[axis] else x**k
            for axis, k in zip(self.axes, powers, strict=True)
            for x in [ring.gens[axis]]
        )
        return prod(factors, start=ring(_binomials([degree] * len(powers), powers)))


def _binomials(degrees: Sequence[int], powers: Sequence[int]) -> int:
    return prod(map(comb, degrees, powers))


def _entry(form: Mapping[Any, Row], a: str, b: str) -> Row:
    row = form.get((min(a, b), max(a, b)), {})
    return {k: 2 * c for k, c in row.items()} if a == b else row


def _combined(pairs: Iterable[tuple[Any, Row]]) -> Row:
    total: Row = {}
    for weight, row in pairs:
        for k, c in row.items() if weight else ():
            total[k] = total[k] + weight * c if k in total else weight * c
    return total


def _floats(rows: Sequence[Row], width: int) -> Any:
    columns = [k for row in rows for k in row]
    values = [float(c) for row in rows for c in row.values()]
    return sparse.csr_array((values, columns, np.cumsum([0, *map(len, rows)])), (len(rows), width))


def _exact_points(
    cones: Sequence[Cone], equations: list[Row], scale: Sequence[int], width: int, clock: Clock
) -> Iterator[list[Any]]:
    """Yield rational points that meet the equations, and that the cones seem to contain."""
    maps = [_floats([*chain(*cone.entries)], width) / float(cone.size) for cone in cones]
    for _ in range(_MOST_ROUNDS):
        clock.remaining()
        exact = null_space(equations, width)
        rows = exact.to_dod()
        free, known = _floats([rows[k] for k in sorted(rows)], width).T.toarray(), len(equations)
        if not (normal := free[scale].mean(axis=0)).any():
            return
        spans, blocks = [], []
        for (cone, _), linear in zip(cones, maps, strict=True):
            block = (linear @ free).reshape(len(cone), len(cone), -1)
            for a, line in enumerate(np.abs(block)):
                if line[a].max() < 1e-12 < line.max():  # a zero on the diagonal needs a zero row
                    equations += cone[a]
            directions, sizes, _ = np.linalg.svd(block.reshape(len(cone), -1), full_matrices=False)
            if (span := directions[:, sizes > 1e-10]).size:
                spans.append((cone, span))
                blocks.append(np.einsum("ai,ajn->ijn", span, np.einsum("abn,bj->ajn", block, span)))
        if len(equations) > known:
            continue
        values, margin, duals = widest_margin(blocks, normal, clock)
        if margin < -3e-5:
            return
        for denominator in _ROUNDINGS if margin > 1e-8 else _ROUNDINGS[:4]:
            whole = np.round(values * denominator)
            if normal @ whole > 0 and least_eigenvalue(blocks, whole / denominator) > -1e-11:
                total = _combined((QQ(int(x), denominator), rows[k]) for k, x in enumerate(whole))
                yield [total.get(k, QQ(0)) for k in range(width)]
                if margin > 1e-8:
                    return
        largest = max(np.linalg.eigvalsh(dual)[-1] for dual in duals)
        for (cone, span), dual in zip(spans, duals, strict=True):
            sizes, directions = np.linalg.eigh(dual)
            if (exposed := span @ directions[:, sizes > 0.01 * largest]).size:
                for vector in _rational_vectors(np.hstack([exposed, linalg.null_space(span.T)]).T):
                    equations += [_combined(zip(vector, line, strict=True)) for line in cone]
        if margin > 1e-8 or null_space(equations, width).shape[0] == len(normal):
            return


def _rational_vectors(vectors: Array) -> Iterator[list[Any]]:
    """Bring these rows to their reduced form, and yield those that are plainly rational."""
    pivots = linalg.qr(vectors, pivoting=True)[2][: len(vectors)]
    for row in linalg.solve(vectors[:, pivots], vectors):
        near = list(map(_plain_fraction, row))
        if all(fraction is not None for fraction in near):
            yield near


def _plain_fraction(x: float) -> Any:
    nearest = (Fraction(x).limit_denominator(most) for most in (1, 4, 16, 40, 100))
    return next((QQ(q.numerator, q.denominator) for q in nearest if abs(q - x) < 1e-4), None)
