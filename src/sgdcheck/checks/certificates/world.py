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

from sgdcheck.checks.certificates.region import NoProofError, Region, by_parts, define, evaluate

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
