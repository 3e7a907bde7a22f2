"""The exact tests of sign, against values on a grid and eigenvalues."""

from itertools import product

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from sgdcheck.checks.certificates.region import NoProofError, Region, Theorem
from sgdcheck.checks.certificates.signs import is_nonnegative, is_semidefinite, strict_sign

RING, x, z = sympy.ring("x, z", sympy.QQ)
BOUNDED = [True, False]
GRID = list(product([sympy.QQ(k, 12) for k in range(13)], [0, sympy.QQ(1, 7), 1, 3, 1000]))
polynomials = st.lists(st.integers(-2, 6), min_size=6, max_size=6).map(
    lambda c: sum(a * b for a, b in zip(c, [RING.one, x, z, x * x, x * z, z * z], strict=True))
)


@settings(max_examples=300)
@given(polynomials)
def test_a_sign_that_is_found_holds_on_a_grid(p):
    values = [p(*point) for point in GRID]
    assert not is_nonnegative(p, BOUNDED) or min(values) >= 0
    sign = strict_sign(p, BOUNDED, [[0, 1], [0]])
    assert not sign or min(sign * value for value in values) > 0


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        ((3 * x - 1) ** 2 * (1 - x), True),
        ((3 * x - 1) ** 2 + RING(1) / 100, True),
        ((3 * x - 1) ** 2 - RING(1) / 10**12, False),
        (1000 - z, False),
        (RING(0), True),
    ],
)
def test_near_the_edge(p, expected):
    assert is_nonnegative(p, BOUNDED) == expected


def test_a_strict_sign_minds_the_closed_ends():
    assert [strict_sign(x - 1, BOUNDED, [ends, []]) for ends in ([], [0], [1])] == [-1, -1, 0]
    assert [strict_sign(x + z, BOUNDED, [[0], ends]) for ends in ([], [0])] == [1, 0]


@settings(max_examples=200)
@given(st.lists(st.integers(-2, 2), min_size=6, max_size=6), st.integers(-1, 1), st.integers(0, 2))
def test_constant_matrices_against_their_eigenvalues(entries, shift, place):
    factor = np.reshape(entries, (3, 2))
    matrix = factor @ factor.T + shift * np.diag(np.arange(3) == place)
    exact = [[RING(int(entry)) for entry in row] for row in matrix]
    assert is_semidefinite(exact, BOUNDED) == (np.linalg.eigvalsh(matrix)[0] > -1e-9)


def test_a_matrix_that_fails_only_inside_the_range():
    assert is_semidefinite([[RING(1), 4 * x * (1 - x)], [4 * x * (1 - x), RING(1)]], BOUNDED)
    assert not is_semidefinite([[RING(1), 5 * x * (1 - x)], [5 * x * (1 - x), RING(1)]], BOUNDED)


def test_a_region_covers_its_conditions_and_takes_no_others():
    when = ["eta > 0", "eta * (L + mu) <= 2", "eta <= 2 / L"]
    theorem = Theorem(["smooth", "strongly convex"], ["eta"], when, {}, {}, {}, [], 1, "", "")
    region = Region(theorem, [["eta", *when[:2]]], ["mu"])
    at = dict(zip(region.variables, [4, sympy.S.Half, 1], strict=True))
    assert [region.names[name].subs(at) for name in ("L", "mu", "eta")] == [4, 1, sympy.S(2) / 5]
    assert region.closed == [[], [1], [1]]
    for limits in (["eta > 0", "eta <= 1 / L"], when[1:], [when[0], when[0]]):
        with pytest.raises(NoProofError):
            Region(theorem, [["eta", *limits]], [])
