"""The sign of a polynomial whose variables each lie between 0 and 1, or between 0 and infinity."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb, prod
from typing import Any

# A polynomial as its coefficients, by the powers of its variables.
Terms = dict[tuple[int, ...], Any]
MOST_HALVINGS = 12


def shifted(terms: Terms, axis: int, inverted: bool, degree: int = 0) -> Terms:
    """Put 1 + z for one variable, or put 1/(1 + z) and clear the denominator."""
    degree = max([degree, *(powers[axis] for powers in terms)])
    result: Terms = defaultdict(int)
    for powers, coefficient in terms.items():
        power = degree - powers[axis] if inverted else powers[axis]
        for k in range(power + 1):
            result[*powers[:axis], k, *powers[axis + 1 :]] += coefficient * comb(power, k)
    return {powers: coefficient for powers, coefficient in result.items() if coefficient}


def on_half_lines(polynomial: Any, bounded: Sequence[bool]) -> Terms:
    """Change variables so that all lie between 0 and infinity. This gives Bernstein's basis."""
    terms = dict(polynomial)
    for axis, is_bounded in enumerate(bounded):
        terms = shifted(terms, axis, inverted=True) if is_bounded else terms
    return terms


def is_nonnegative(polynomial: Any, bounded: Sequence[bool]) -> bool:
    if _has_no_negative_piece(on_half_lines(polynomial, bounded), 0):
        return True
    constant, factors = polynomial.sqf_list()
    without_squares = prod(
        (f for f, power in factors if power % 2), start=polynomial.ring(constant)
    )
    return _has_no_negative_piece(on_half_lines(without_squares, bounded), MOST_HALVINGS)


def _has_no_negative_piece(terms: Terms, halvings: int) -> bool:
    """Cut the half-lines in two at 1, in turn, until no piece has a negative coefficient."""
    if all(coefficient >= 0 for coefficient in terms.values()):
        return True
    axes = sorted({axis for powers in terms for axis, power in enumerate(powers) if power})
    if not halvings or sum(terms.values()) < 0:
        return False
    halves = (shifted(terms, axes[halvings % len(axes)], inverted) for inverted in (False, True))
    return all(_has_no_negative_piece(half, halvings - 1) for half in halves)


def strict_sign(polynomial: Any, bounded: Sequence[bool], closed: Sequence[Sequence[int]]) -> int:
    """Return 1 or -1 if a polynomial keeps that sign, also at the `closed` ends, and else 0."""
    signs = {1 if c > 0 else -1 for c in on_half_lines(polynomial, bounded).values()}
    faces = [polynomial]
    for variable, ends in zip(polynomial.ring.gens, closed, strict=False):
        faces = [face.subs(variable, end) for face in faces for end in ends] or faces
    return signs.pop() if len(signs) == 1 and all(faces) else 0


def is_semidefinite(matrix: list[list[Any]], bounded: Sequence[bool]) -> bool:
    """Eliminate without fractions, after Bareiss, so that each pivot is a principal minor."""
    previous = None
    while matrix:
        (pivot, *row), matrix = matrix[0], [line[1:] for line in matrix[1:]]
        if not pivot:
            if any(row):
                return False
            continue
        if not is_nonnegative(pivot, bounded):
            return False
        divisor, previous = previous or pivot.ring.one, pivot
        matrix = [
            [(pivot * entry - a * b).exquo(divisor) for entry, b in zip(line, row, strict=True)]
            for line, a in zip(matrix, row, strict=True)
        ]
    return True
