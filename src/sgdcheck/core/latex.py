"""A formula's LaTeX, in the order in which it was written and with every bracket that it needs."""

import ast
import re
import unicodedata
from collections.abc import Mapping
from enum import IntEnum

_NAMES = {
    "eps": r"\epsilon",
    "eps0": r"\epsilon_0",
    "sigma2": r"\sigma^2",
    "F_star": "F^*",
    "L_mean": r"\bar{L}",
    "first": r"\|\nabla F(w_0)\|^2",
}
_GREEK = re.compile(
    "alpha|beta|[Gg]amma|[Dd]elta|epsilon|zeta|eta|[Tt]heta|kappa|[Ll]ambda|mu|nu|[Xx]i|[Pp]i|rho"
    "|[Ss]igma|tau|[Pp]hi|chi|[Pp]si|[Oo]mega"
)
_ENCLOSURES = {
    "sqrt": (r"\sqrt{", "}"),
    "abs": (r"\left|", r"\right|"),
    "ceil": (r"\left\lceil ", r"\right\rceil"),
    "floor": (r"\left\lfloor ", r"\right\rfloor"),
    "log2": (r"\log_2\left(", r"\right)"),
}


class _Binding(IntEnum):
    """How firmly a piece holds together. One that is too loose for its place gets brackets."""

    SUM = 0
    FACTOR = 1
    ATOM = 2


def latex(tree: ast.expr, names: Mapping[str, str] | None = None) -> str:
    """`names` gives the LaTeX of symbols that are not written in the usual way.

    Under a key such as "dot/2" it may give a format for a function with that many arguments.
    """
    return _piece(tree, names or {})[0]


def symbol_latex(name: str, names: Mapping[str, str] | None = None) -> str:
    if known := (names or {}).get(name) or _NAMES.get(name):
        return known
    if not (parts := re.fullmatch(r"([^\W\d_]+)_?([^\W_]*)", name)):
        return r"\mathrm{" + name.replace("_", r"\_") + "}"
    head, index = parts.groups()
    if len(head) > 1:
        head = f"\\{head}" if _GREEK.fullmatch(head) else rf"\mathrm{{{head}}}"
    return f"{head}_{{{index}}}" if index else head


def in_greek(name: str) -> str:
    """Return the letter that a symbol's name spells, or else the name."""
    if not _GREEK.fullmatch(name):
        return name
    letter = name.upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    return unicodedata.lookup(f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {letter}")


def _piece(node: ast.expr, names: Mapping[str, str]) -> tuple[str, _Binding]:
    def whole(part: ast.expr) -> str:
        return _piece(part, names)[0]

    def held(part: ast.expr, needed: _Binding) -> str:
        text, binding = _piece(part, names)
        return text if binding >= needed else rf"\left({text}\right)"

    match node:
        case ast.Name(name):
            text = symbol_latex(name, names)
            return text, _Binding.FACTOR if "^" in text else _Binding.ATOM
        case ast.Constant(value):
            digits, _, exponent = repr(value).partition("e")
            if not exponent:
                return digits, _Binding.ATOM
            return rf"{digits} \cdot 10^{{{int(exponent)}}}", _Binding.FACTOR
        case ast.UnaryOp(ast.UAdd(), operand):
            return _piece(operand, names)
        case ast.UnaryOp(_, operand):
            return f"-{held(operand, _Binding.FACTOR)}", _Binding.SUM
        case ast.Call(ast.Name(name), arguments) if f"{name}/{len(arguments)}" in names:
            return names[f"{name}/{len(arguments)}"].format(*map(whole, arguments)), _Binding.FACTOR
        case ast.Call(ast.Name(name), arguments):
            opening, closing = _ENCLOSURES.get(name, (rf"\{name}\left(", r"\right)"))
            return opening + ", ".join(map(whole, arguments)) + closing, _Binding.FACTOR
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            sign = "+" if isinstance(op, ast.Add) else "-"
            return f"{whole(left)} {sign} {held(right, _Binding.FACTOR)}", _Binding.SUM
        case ast.BinOp(left, ast.Mult(), right):
            first, second = held(left, _Binding.FACTOR), held(right, _Binding.FACTOR)
            # Side by side, 2 and 3 would read as 23, and 2 and 1/2 as two and a half.
            is_number = re.match(r"(\\frac\{)*\d", second)
            return first + (r" \cdot " if is_number else " ") + second, _Binding.FACTOR
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{whole(left)}}}{{{whole(right)}}}", _Binding.FACTOR
        case ast.BinOp(left, ast.Pow(), right):
            return f"{held(left, _Binding.ATOM)}^{{{whole(right)}}}", _Binding.FACTOR
    raise AssertionError("the grammar admits nothing else")
