"""A formula is one SymPy expression: its value, its precise value and its LaTeX come from it."""

import ast
import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import mpmath
import numpy as np
import sympy

from sgdcheck.core import grammar
from sgdcheck.core.arrays import EPSILON, Array, Real

DIGITS = 50
LATEX_NAMES = {
    "eps": r"\epsilon",
    "eps0": r"\epsilon_0",
    "sigma2": r"\sigma^2",
    "smin": r"s_{\min}",
    "fro": r"\|A\|_F",
    "residual": r"\|r\|",
    "L_mean": r"\bar{L}",
    "grad": r"\|\nabla F\|",
    "partial": r"\partial_j F",
    "first": r"\|\nabla F(w_0)\|^2",
    "stride": r"\|w_1-w_0\|",
    "last": r"T_{\mathrm{end}}",
    "tuned": r"T_{\mathrm{GD\ at}\ 1/L}",
    "fixed": r"T_{\mathrm{GD}}",
    "level": r"T_{b_0=\eta L}",
    "steps": r"T_{\mathrm{AdaGrad}}",
    "before": r"\|w_{t-1}-w^*\|^2",
    "tangent": r"\nabla f(x_t)^\top(x_t-x^*)",
    "var": r"\mathrm{Var}",
    "after": r"\mathbb{E}\|x_{t+1}-x^*\|^2",
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "log": sympy.log,
    "log2": lambda x, evaluate: sympy.log(x, evaluate=False) / sympy.log(2),
    "exp": sympy.exp,
    "sqrt": sympy.sqrt,
    "abs": sympy.Abs,
    "ceil": sympy.ceiling,
    "floor": sympy.floor,
    "cos": sympy.cos,
    "min": sympy.Min,
    "max": sympy.Max,
}


class Formula:
    """Arithmetic on named symbols, kept in the order in which it was written."""

    def __init__(self, text: str) -> None:
        self.tree = grammar.parse(text)
        self.text = text
        self.names = sorted(grammar.names(self.tree))

    def __call__(self, symbols: Mapping[str, Real]) -> Array:
        with np.errstate(all="ignore"):
            values = (np.asarray(symbols[name], dtype=float) for name in self.names)
            try:
                result = np.asarray(self._numeric(*values))
            except ArithmeticError:  # Python's own numbers, as in 1/0, raise where NumPy's do not
                return np.asarray(np.nan)
        return np.asarray(np.nan) if np.iscomplexobj(result) else result.astype(float)

    def precisely(self, symbols: Mapping[str, float]) -> float:
        """The value in 50-digit arithmetic, rounded once at the end."""
        with mpmath.workdps(DIGITS):
            try:
                return float(self._precise(*(mpmath.mpf(symbols[name]) for name in self.names)))
            except (ZeroDivisionError, TypeError):
                return float(self(symbols))

    def substituted(self, name: str, text: str) -> str:
        """This formula's text, with another formula in the place of a symbol."""
        places = {
            id(n): grammar.parse(text) for n in ast.walk(self.tree) if getattr(n, "id", "") == name
        }
        return ast.unparse(copy.deepcopy(self.tree, memo=places))

    @cached_property
    def latex(self) -> str:
        names = {sympy.Symbol(name): symbol_latex(name) for name in self.names}
        return str(sympy.latex(_build(self.tree), symbol_names=names, order="none"))

    @cached_property
    def _numeric(self) -> Callable[..., Any]:
        return self._function("numpy")

    @cached_property
    def _precise(self) -> Callable[..., Any]:
        return self._function("mpmath")

    def _function(self, library: str) -> Callable[..., Any]:
        # Plain argument names, so that a symbol called `log` or `e` cannot shadow the library's.
        arguments = [sympy.Symbol(f"x{k}") for k in range(len(self.names))]
        expression = _build(self.tree, dict(zip(self.names, arguments, strict=True)))
        function: Callable[..., Any] = sympy.lambdify(
            arguments, expression, library, docstring_limit=0
        )
        return function


@cache
def formula(text: str) -> Formula:
    return Formula(text)


def symbol_latex(name: str) -> str:
    default = str(sympy.latex(sympy.Symbol(name)))
    is_word = len(name) > 2 and "\\" not in default
    return LATEX_NAMES.get(
        name, rf"\mathrm{{{name.replace('_', chr(92) + ' ')}}}" if is_word else default
    )


def margin(measured: Real, bound: Real) -> Array:
    """(measured - bound)/(|measured| + |bound|): from -1 to 1, and positive where a bound fails."""
    with np.errstate(all="ignore"):
        gap = np.asarray(measured - bound)
        ratio = np.where(gap == 0, 0.0, gap / (np.abs(measured) + np.abs(bound)))
    return np.where(np.isinf(gap), np.sign(gap), ratio)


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

    @property
    def latex(self) -> str:
        return f"{self.left.latex} {RELATION_LATEX[self.relation]} {self.right.latex}"

    def excess(self, symbols: Mapping[str, Real]) -> Array:
        """How far the condition is from being met: at most 0 where it is.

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


def _build(node: ast.expr, renamed: Mapping[str, Any] | None = None) -> Any:
    """Without `renamed` it is for display, and keeps a decimal as it was written."""
    match node:
        case ast.Name(name):
            return renamed[name] if renamed else sympy.Symbol(name)
        case ast.Constant(value):
            is_shown = renamed is None and isinstance(value, float)
            return sympy.Float(value) if is_shown else sympy.Rational(repr(value))
        case ast.UnaryOp(op, operand):
            inner = _build(operand, renamed)
            return _negated(inner) if isinstance(op, ast.USub) else inner
        case ast.Call(ast.Name(name), arguments):
            return _FUNCTIONS[name](*(_build(a, renamed) for a in arguments), evaluate=False)
        case ast.BinOp(left, op, right):
            return _combine(_build(left, renamed), op, _build(right, renamed))
    raise AssertionError("the grammar admits nothing else")


def _combine(left: Any, op: ast.operator, right: Any) -> Any:
    if isinstance(op, ast.Pow):
        return sympy.Pow(left, right, evaluate=False)
    if isinstance(op, ast.Add | ast.Sub):
        term = right if isinstance(op, ast.Add) else _negated(right)
        return sympy.Add(*sympy.Add.make_args(left), term, evaluate=False)
    if isinstance(op, ast.Div):
        if left.is_Integer and right.is_Integer and right != 0:
            return left / right
        right = sympy.Pow(right, -1, evaluate=False)
    return _product(*sympy.Mul.make_args(left), *sympy.Mul.make_args(right))


def _negated(term: Any) -> Any:
    first, *rest = sympy.Mul.make_args(term)
    return (
        _product(-first, *rest) if first.is_Number else _product(sympy.S.NegativeOne, first, *rest)
    )


def _product(*factors: Any) -> Any:
    return sympy.Mul(*(f for f in factors if f is not sympy.S.One), evaluate=False)
