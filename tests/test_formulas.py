import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgdcheck.checking.claim import Statement
from sgdcheck.checking.mutants import sites
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import conditions, formula

EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "2", "3", "0.5"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("-{}".format, inner)
        | st.builds("{} / (1 + abs({}))".format, inner, inner)
        | st.builds("max({}, {})**2".format, inner, inner)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_a_formula_means_what_python_means(text):
    symbols = {"x": 1.3, "y": -0.7}
    expected = pytest.approx(eval(text, dict(symbols)), rel=1e-10, abs=1e-10)
    assert formula(text)(symbols) == expected
    assert formula(text).precisely(symbols) == expected


def test_names_that_libraries_claim_are_plain_symbols():
    assert formula("E*gamma + I^2 + log2(N)")({"E": 2, "gamma": 3, "I": 4, "N": 8}) == 25


def test_high_precision_keeps_what_floats_lose():
    assert formula("(1 - x)**t").precisely({"x": 1e-20, "t": 1e20}) == pytest.approx(1 / math.e)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').getcwd()",
        "x.real",
        "x[0]",
        "(lambda: 1)()",
        "'text'",
        "x if x else 1",
        "2 x",
        "",
        "9**9**9**9",
        "(9**60)**60",
        "2**(1/0)",
        "sqrt(1, 2)",
        "x+" * 400 + "1",
    ],
)
def test_only_modest_arithmetic_is_read(text):
    with pytest.raises(InputError):
        formula(text)


def test_conditions_chain_and_respect_strictness():
    met = [c.excess({"x": 0.1 * 3}) <= 0 for c in conditions("0 < x <= 0.3 and x < 0.3")]
    assert met == [True, True, False]


def test_mutants_come_from_every_part_of_a_statement():
    statement = Statement("q", "<=", "2*a/T + b**(3/2)", when=("a < 1/L",))
    halved = {(s.kind, s.scaled(0.5).bound, *s.scaled(0.5).when) for s in sites(statement)}
    assert {mutant[:2] for mutant in halved} >= {
        ("bound", "0.5 * (2 * a / T + b ** (3 / 2))"),
        ("constant", "1 * a / T + b ** (3 / 2)"),
        ("term", "2 * a / T + 0.5 * b ** (3 / 2)"),
        ("exponent", "2 * a / T ** 0.5 + b ** (3 / 2)"),
        ("exponent", "2 * a / T + b ** (0.5 * (3 / 2))"),
    }
    assert ("hypothesis", statement.bound, "a < 2 * (1 / L)") in halved
