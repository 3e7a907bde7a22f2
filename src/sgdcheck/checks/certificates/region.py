"""A theorem as plain text, and exact numbers that range over all the parameters that it allows."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy

from sgdcheck.checks.certificates.signs import is_nonnegative, strict_sign

TIME = sympy.Symbol("t", positive=True, integer=True)
HIGHEST_DEGREE = 40  # of a power; beyond it, the polynomials could fill the memory
WORDS = (
    "smooth",
    "Lipschitz",
    "nonconvex",
    "convex",
    "Polyak-Lojasiewicz",
    "strongly convex",
    "strongly convex components",
    "finite sum",
    "bounded variance",
    "domain",
    "quadratic",
    "nonnegative",
)


class NoProofError(Exception):
    """A statement has not been proved, and the message says why."""


class IrrationalError(NoProofError):
    """A coefficient is no ratio of polynomials in the variables."""


@dataclass(frozen=True)
class Theorem:
    """For every function of a class and every t >= 1, a quantity's mean is at most a bound.

    A domain is closed and convex, and holds the start. The constants have 0 < mu <= L.
    """

    on: list[str]  # the words of the class
    parameters: list[str]
    when: list[str]  # single comparisons
    where: dict[str, str]  # further symbols
    start: dict[str, str]  # the vectors beside w, from the first iterate w
    update: dict[str, str]  # of every vector; grad(x, i) is the sample's gradient
    tables: list[str]  # those with a vector for each component, of which the sample's is meant
    batch: int  # how many independent, uniform draws a sample averages
    quantity: str
    bound: str

    def is_on(self, *words: str) -> bool:
        return set(words) <= set(self.on)

    @property
    def constants(self) -> dict[str, tuple[str, str]]:
        """The constants on which a method may depend, with their lower and upper limits."""
        is_smooth = self.is_on("smooth")
        has_mu = any(word.startswith(("strongly", "Polyak")) for word in self.on)
        return (
            ({"L": ("L > 0", "")} if is_smooth else {})
            | ({"mu": ("mu > 0", "mu <= L" if is_smooth else "")} if has_mu else {})
            | ({"n": ("n >= 1", "")} if self.is_on("finite sum") else {})
        )

    @property
    def amounts(self) -> dict[str, Any]:
        """The constants that only the bound may use. None of them is negative."""
        given = {
            "Delta": True,
            "d": True,
            "eps0": not self.is_on("nonconvex"),
            "first": self.is_on("smooth"),
            "sigma2": self.is_on("smooth", "finite sum"),
            "sigma": self.is_on("bounded variance"),
            "G": self.is_on("Lipschitz"),
            "R": self.is_on("domain"),
        }
        return {name: sympy.Symbol(name, nonnegative=True) for name in given if given[name]}


def degree(expression: Any) -> Any:
    """Estimate the degree that an expression would have if it were multiplied out."""
    if expression.is_Pow and expression.exp.is_Rational:
        return degree(expression.base) * abs(expression.exp)
    degrees = [degree(part) for part in expression.args] or [len(expression.free_symbols)]
    return max(degrees) if expression.is_Add else sum(degrees)


def power(base: Any, exponent: Any) -> Any:
    """Raise to a modest power. A root's base is factored, so that any square comes out."""
    is_root = exponent.is_Rational and not exponent.is_Integer
    is_large = (
        exponent.is_Rational and abs(exponent) > 1 and degree(base) * abs(exponent) > HIGHEST_DEGREE
    )
    if (is_large or (is_root and exponent.q > 2)) and base is not sympy.E:
        raise NoProofError(f"the prover cannot work with the power {exponent}")
    return (sympy.factor(base) if is_root else base) ** exponent


OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: power,
    ast.UAdd: lambda value: value,
    ast.USub: operator.neg,
}
FUNCTIONS = {
    "sqrt": lambda value: power(value, sympy.S.Half),
    "exp": sympy.exp,
    "log": sympy.log,
}


def evaluate(text: str, names: Mapping[str, Any]) -> Any:
    """Evaluate a formula exactly. A name may stand for another one, and `f()` for a function."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float() as number):
                return sympy.Rational(repr(number))
            case ast.Name(name) if name in names:
                return evaluate(names[name], names) if isinstance(names[name], str) else names[name]
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                return OPERATORS[type(op)](value(operand))
            case ast.BinOp(left, op, right) if type(op) in OPERATORS:
                return OPERATORS[type(op)](value(left), value(right))
            case ast.Call(ast.Name(name), arguments, []) if f"{name}()" in names:
                return names[f"{name}()"](*map(ast.unparse, arguments))
            case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
                return FUNCTIONS[name](value(argument))
        raise NoProofError(f"the prover cannot work with {ast.unparse(node)}")

    return value(ast.parse(text, mode="eval").body)


def define(names: dict[str, Any], more: Mapping[str, Any]) -> None:
    if taken := names.keys() & more.keys():
        raise NoProofError(f"the name {min(taken)} has two meanings")
    names.update(more)


def gap(condition: str, names: Mapping[str, Any]) -> tuple[Any, bool]:
    """Return what a comparison says is not negative, and whether that may be 0."""
    left, relation, right = re.split(" (<=|<|>=|>) ", condition)
    difference = evaluate(right, names) - evaluate(left, names)
    return difference if "<" in relation else -difference, "=" in relation


def by_parts(expression: Any, symbols: Collection[Any]) -> dict[Any, Any]:
    """Split an expression into parts in these symbols, with coefficients that are free of them."""
    numerator, denominator = sympy.fraction(sympy.together(expression))
    divisor, below = sympy.factor(denominator).as_independent(*symbols, as_Add=False)
    parts: dict[Any, Any] = {}
    for term in sympy.Add.make_args(sympy.expand(numerator)):
        coefficient, above = term.as_independent(*symbols, as_Add=False)
        parts[above / below] = parts.get(above / below, 0) + coefficient / divisor
    return parts


class Region:
    """Each symbol moves from its lower limit to its upper one as its variable goes from 0 to 1.

    Without an upper limit, the variable goes from 0 to infinity. The limits are conditions of the
    theorem, and to ignore the others only proves more. The symbols among `roots` move with the
    square of their variable, which makes their square roots rational.
    """

    def __init__(self, theorem: Theorem, limits: Sequence[Sequence[str]], roots: Collection[str]):
        if any(text not in ("", *theorem.when) for _, *texts in limits for text in texts):
            raise NoProofError("a limit is no condition of the theorem")
        if sorted(name for name, _, _ in limits) != sorted(theorem.parameters):
            raise NoProofError("each parameter needs its limits")
        if unknown := set(theorem.on) - set(WORDS):
            raise NoProofError(f"the prover knows nothing of the word {min(unknown)}")
        rows = [*((name, *texts) for name, texts in theorem.constants.items()), *limits]
        self.theorem, self.symbols = theorem, [name for name, _, _ in rows]
        self.variables = [sympy.Symbol(f"x_{name}", positive=True) for name in self.symbols]
        self.field = sympy.field([*self.variables, sympy.Symbol("unused")], sympy.QQ)[0]
        self.bounded: list[bool] = []
        self.closed: list[list[int]] = []  # the ends that each variable may reach
        self.names: dict[str, Any] = {}
        self._converted: dict[Any, Any] = {}
        define(self.names, theorem.where)
        define(self.names, theorem.amounts)
        for (name, lower, upper), variable in zip(rows, self.variables, strict=True):
            low, reaches_low = self._limit(name, lower, 1)
            high, reaches_high = self._limit(name, upper, -1) if upper else (low + 1, False)
            value = low + (high - low) * variable ** (2 if name in roots else 1)
            is_bounded, ends = bool(upper), [0] * reaches_low + [1] * reaches_high
            if lower == "n >= 1" and name == "n":  # methods and bounds are simpler in 1/n
                value, is_bounded, ends = 1 / variable, True, [1]
            define(self.names, {name: value})
            self.bounded.append(is_bounded)
            self.closed.append(ends)
        define(self.names, {variable.name: variable for variable in self.variables})
        self.names["max()"] = lambda *texts: self._largest(1, texts)
        self.names["min()"] = lambda *texts: self._largest(-1, texts)
        self.names["abs()"] = lambda text: self._largest(1, (text, f"-({text})"))
        # From here on a further symbol is a number, and so cannot hide a vector of the state.
        values = {}
        for name in theorem.where:
            with suppress(NoProofError):  # only a condition that is ignored may need it
                values[name] = evaluate(name, self.names)
        self.names = {n: x for n, x in self.names.items() if n not in theorem.where} | values

    def _largest(self, sign: int, texts: Sequence[str]) -> Any:
        values = [evaluate(text, self.names) for text in texts]
        for value in values:
            if all(self.is_nonnegative(self.number(sign * (value - other))) for other in values):
                return value
        raise NoProofError("a min, max or abs takes both sides; judge each side with a condition")

    def _limit(self, name: str, condition: str, side: int) -> tuple[Any, bool]:
        symbol = sympy.Dummy(real=True)
        room, is_reached = gap(condition, self.names | {name: symbol})
        if not room.is_polynomial(symbol) and f"{name} > 0" in self.theorem.when:
            room = sympy.cancel(room * symbol)  # as in L <= 1/eta
        slope = sympy.factor(room.diff(symbol))
        if self.sign(self.number(slope)) != side or not room.is_polynomial(symbol):
            raise NoProofError(f"{condition} does not limit {name} from that side")
        limit = self.number(-room.subs(symbol, 0) / slope)
        self.require_defined(limit)
        return sympy.factor(limit.as_expr()), is_reached

    def number(self, expression: Any) -> Any:
        """Convert an expression to a ratio of polynomials in the variables."""
        if expression not in self._converted:
            has_roots = not expression.is_rational_function() or any(
                not part.exp.is_Integer for part in expression.atoms(sympy.Pow)
            )
            try:
                plain = sympy.cancel(expression, extension=True) if has_roots else expression
                self._converted[expression] = self.field.from_expr(plain)
            except (ValueError, ZeroDivisionError, sympy.BasePolynomialError):
                raise IrrationalError(
                    "a coefficient is no rational function of the parameters"
                ) from None
        return self._converted[expression]

    def sign(self, number: Any, only_for: Collection[str] | None = None) -> int:
        """Return a number's sign if that never changes, or 0. `only_for` says whose ends count."""
        pairs = zip(self.symbols, self.closed, strict=False)
        closed = [ends if only_for is None or name in only_for else [] for name, ends in pairs]
        above, below = (strict_sign(p, self.bounded, closed) for p in (number.numer, number.denom))
        return above * below

    def require_defined(self, number: Any) -> None:
        if not strict_sign(number.denom, self.bounded, self.closed):
            raise NoProofError("a denominator may vanish under its conditions")

    def is_nonnegative(self, number: Any) -> bool:
        self.require_defined(number)
        return is_nonnegative(number.numer * number.denom, self.bounded)
