"""What may stand in a formula: numbers, symbols, arithmetic and a few functions. Nothing is run."""

import ast
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from sgdcheck.core.errors import InputError

FUNCTIONS = ("log", "log2", "exp", "sqrt", "abs", "ceil", "floor", "cos", "min", "max")
RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=="}
LONGEST_TEXT = 600
DEEPEST_NESTING = 60


def parse(text: str) -> ast.expr:
    """Return the syntax tree of an arithmetic expression; `^` means a power."""
    tree = syntax(text)
    _check(tree, text, depth=0)
    return tree


def parse_comparisons(text: str) -> Iterator[tuple[str, str, str]]:
    """Split `a < b <= c and d == e` into (left, relation, right) for each comparison."""
    tree = syntax(text)
    is_conjunction = isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And)
    for part in tree.values if is_conjunction and isinstance(tree, ast.BoolOp) else [tree]:
        if not isinstance(part, ast.Compare) or any(type(op) not in RELATIONS for op in part.ops):
            raise InputError(
                f"{text!r} is not a condition: compare with <, <=, >, >= or ==, and join with 'and'"
            )
        sides = [ast.unparse(side) for side in (part.left, *part.comparators)]
        for left, op, right in zip(sides, part.ops, sides[1:], strict=False):
            yield left, RELATIONS[type(op)], right


def names(tree: ast.expr) -> set[str]:
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and id(n) not in called}


def require_known(used: Collection[str], known: Collection[str], text: str) -> None:
    if unknown := sorted(set(used) - set(known)):
        raise InputError(f"unknown symbol {', '.join(unknown)} in {text!r}")


def syntax(text: str) -> ast.expr:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"a formula may have at most {LONGEST_TEXT} characters")
    try:
        return ast.parse(" ".join(text.replace("^", "**").split()), mode="eval").body
    except (SyntaxError, ValueError) as error:
        reason = error.msg if isinstance(error, SyntaxError) else error
        raise InputError(
            f"cannot read {text!r}: {reason} (write products with *, and equality as ==)"
        ) from None


def _check(node: ast.expr, text: str, depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise InputError(f"{text!r} is nested too deeply")
    children: list[ast.expr]
    match node:
        case ast.Name():
            children = []
        case ast.Constant(value) if _is_number(value):
            children = []
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
            children = [operand]
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow(), right):
            children = [left, right]
        case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
            if not arguments or (len(arguments) > 1) != (name in ("min", "max")):
                raise InputError(f"{name} has the wrong number of arguments in {text!r}")
            children = list(arguments)
        case _:
            raise InputError(
                f"{ast.unparse(node)!r} is not arithmetic: use numbers, symbols, + - * / ** "
                f"and the functions {', '.join(FUNCTIONS)}"
            )
    for child in children:
        _check(child, text, depth + 1)


def _is_number(value: object) -> bool:
    return type(value) in (int, float) and isinstance(value, int | float) and abs(value) < 1e300


@contextmanager
def listing(symbols: Mapping[str, str]) -> Iterator[None]:
    """Add the symbols to any complaint about a formula."""
    try:
        yield
    except InputError as error:
        known = "".join(f"\n  {name:9} {meaning}" for name, meaning in symbols.items())
        raise InputError(f"{error}. The symbols are:{known}") from None
