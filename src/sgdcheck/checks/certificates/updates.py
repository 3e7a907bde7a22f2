"""Writes a traced update as formulas in the state, which is part of the trusted translation."""

import ast
from contextlib import suppress
from fractions import Fraction
from math import isfinite
from typing import Any

from sgdcheck.checks.certificates.region import NoProofError
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import formula
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.program import ARITHMETIC, LOSS_PROXES, Start
from sgdcheck.solvers.schedules import Piecewise, Written
from sgdcheck.solvers.tracing import Tape, Traced

CHANGING = "its step size or another coefficient changes along the run"
_ARITHMETIC = ("add", "subtract", "multiply", "divide", "power", "negative", "square", "sqrt")
_SYNTAX = {name: ARITHMETIC[name] for name in _ARITHMETIC} | {
    "symbol": "{detail}",
    "vector": "{detail}",
    "n": "n",
    "grad": "grad({}, i)",
    "full_grad": "grad({})",
    "project": "project({})",
    "prox": "project({})",  # a class with a regulariser is refused
}
_IN_WORDS = {"where": "a choice or a coin", **dict.fromkeys(LOSS_PROXES, "the prox of a loss")}
_STARTS = {
    Start.ITERATE: "w",
    Start.ZERO: "0*w",
    Start.GRADIENT: "grad(w)",
    Start.ZERO_TABLE: "0*w",
    Start.GRADIENT_TABLE: "grad(w, i)",
}
_LONGEST_TEXT, _LARGEST_DENOMINATOR = 2000, 10**6


class Writer:
    """Writes a method as the `start` and `update` of a theorem. The tape holds its stand-ins."""

    def __init__(self, method: Method, tape: Tape, is_exact: bool) -> None:
        try:
            self.program = program = method.traced(tape)
        except InputError:
            raise NoProofError("its update needs numbers for its parameters") from None
        self._is_exact, self._schedule, results = is_exact, method.schedule, dict(program.results)
        # A table that holds only sampled gradients is written as the points where they were taken.
        self._of_points = {
            name: operation.arguments[0]
            for name, start in program.vectors
            if start == Start.GRADIENT_TABLE and name in results
            if (operation := program.operations[results[name]]).name == "grad"
        }
        self.start = {n: "w" if n in self._of_points else _STARTS[x] for n, x in program.vectors}
        new = {
            name: _tidy(self._text(place)) for name, place in (results | self._of_points).items()
        }
        self.update = {name: new.get(name, name) for name in ("w", *self.start)}

    def definition(self, how: Any) -> str | None:
        """Write a formula, a number or a stand-in, and return None for anything else."""
        with suppress(NoProofError):
            return _tidy(self._number(Written(how, {}) if isinstance(how, str) else how))
        return None

    def _number(self, value: Any) -> str:
        match value:
            case Traced():
                return self._text(value.place)
            case Piecewise((number,), _) | (int() | float() as number):
                return _exact(number)
            case Written(text) if "t" not in formula(text).names:
                return f"({ast.unparse(formula(text).tree)})"
        raise NoProofError(CHANGING)

    def _text(self, place: int) -> str:
        name, arguments, _, detail = self.program.operations[place]
        if name == "constant":
            return _exact(self.program.constants[detail])
        if name in ("eta", "schedule"):
            return self._number(self._schedule if name == "eta" else None)
        if name == "entry":
            return f"grad({detail}, i)" if detail in self._of_points else str(detail)
        if name not in _SYNTAX:
            raise NoProofError(f"the method uses {_IN_WORDS.get(name, name)}")
        syntax = _SYNTAX["full_grad" if name == "grad" and self._is_exact else name]
        if len(text := syntax.format(*map(self._text, arguments), detail=detail)) > _LONGEST_TEXT:
            raise NoProofError("its update is too long")
        return text


def _tidy(text: str) -> str:
    return ast.unparse(ast.parse(text))


def _exact(number: float) -> str:
    """Write a float as the plain fraction that rounds to it, if there is one, such as 1/3."""
    if not isfinite(number):
        raise NoProofError("the method has a number that is not finite")
    near = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return f"({near if float(near) == number else float(number)})"
