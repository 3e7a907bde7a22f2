"""A formula is one syntax tree: its value, its precise value and its LaTeX come from it."""

import ast
import copy
import operator
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, reduce
from math import isclose
from typing import Any

import mpmath
import numpy as np

from sgdcheck.core import grammar
from sgdcheck.core.arrays import EPSILON, Array, Real
from sgdcheck.core.errors import InputError
from sgdcheck.core.latex import latex

DIGITS = 50
_DIGITS_OF_ANY_SUM = 400  # enough to add the least double to 1
_COMPLEX = complex, mpmath.mpc
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


@dataclass(frozen=True)
class _Arithmetic:
    number: Callable[[float], Any]
    power: Callable[[Any, Any], Any]
    functions: Mapping[str, Callable[..., Any]]

    def value(self, node: ast.expr, symbols: Mapping[str, Any]) -> Any:
        match node:
            case ast.BinOp(left, op, right):
                combine = self.power if isinstance(op, ast.Pow) else _OPERATORS[type(op)]
                result = combine(self.value(left, symbols), self.value(right, symbols))
            case ast.Name(name):
                return symbols[name]
            case ast.Constant(int() | float() as number):
                return self.number(number)
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](self.value(operand, symbols))
            case ast.Call(ast.Name(name), arguments):
                result = self.functions[name](*(self.value(a, symbols) for a in arguments))
        if isinstance(result, _COMPLEX):
            raise ArithmeticError("not a real number")
        return result


def _of_all(pick: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *values: reduce(pick, values)


def _modest(function: Callable[..., Any]) -> Callable[..., Any]:
    """Limit a number's size, since mpmath would work for hours on a tower of powers."""

    def guarded(*values: Any) -> Any:
        if abs(values[-1]) > sys.float_info.max:
            raise OverflowError
        return function(*values)

    return guarded


_FLOATS = _Arithmetic(
    float,
    operator.pow,
    {name: getattr(np, name) for name in grammar.FUNCTIONS}
    | {"min": _of_all(np.minimum), "max": _of_all(np.maximum)},
)
_PRECISE = _Arithmetic(
    lambda number: mpmath.mpf(repr(number)),  # so that 0.1 is a tenth
    _modest(operator.pow),
    {name: getattr(mpmath, name) for name in ("log", "sqrt", "ceil", "floor")}
    | {"exp": _modest(mpmath.exp), "cos": _modest(mpmath.cos)}
    | {"log2": lambda x: mpmath.log(x, 2), "abs": abs, "min": min, "max": max},
)


class Formula:
    """Arithmetic on named symbols, with the value that Python gives the same text.

    Where Python would raise, it is NaN, or infinite as NumPy has it.
    """

    def __init__(self, text: str) -> None:
        self.tree = grammar.parse(text)
        self.text = text
        self.names = sorted(grammar.names(self.tree))
        if self._raises(self.tree):
            parts = [part for part in ast.walk(self.tree) if isinstance(part, ast.BinOp)]
            innermost = next(filter(self._raises, reversed(parts)))
            raise InputError(f"{ast.unparse(innermost)!r} is too large, or no number")

    def _raises(self, part: ast.expr) -> bool:
        """Only a part without symbols can, since NumPy's arithmetic never does."""
        try:
            with np.errstate(all="ignore"):
                _FLOATS.value(part, dict.fromkeys(self.names, np.asarray(np.nan)))
        except ArithmeticError:
            return True
        return False

    def __call__(self, symbols: Mapping[str, Real]) -> Array:
        values = {name: np.asarray(symbols[name], dtype=float) for name in self.names}
        with np.errstate(all="ignore"):
            return np.array(_FLOATS.value(self.tree, values), dtype=float)

    def precisely(self, symbols: Mapping[str, float], digits: int = DIGITS) -> float:
        """Return the value in arithmetic with so many digits, rounded once at the end."""
        values = {name: mpmath.mpf(float(symbols[name])) for name in self.names}
        try:
            with mpmath.workdps(digits):
                return float(_PRECISE.value(self.tree, values))
        except ArithmeticError:
            return float(self(symbols))

    def survives_rounding(self, symbols: Mapping[str, float]) -> bool:
        """Say whether doubles give its value, as they do not for (1 - 1/t)**t at a huge t."""
        return isclose(self(symbols), self.precisely(symbols, _DIGITS_OF_ANY_SUM), rel_tol=1e-9)

    def substituted(self, name: str, text: str) -> str:
        """Return this formula's text, with another formula in the place of a symbol."""
        places = {
            id(n): grammar.parse(text) for n in ast.walk(self.tree) if getattr(n, "id", "") == name
        }
        return ast.unparse(copy.deepcopy(self.tree, memo=places))

    @property
    def latex(self) -> str:
        return latex(self.tree)


@cache
def formula(text: str) -> Formula:
    return Formula(text)


def margin(measured: Real, bound: Real) -> Array:
    """Return (measured - bound)/(|measured| + |bound|), which is positive where a bound fails."""
    with np.errstate(all="ignore"):
        gap = np.asarray(measured - bound)
        ratio = np.asarray(gap / (np.abs(measured) + np.abs(bound)))
    if not (unsettled := np.isnan(ratio)).any():
        return ratio
    return np.where(unsettled, np.sign(gap), ratio)  # of 0/0 and of inf/inf


RELATION_LATEX = {"<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq", "==": "="}


@dataclass(frozen=True)
class Condition:
    """One comparison of two formulas, such as `eta < 1/L`."""

    left: Formula
    relation: str
    right: Formula

    @property
    def text(self) -> str:
        return f"{self.left.text} {self.relation} {self.right.text}"

    @property
    def names(self) -> list[str]:
        return [*self.left.names, *self.right.names]

    def latex(self, names: Mapping[str, str] | None = None) -> str:
        left, right = (latex(side.tree, names) for side in (self.left, self.right))
        return f"{left} {RELATION_LATEX[self.relation]} {right}"

    def excess(self, symbols: Mapping[str, Real]) -> Array:
        """Return how far the condition is from being met: at most 0 where it is.

        Sides within a few roundings count as equal, so that b = eta*L meets `b/eta >= L`.
        """
        signed = margin(self.left(symbols), self.right(symbols))
        if self.relation == "==":
            signed = np.abs(signed)
        elif self.relation.startswith(">"):
            signed = -signed
        rounding = 4 * EPSILON if "=" in self.relation else -4 * EPSILON
        return np.where(np.isnan(signed), 1.0, signed - rounding)


@cache
def conditions(*texts: str) -> tuple[Condition, ...]:
    return tuple(
        Condition(formula(left), relation, formula(right))
        for text in texts
        for left, relation, right in grammar.parse_comparisons(text)
    )
