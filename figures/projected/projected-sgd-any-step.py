"""A proof by a Lyapunov certificate, which this script checks exactly.

It needs Python 3.11 and SymPy. The theorems come first, each with its certificate. The rest is the
same in every proof: it derives from a theorem what a potential must do, and checks that this one
does it. Change a bound, a condition or an update, and it says whether the proof still stands.

Below, grad(x) is the gradient of F, and grad(x, i) the sample's. value(x) is F(x) - F*, and sq and
dot are squared norms and inner products, in expectation. The quantity `distance` is sq(w - w_star),
`excess` is value(w) and `gradient` is sq(grad(w)). With `mean-`, `least-` or `average-` in front,
it is their mean or their least over w_0, ..., w_(T-1), or is taken at the mean of those iterates.
A certificate is written in variables such as x_eta, each of which says how far its symbol lies
between its limits: see `Region`.
"""

PROOFS = [({'on': ['Lipschitz', 'convex', 'bounded variance', 'domain'],
   'parameters': ['eta'],
   'when': ['eta > 0'],
   'where': {'D': 'sqrt(eps0)'},
   'start': {},
   'update': {'w': 'project(w - eta * grad(w, i))'},
   'tables': [],
   'batch': 1,
   'quantity': 'mean-excess',
   'bound': 'D ** 2 / (2 * eta * T) + eta * (G ** 2 + sigma ** 2) / 2'},
  {'limits': [['eta', 'eta > 0', '']],
   'roots': [],
   'rate': '1',
   'coefficients': {'V': {'sq(w - w_star)': '1/(2*x_eta)'}, 'k': {'1': '1'}},
   'multipliers': {'E V_next + Q <= V + B': [['x_eta/2', 'bounded gradient', 'w'],
                                             ['x_eta/2', 'bounded variance', 'w'],
                                             ['1', 'convexity', 'w_star', 'w'],
                                             ['1/x_eta',
                                              'projection',
                                              'w - eta * grad(w, i)',
                                              'w_star']]}})]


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


"""A theorem as plain text, and exact numbers that range over all the parameters that it allows."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy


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


"""One state of a method, or one update, on an arbitrary function of the class.

Whatever is not known is an atom: a vector or a number that may be anything. A vector that depends
on the sample has one atom for its mean and another, marked ~, for the rest. The two kinds are
orthogonal in expectation, so one model serves every number of components and every noise.
"""

import ast
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

import sympy


# dot(u, v) and sq(u) are expectations over the sample, and value(x) is F(x) - F*.
TANGENT = "value({x}{i}) - value({y}{i}) - dot(grad({y}{i}), {d})"
# What is not negative for any two points, by the properties that it needs. Each holds for F and,
# on average, for the components. Here d is x - y, and g is the difference of their gradients. The
# interpolation inequalities are those of Taylor, Hendrickx and Glineur (2017).
BETWEEN_POINTS = {
    "strong monotonicity": ("strong", "dot({g}, {d}) - mu*sq({d})"),
    "co-coercivity": ("smooth convex", "L*dot({g}, {d}) - sq({g})"),
    "convexity": ("convex", TANGENT),
    "strong convexity": ("strong", TANGENT + " - mu/2*sq({d})"),
    "smoothness": ("smooth", "L/2*sq({d}) - (" + TANGENT + ")"),
    "convex interpolation": ("smooth convex", TANGENT + " - sq({g})/(2*L)"),
    "strong co-coercivity": ("smooth strong", "dot({g} - mu*({d}), L*({d}) - ({g}))"),
    "strongly convex interpolation": (
        "smooth strong",
        "(L - mu)*(" + TANGENT + " - mu/2*sq({d})) - sq({g} - mu*({d}))/2",
    ),
    "smooth interpolation": ("smooth", TANGENT + " + L/2*sq({d}) - sq({g} + L*({d}))/(4*L)"),
}
OF_COMPONENTS = " of the components"
# The needs that begin with x- or y- are about the points. We choose the subgradient at w_star, and
# so bound only those at visited points.
AT_POINTS = {
    "lower bound": ("x-feasible", "value({x})"),
    "room to descend": ("smooth unconstrained", "2*L*value({x}) - sq(grad({x}))"),
    "Polyak-Lojasiewicz": ("Polyak-Lojasiewicz", "sq(grad({x})) - 2*mu*value({x})"),
    "bounded gradient": ("Lipschitz x-feasible x-visited", "G**2 - sq(grad({x}))"),
    "bounded components": ("Lipschitz finite_sum x-feasible x-visited", "G**2 - sq(grad({x}, i))"),
    "bounded variance": (
        "bounded_variance x-feasible x-visited",
        "sigma**2{per_batch} - sq(grad({x}, i) - grad({x}))",
    ),
    "optimality": ("domain convex x-feasible", "dot(grad(w_star), {x} - w_star)"),
    "projection": ("domain y-feasible", "dot({x} - project({x}), project({x}) - {y})"),
    "diameter": ("domain x-feasible y-feasible", "R**2 - sq({d})"),
    "interpolation regime": ("interpolating", "-sigma2"),
    "square": ("", "sq({x})"),
    "amount": ("x-amount", "{x}"),
}
AT_THE_START = {"eps0": "sq(w - w_star)", "Delta": "value(w)", "first": "sq(grad(w))"}


@dataclass(frozen=True)
class Linear:
    """A vector, by its atoms' names; or a form, by tuples of one number or two vectors."""

    region: Region = field(compare=False)
    terms: frozenset[tuple[Any, Any]] = frozenset()

    def summed(self, terms: Any) -> "Linear":
        total: dict[Any, Any] = {}
        for key, coefficient in terms:
            total[key] = total[key] + coefficient if key in total else coefficient
        return Linear(self.region, frozenset(term for term in total.items() if term[1]))

    def __add__(self, other: Any) -> "Linear":
        other = other if isinstance(other, Linear) else amount(self.region, other)
        return self.summed([*self.terms, *other.terms])

    def __mul__(self, factor: Any) -> "Linear":
        if isinstance(factor, Linear):
            raise NoProofError("two vectors are multiplied by dot(u, v)")
        factor = self.region.number(factor) if isinstance(factor, sympy.Expr) else factor
        return self.summed((key, coefficient * factor) for key, coefficient in self.terms)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Linear":
        return self.summed((key, -coefficient) for key, coefficient in self.terms)

    def __sub__(self, other: Any) -> "Linear":
        return self.__add__(-other)

    def __rsub__(self, other: Any) -> "Linear":
        return (-self).__add__(other)

    def __truediv__(self, divisor: Any) -> "Linear":
        return self.__mul__(1 / divisor)

    def dot(self, other: "Linear") -> "Linear":
        return self.summed(
            ((min(a, b), max(a, b)), x * y)
            for (a, x), (b, y) in product(self.terms, other.terms)
            if a.startswith("~") == b.startswith("~")
        )

    def require_defined(self) -> None:
        for _, coefficient in self.terms:
            self.region.require_defined(coefficient)

    @property
    def mean(self) -> "Linear":
        return self.summed(term for term in self.terms if not term[0].startswith("~"))

    @property
    def is_random(self) -> bool:
        return self != self.mean


def atoms(region: Region, *keys: Any) -> Linear:
    return Linear(region, frozenset((key, region.field.one) for key in keys))


def amount(region: Region, expression: Any) -> Linear:
    """Make a form of a formula in the amounts, with an atom for each product of them."""
    parts = by_parts(expression, region.theorem.amounts.values())
    if not all(
        part.is_nonnegative and part.free_symbols.isdisjoint(region.variables) for part in parts
    ):
        raise NoProofError("the bound is no sum of the problem's constants with coefficients")
    return Linear(region).summed(((str(part),), region.number(c)) for part, c in parts.items())


def written(rule: str, points: Sequence[str], batch: int) -> str:
    name = rule.removesuffix(OF_COMPONENTS)
    x, y = (f"({ast.unparse(ast.parse(text, mode='eval'))})" for text in (points[0], points[-1]))
    i, per_batch = ", i" * (name != rule), f"/{batch}" * (batch > 1)
    parts = {"d": f"{x} - {y}", "g": f"grad({x}{i}) - grad({y}{i})", "per_batch": per_batch}
    return (BETWEEN_POINTS | AT_POINTS)[name][1].format(x=x, y=y, i=i, **parts)


def _is_sample(index: str) -> bool:
    if index not in ("", "i"):
        raise NoProofError(f"the only index is i, and not {index}")
    return bool(index)


class World:
    """A state of the method: the first one, or with `feasible` any that has these invariants.

    `feasible` names the vectors that lie in the domain, and `means` gives those that are the mean
    of something in a table.
    """

    def __init__(
        self,
        region: Region,
        feasible: Collection[str] | None = None,
        means: Mapping[str, str] | None = None,
    ) -> None:
        self.region, self.theorem = region, (theorem := region.theorem)
        self.properties = {word.replace(" ", "_") for word in theorem.on}
        if self.properties & {"strongly_convex", "strongly_convex_components"}:
            self.properties |= {"strong", "convex"}
        if "sigma2" in theorem.amounts and "sigma2 <= 0" in theorem.when:
            self.properties.add("interpolating")
        if "domain" not in self.properties:
            self.properties.add("unconstrained")
        self.points: dict[Linear, str] = {}  # each under the first text that gave it
        self.of_F: list[Linear] = []  # the points at which each thing was asked for
        self.sampled: list[Linear] = []
        self.projected: list[Linear] = []
        self.known = dict(AT_THE_START) if feasible is None else {}
        functions = (self.grad, self.value, self.project, self.dot, self.sq)
        self.names: dict[str, Any] = region.names | {f"{f.__name__}()": cache(f) for f in functions}

        self.minimiser = None if theorem.is_on("nonconvex") else atoms(region, "w_star")
        if self.minimiser:
            self.name(w_star=self.minimiser, w=self.minimiser + atoms(region, "w - w_star"))
            self.known["sigma2"] = f"{theorem.batch}*sq(grad(w_star, i) - grad(w_star))"
        else:
            self.name(w=atoms(region, "w"))
        if feasible is None:
            self.name(**{name: self.vector(text) for name, text in theorem.start.items()})
        else:
            for name in sorted(theorem.start, key=lambda name: name in (means or {})):
                self.name(**{name: self._any_value(name, means or {})})
        self.feasible = [self.names[name] for name in (["w"] if feasible is None else feasible)]
        self.feasible += [self.minimiser] if self.minimiser else []

    def _any_value(self, name: str, means: Mapping[str, str]) -> Linear:
        if name in means:
            return self.vector(means[name]).mean
        is_random = name in self.theorem.tables
        if self.theorem.start[name] == "w":
            return self._unknown(f"{name} - w", is_random) + self.vector("w")
        return self._unknown(name, is_random)

    def _unknown(self, text: str, is_random: bool) -> Linear:
        return atoms(self.region, *([f"mean({text})", f"~{text}"] if is_random else [text]))

    def name(self, **vectors: Linear) -> None:
        define(self.names, vectors)
        for name, vector in vectors.items():
            self.points.setdefault(vector, name)

    def update(self) -> "World":
        """Make one update, after which each vector's new value is its name with `_next`."""
        texts = self.theorem.update.items()
        self.name(**{f"{name}_next": self.vector(text) for name, text in texts})
        return self

    def vector(self, text: str) -> Linear:
        try:
            value = evaluate(text, self.names)
        except (TypeError, ValueError, AttributeError):  # such as the power of a vector
            value = None
        if not isinstance(value, Linear) or any(type(key) is tuple for key, _ in value.terms):
            raise NoProofError(f"{text} is no vector")
        return value

    def form(self, text: str) -> Linear:
        return self.with_known(Linear(self.region) + evaluate(text, self.names))

    def with_known(self, form: Linear) -> Linear:
        """Replace each amount that is a function of the vectors by that function."""
        for key, coefficient in form.terms:
            if type(key) is not tuple:
                raise NoProofError("a vector stands where a number should")
            if len(key) == 1 and key[0] in self.known:
                form += (self.form(self.known[key[0]]) - atoms(self.region, key)) * coefficient
        return form

    def _asked(self, text: str, among: list[Linear]) -> tuple[Linear, str]:
        if (point := self.vector(text)) not in among:
            among.append(point)
        return point, self.points.setdefault(point, text)

    def grad(self, x: str, i: str = "") -> Linear:
        if not _is_sample(i):
            point, name = self._asked(x, self.of_F)
            is_level = point == self.minimiser and "unconstrained" in self.properties
            return (
                Linear(self.region) if is_level else self._unknown(f"grad({name})", point.is_random)
            )
        point, name = self._asked(x, self.sampled)
        if point.is_random and "finite_sum" in self.properties:
            return self._unknown(f"grad({name}, i)", True)
        if point.is_random or not self.properties & {"finite_sum", "bounded_variance"}:
            raise NoProofError(f"nothing is known of a sampled gradient at {name}")
        return self.grad(x) + atoms(self.region, f"~grad({name}, i)")

    def value(self, x: str, i: str = "") -> Linear:
        point, name = self._asked(x, self.sampled if _is_sample(i) else self.of_F)
        key = f"value({name}, i)" if i and point.is_random else f"value({name})"
        return Linear(self.region) if point == self.minimiser else atoms(self.region, (key,))

    def project(self, x: str) -> Linear:
        if "unconstrained" in self.properties:
            return self.vector(x)
        point, name = self._asked(x, self.projected)
        image = self._unknown(f"project({name}) - w", point.is_random) + self.vector("w")
        self.feasible.append(image)
        return image

    def dot(self, u: str, v: str) -> Linear:
        return self.vector(u).dot(self.vector(v))

    def sq(self, u: str) -> Linear:
        return self.dot(u, u)

    def is_feasible(self, text: str) -> bool:
        return self.vector(text) in self.feasible or "unconstrained" in self.properties

    def inequality(self, rule: str, *points: str) -> str | None:
        """Return a formula that this rule shows is not negative, or None if it does not apply."""
        name, x, y, has = rule.removesuffix(OF_COMPONENTS), points[0], points[-1], self.properties
        if name != rule:
            if not (self.theorem.is_on("smooth", "finite sum") and name in BETWEEN_POINTS):
                return None
            has = has if "strongly_convex_components" in has else has - {"strong"}
        tests: dict[str, Callable[[], bool]] = {
            "x-feasible": lambda: self.is_feasible(x),
            "y-feasible": lambda: self.is_feasible(y),
            "x-visited": lambda: self.vector(x) != self.minimiser,
            "x-amount": lambda: evaluate(x, self.theorem.amounts).is_nonnegative,
        }
        needs = (BETWEEN_POINTS | AT_POINTS)[name][0].split()
        applies = all(need in has or (need in tests and tests[need]()) for need in needs)
        return written(rule, points, self.theorem.batch) if applies else None

    def after(self, term: str) -> Linear:
        """Return the expectation, after the update, of a term that is a function of the state."""
        tree, states = ast.parse(term, mode="eval"), self.theorem.update.keys()
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        used, tables = {node.id for node in names}, set(self.theorem.tables)
        if used & (states - tables) and used & {"i", *tables}:
            raise NoProofError("a term of the potential mixes an iterate with a sample")
        if "grad" in used and "smooth" not in self.properties:
            raise NoProofError("a subgradient is no function of the state")
        calls = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
        for node in names:
            node.id += "_next" if node.id in states and node not in calls else ""
        renewed = self.form(ast.unparse(tree))
        if not used & tables:
            return renewed
        # The term is a mean over the table, of whose n entries only the sample's has changed.
        change: Linear = (renewed - self.form(term)) / self.names["n"]
        return self.form(term) + change


def worlds(region: Region) -> dict[str, World]:
    """Return the first state, any later one, and an update from that. Induction links them."""
    theorem, first = region.theorem, World(region)
    feasible = {"w", *(name for name, text in theorem.start.items() if text == "w")}
    feasible -= set(theorem.tables)
    while True:
        step = World(region, sorted(feasible)).update()
        if feasible == (kept := {name for name in feasible if step.is_feasible(f"{name}_next")}):
            break
        feasible = kept
    means = {}
    vectors = [name for name in theorem.start if name not in theorem.tables]
    for name, table, entry in product(vectors, theorem.tables, ("{}", "grad({}, i)")):
        old, new = entry.format(table), entry.format(f"{table}_next")
        drift = step.vector(f"{name}_next - {name} - ({new} - {old})/n")
        if not drift.terms and first.vector(name) == first.vector(old).mean:
            means[name] = old
    now, step = (World(region, sorted(feasible), means) for _ in range(2))
    return {"start": World(region), "now": now, "step": step.update()}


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


if __name__ == "__main__":
    for theorem, certificate in PROOFS:
        statement = "{quantity} <= {bound}".format(**theorem)
        try:
            check(Theorem(**theorem), Certificate(**certificate))
        except NoProofError as error:
            raise SystemExit(f"NOT PROVED: {statement}\n{error}") from None
        print(f"Proved: {statement}")
        for key, value in theorem.items():
            if value and key not in ("quantity", "bound"):
                print(f"  {key}: {value}")
