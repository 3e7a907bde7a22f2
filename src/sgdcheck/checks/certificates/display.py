"""Writes a proof for people to read, and as a script that checks it alone."""

import ast
import copy
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pprint import pformat
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from sgdcheck.checks.certificates import obligations, region, signs, world
from sgdcheck.checks.certificates.obligations import (
    SIZES,
    Certificate,
    doubled_matrix,
    first_time,
    gram_blocks,
    remainders,
    split,
)
from sgdcheck.checks.certificates.region import Region, Theorem, evaluate
from sgdcheck.checks.certificates.world import Linear, written
from sgdcheck.core.latex import latex, symbol_latex

# A proof is displayed if it has no more inequalities, and no longer formula, than these.
_MOST_LINES, _LONGEST_TEXT = 12, 200
_CALLS = {
    "sq/1": r"\|{}\|^2",
    "dot/2": r"\langle {}, {}\rangle",
    "grad/1": r"\nabla F({})",
    "grad/2": r"\nabla f_i({})",
    "value/1": "F({})",
    "value/2": "f_i({})",
    "project/1": r"\Pi({})",
    "mean/1": r"\mathbb{{E}}[{}]",
}
_SIGNS = {"_next": "^+", ">=": r"\geq", "<=": r"\leq", "E ": r"\mathbb{E}"}
_CONCLUSIONS = {
    "geometric": "The potential V shrinks by the factor r at each update, so Q is in expectation "
    "at most B plus A times the t-th power of r.",
    "last": "The potential tU + V never rises, so Q is in expectation at most B + A/(t + c).",
    "mean": "The potential V pays for each Q, so their mean is in expectation at most "
    "B + A/(T + c).",
}
_SCRIPT = '''"""A proof by a Lyapunov certificate, which this script checks exactly.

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

PROOFS = {proofs}
{checker}

if __name__ == "__main__":
    for theorem, certificate in PROOFS:
        statement = "{{quantity}} <= {{bound}}".format(**theorem)
        try:
            check(Theorem(**theorem), Certificate(**certificate))
        except NoProofError as error:
            raise SystemExit(f"NOT PROVED: {{statement}}\\n{{error}}") from None
        print(f"Proved: {{statement}}")
        for key, value in theorem.items():
            if value and key not in ("quantity", "bound"):
                print(f"  {{key}}: {{value}}")
'''


def script(proofs: Sequence[tuple[Theorem, Certificate]]) -> str:
    sources = (inspect.getsource(module) for module in (signs, region, world, obligations))
    alone = (re.sub(r"from sgdcheck\S* import (\([^)]*\)|.*)\n", "", text) for text in sources)
    data = pformat([(asdict(a), asdict(b)) for a, b in proofs], width=100, sort_dicts=False)
    return _SCRIPT.format(proofs=data, checker="".join(f"\n\n{text}" for text in alone))


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Add(self, expr: Any, order: Any = None) -> str:
        """Put a positive term first, as in 1 - eta*L."""
        terms = sorted(expr.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
        return " + ".join(map(self.doprint, terms)).replace("+ -", "- ")


class _Writer:
    """Writes the region's numbers in the theorem's own symbols."""

    def __init__(self, of: Region, certificate: Certificate, notation: Mapping[str, str]) -> None:
        facts = (fact for facts in certificate.multipliers.values() for fact in facts)
        used = (x for _, rule, *points in facts if rule not in ("square", "amount") for x in points)
        others = dict.fromkeys(x for x in used if not x.isidentifier())
        self.points = {x: f"y{k or ''}" for k, x in enumerate(others)}
        self.points[of.theorem.update["w"]] = "w_next"
        self.region, self.inverse = of, dict[Any, Any]()
        for name, variable in zip(of.symbols, of.variables, strict=True):
            low, moving = sympy.expand(of.names[name]).as_independent(variable, as_Add=True)
            width, power = sympy.factor(moving).as_coeff_exponent(variable)
            symbol = sympy.Symbol(name, positive=True)
            share = ((symbol - low) / width) ** (1 / power) if width else sympy.S.One
            self.inverse[variable] = share.xreplace(self.inverse)
        after = {f"{n}_next": f"{symbol_latex(n, notation)}^+" for n in of.theorem.update}
        self.notation = {**_CALLS, **after, "w_star": "w^*", **notation}

    def number(self, value: Any) -> str:
        """Factor a number, and write each factor so that it is positive where that can be told."""
        constant, total = sympy.S.One, sympy.S.One
        for polynomial, side in ((value.numer, 1), (value.denom, -1)):
            leading, factors = polynomial.factor_list()
            constant *= sympy.Rational(leading.numerator, leading.denominator) ** side
            for factor, power in factors:
                sign = self.region.sign(self.region.field(factor), only_for=()) or 1
                plain = sympy.together((sign * factor).as_expr().xreplace(self.inverse))
                constant, total = constant * sign**power, total * plain ** (side * power)
        return str(_Printer().doprint(constant * total))

    def sum(self, terms: Sequence[tuple[Any, str]]) -> str:
        parts = (f"{_as_factor(self.number(c))}{text}" for c, text in terms if c)
        return " + ".join(parts).replace("+ -", "- ") or "0"

    def amount(self, form: Linear) -> str:
        return self.sum([(c, key) for (key,), c in sorted(form.terms)])

    def squares(self, form: Linear) -> str:
        """Complete the squares. A fixed and a random vector of the same weight make one."""
        terms, found = dict(form.terms), list[tuple[Any, dict[str, Any]]]()
        for names in gram_blocks(terms):
            matrix = doubled_matrix(terms, names, self.region.field.zero)
            partners = dict(found)
            for k in range(len(names)):
                if not (pivot := (row := matrix[k])[k]):
                    continue
                if (vector := partners.pop(pivot / 2, None)) is None:
                    found.append((pivot / 2, vector := {}))
                for name, c in zip(names, row, strict=True):
                    for sign, piece in self._pieces(name):
                        vector[piece] = vector.get(piece, 0) + sign * c / pivot
                matrix = [
                    [entry - line[k] * c / pivot for entry, c in zip(line, row, strict=True)]
                    for line in matrix
                ]
        vectors = ((weight, [(c, f"({x})") for x, c in vector.items()]) for weight, vector in found)
        return self.sum([(weight, f"sq({self.sum(vector)})") for weight, vector in vectors])

    def _pieces(self, atom: str) -> list[tuple[int, str]]:
        if (text := atom.removeprefix("~")) == atom:
            return [(1, atom)]
        if text == "grad(w_star, i)" and not self.region.theorem.is_on("domain"):
            return [(1, text)]
        is_unbiased = text in ("grad(w, i)", "grad(w_star, i)")
        return [(1, text), (-1, text.replace(", i", "") if is_unbiased else f"mean({text})")]

    def both(self, text: str) -> dict[str, str]:
        """Write a formula as text and as LaTeX, with the points under their short names."""
        tree = ast.parse(text, mode="eval").body
        short = {
            id(node): ast.Name(name)
            for node in ast.walk(tree)
            if node is not tree and (name := self.points.get(ast.unparse(node)))
        }
        tree = copy.deepcopy(tree, memo=short)
        return {"text": _compact(ast.unparse(tree)), "latex": latex(tree, self.notation)}


def _compact(text: str) -> str:
    return re.sub(r" ([*/]+) ", r"\1", text)


def _as_factor(text: str) -> str:
    is_sum = isinstance(getattr(ast.parse(text, mode="eval").body, "op", None), ast.Add | ast.Sub)
    return {"1": "", "-1": "-"}.get(text, f"({text})*" if is_sum else f"{text}*")


def displayed(
    theorem: Theorem, certificate: Certificate, notation: Mapping[str, str]
) -> dict[str, Any]:
    """Return the proof as plain data. Where it is long, that holds only its conditions."""
    of = Region(theorem, certificate.limits, certificate.roots)
    writer, bound = _Writer(of, certificate, notation), split(of)
    limits = [_compact(text) for _, *texts in certificate.limits for text in texts if text]
    limits += [f"t >= {first}"] if (first := first_time(theorem)) > 1 else []
    limits += ["sigma2 = 0"] if "sigma2 <= 0" in theorem.when else []
    limits += ["L = L_F"] if theorem.where.get("L_F") == "L" else []
    facts = {
        name: [fact for fact in facts if fact[1] != "square"]
        for name, facts in certificate.multipliers.items()
    }
    shown = {"when": limits, "inequalities": sum(map(len, facts.values())), "steps": []}

    def scaled(text: str) -> Any:
        return of.number(evaluate(f"({text})/({certificate.coefficients['k']['1']})", of.names))

    def steps(used: Certificate) -> Iterator[dict[str, Any]]:
        for name, remainder in remainders(of, used):
            lines = [
                writer.both(written(rule, points, theorem.batch))
                | {"rule": rule, "times": writer.both(writer.number(scaled(multiplier)))}
                for multiplier, rule, *points in used.multipliers.get(name, ())
            ]
            rest = writer.both(writer.squares(remainder * scaled("1")))
            yield {"goal": name, "goal_latex": _goal_latex(name), "lines": lines, "rest": rest}

    is_geometric = theorem.quantity in SIZES and bound.shift is None
    letters = {name: text for text, name in writer.points.items() if name != "w_next"} | {
        "Q": SIZES[theorem.quantity.rpartition("-")[2]],
        "A": writer.amount(bound.falling),
        "B": writer.amount(bound.floor),
    }
    number = of.number(evaluate(certificate.rate, of.names)) if is_geometric else bound.shift
    letters["r" if is_geometric else "c"] = writer.number(number or of.field.zero)
    for letter in sorted(certificate.coefficients.keys() - {"k"}):
        terms = certificate.coefficients[letter].items()
        letters[letter] = writer.sum([(scaled(c), f"({term})") for term, c in terms])
    multipliers = [writer.number(scaled(fact[0])) for each in facts.values() for fact in each]
    texts = [*letters.values(), *multipliers]
    is_long = len(multipliers) > _MOST_LINES or max(map(len, texts)) > _LONGEST_TEXT
    if is_long or letters.keys() & {*theorem.parameters, *theorem.update}:
        return shown
    # The squares that the search has used may read better as they are, or completed anew.
    ways = zip(steps(certificate), steps(replace(certificate, multipliers=facts)), strict=True)
    shortest = [min(pair, key=lambda step: len(str(step))) for pair in ways]
    form = "geometric" if is_geometric else "last" if theorem.quantity in SIZES else "mean"
    return shown | {
        "letters": {name: writer.both(text) for name, text in letters.items()},
        "steps": [
            s | {"rest": None} if len(s["rest"]["text"]) > _LONGEST_TEXT else s for s in shortest
        ],
        "conclusion": _CONCLUSIONS[form],
    }


def _goal_latex(goal: str) -> str:
    for plain, typeset in _SIGNS.items():
        goal = goal.replace(plain, typeset)
    return goal
