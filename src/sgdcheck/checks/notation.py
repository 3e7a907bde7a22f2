"""Writes a method's update as an algorithm box, from the source of its function.

Whatever has no usual notation, such as a loop or a helper, is shown as the code itself.
"""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from sgdcheck.checks.method_runs import MethodRuns
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import RELATION_LATEX, formula
from sgdcheck.core.grammar import RELATIONS
from sgdcheck.core.latex import latex, symbol_latex
from sgdcheck.problems.classes import Word
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.parts import bare_source, dependencies
from sgdcheck.solvers.program import Start
from sgdcheck.solvers.samplers import Cyclic, Reshuffled, Uniform, Weighted

# By a function's name and its number of arguments.
_CALLS = {
    ("grad", 1): r"\nabla F({})",
    ("grad", 2): r"\nabla f_{{{1}}}({0})",
    ("value", 1): "F({})",
    ("value", 2): "f_{{{1}}}({0})",
    ("project", 1): r"\Pi\left({}\right)",
    ("prox", 2): r"\mathrm{{prox}}_{{{1} h}}\left({0}\right)",
    ("prox_loss", 2): r"\mathrm{{prox}}_{{{1} F}}\left({0}\right)",
    ("prox_loss", 3): r"\mathrm{{prox}}_{{{1} f_{{{2}}}}}\left({0}\right)",
    ("excess", 1): r"\left(F({})-F^*\right)",
    ("coin", 1): r"\mathrm{{Bernoulli}}\left({}\right)",
    ("noise", 0): r"\mathcal{{N}}(0, I)",
    ("mean", 1): r"\frac{{1}}{{n}}\sum_i {}",
    ("row_norm2", 1): r"\|a_{{{}}}\|^2",
    ("norm", 1): r"\|{}\|",
    ("where", 3): r"\begin{{cases}}{1} & \text{{if }} {0} \\ {2} & \text{{else}}\end{{cases}}",
}
_OF_FORMULAS = {"minimum": "min", "maximum": "max"} | {
    name: name for name in ("sqrt", "exp", "log", "floor", "ceil", "abs", "min", "max")
}
_STARTS = {
    Start.ITERATE: "{} = w_0",
    Start.ZERO: "{} = 0",
    Start.GRADIENT: r"{} = \nabla F(w_0)",
    Start.ZERO_TABLE: "{}_{{j}} = 0",
    Start.GRADIENT_TABLE: r"{}_{{j}} = \nabla f_j(w_0)",
}
_NO_NOTATION = (NotImplementedError, OSError, TypeError, SyntaxError, InputError, IndexError)


def algorithm_box(runs: MethodRuns, notation: Mapping[str, str]) -> dict[str, Any]:
    """Describe how the method starts, draws and updates, and how its parameters are set."""
    method, has_domain = runs.example[1], Word.DOMAIN in runs.of
    if "b2" in method.program.scalars:  # AdaGrad's squared denominator
        notation = {"b2": "b^2", **notation}
    program, writer = method.program, _Writer(dict(notation), has_domain)
    update = program.rule.update if program.rule else method.algorithm.update
    box: dict[str, Any] = {"draw": _draw(runs, method), "lines": [], "settings": [], "code": {}}
    box["start"] = [
        _STARTS[start].format(writer.symbol(name))
        if isinstance(start, Start)
        else f"{writer.symbol(name)} = {latex(formula(str(start)).tree, notation)}"
        for name, start in method.algorithm.state.items()
    ]
    parts: dict[str, tuple[Any, Callable[[Any], Iterator[str]]]] = {
        "lines": (update, writer.assignments)
    }
    if inspect.isfunction(runs.build) and "sgdcheck.solvers" not in str(runs.build.__module__):
        parts["settings"] = runs.build, writer.settings
    for key, (function, written) in parts.items():
        try:
            box[key] = list(written(function))
        except _NO_NOTATION:
            with suppress(OSError):  # it was typed at a prompt, and has no source
                box["code"][key] = bare_source(function)
    return box


def returned(function: Callable[..., Any], notation: Mapping[str, str]) -> str:
    """Return the LaTeX of what a quantity returns, or else of its name."""
    with suppress(*_NO_NOTATION):
        *lines, last = _body(function)
        writer = _Writer(dict(notation), True)
        for line in lines:
            match line:
                case ast.Assign([ast.Name(name)], value) if name not in writer.defined:
                    writer.defined[name] = value
                case _:
                    raise NotImplementedError
        if isinstance(last, ast.Return) and last.value:
            return writer.written(last.value)
    return symbol_latex(function.__name__, notation)


def _draw(runs: MethodRuns, method: Method) -> str:
    sampler = method.sampler
    if not (runs.of.is_noisy and sampler.batch):
        return "Gradients are exact, so that fᵢ is F."
    if Word.FINITE_SUM not in runs.of:
        return "Each update draws an unbiased estimate ∇fᵢ of the gradient."
    if isinstance(sampler, Weighted):
        scaled = ", and divides its gradient by n pᵢ" * sampler.corrected
        return f"Each update draws the component i with probability pᵢ{scaled}."
    drawn = "one component i" if sampler.batch == 1 else "a batch i of components"
    if isinstance(sampler, Reshuffled | Cyclic):
        order = "a new random" if sampler.random else "the same"
        return f"Each update takes {drawn}, in {order} order for each pass."
    is_distinct = isinstance(sampler, Uniform) and not sampler.replace
    return f"Each update draws {drawn} uniformly{', without repeats' * is_distinct}."


def _body(function: Any) -> list[ast.stmt]:
    (tree,) = ast.parse(bare_source(function)).body
    if isinstance(tree, ast.FunctionDef):
        return tree.body[ast.get_docstring(tree) is not None :]
    assert isinstance(tree, ast.Expr) and isinstance(tree.value, ast.Lambda)
    return [ast.Return(tree.value.body)]


def _result(function: Any) -> ast.expr:
    match _body(function):
        case [ast.Return(ast.expr() as value)]:
            return value
    raise NotImplementedError


def _is_in_order(line: Any) -> bool:
    """Say whether a simultaneous assignment means the same when it is made part by part."""
    targets, values = line.targets[0].elts, line.value.elts
    return not any(
        ast.unparse(target) in ast.unparse(later)
        for k, target in enumerate(targets)
        for later in values[k + 1 :]
    )


@dataclass
class _Writer:
    """Turns each part that a formula cannot hold into a name, whose LaTeX it notes."""

    names: dict[str, str]
    has_domain: bool
    parts: dict[str, str] = field(default_factory=dict)
    defined: dict[str, ast.expr] = field(default_factory=dict)  # local names, to be written out

    def symbol(self, name: str) -> str:
        return symbol_latex(name, self.names)

    def written(self, node: ast.expr) -> str:
        return latex(self._formula(node), self.names | self.parts)

    def assignments(self, function: Any) -> Iterator[str]:
        for line in _body(function):
            match line:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if _is_in_order(line):
                    for target, value in zip(targets, values, strict=True):
                        yield rf"{self.written(target)} &\leftarrow {self.written(value)}"
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    yield rf"{self.written(target)} &\leftarrow {self.written(value)}"
                case ast.AugAssign(target, op, value):
                    new = self.written(ast.BinOp(target, op, value))
                    yield rf"{self.written(target)} &\leftarrow {new}"
                case _:
                    raise NotImplementedError

    def settings(self, build: Any) -> Iterator[str]:
        """Equate each parameter of the algorithm with what the method's function passes for it."""
        if not isinstance(call := _result(build), ast.Call):
            raise NotImplementedError
        root, *path = ast.unparse(call.func).split(".")
        made: Any = dependencies(build).get(root)
        for attribute in path:
            made = getattr(made, attribute)
        given = inspect.signature(made).bind(
            *call.args, **{str(k.arg): k.value for k in call.keywords}
        )
        for name, value in given.arguments.items():
            left = self.symbol("eta" if name in ("step", "relaxation") else name)
            if name != "sampler" and left != (right := self.written(value)):
                yield f"{left} = {right}"
            elif name == "sampler" and isinstance(value, ast.Call) and value.args:
                raise NotImplementedError

    def _named(self, text: str) -> ast.expr:
        self.parts[name := f"part {len(self.parts)}"] = text
        return ast.Name(name)

    def _formula(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(name) if name in self.defined:
                others = {key: value for key, value in self.defined.items() if key != name}
                return replace(self, defined=others)._formula(self.defined[name])
            case ast.Name() | ast.Constant(int() | float()):
                return node
            case ast.Constant(str() as text):
                return formula(text).tree
            case ast.Lambda(_, body):
                return self._formula(body)
            case ast.Attribute(ast.Name(), name):
                return self._named("w^*") if name == "w_star" else ast.Name(name)
            case ast.Subscript(table, index):
                return self._named(f"{self.written(table)}_{{{self.written(index)}}}")
            case ast.Tuple(items):
                return self._named(rf"\left({', '.join(map(self.written, items))}\right)")
            case ast.UnaryOp(ast.USub() as op, operand):
                return ast.UnaryOp(op, self._formula(operand))
            case ast.BinOp(left, ast.MatMult(), right):
                u, v = self.written(left), self.written(right)
                return self._named(rf"\|{u}\|^2" if u == v else rf"\langle {u}, {v}\rangle")
            case ast.BinOp(left, ast.Mod(), right):
                return self._named(rf"({self.written(left)} \bmod {self.written(right)})")
            case ast.BinOp(
                left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow() as op, right
            ):
                return ast.BinOp(self._formula(left), op, self._formula(right))
            case ast.Compare(left, [op], [right]) if type(op) in RELATIONS:
                sign = RELATION_LATEX[RELATIONS[type(op)]]
                return self._named(f"[{self.written(left)} {sign} {self.written(right)}]")
            case ast.Call(ast.Attribute(_, "sum"), [ast.BinOp(u, ast.Pow(), ast.Constant(2))], []):
                return self._named(rf"\|{self.written(u)}\|^2")
            case ast.Call(ast.Attribute(_, "project"), [point], []) if not self.has_domain:
                return self._formula(point)
            case ast.Call(ast.Attribute(_, name) | ast.Name(name), arguments, []):
                if name in _OF_FORMULAS:
                    return ast.Call(
                        ast.Name(_OF_FORMULAS[name]), [*map(self._formula, arguments)], []
                    )
                if template := _CALLS.get((name, len(arguments))):
                    return self._named(template.format(*map(self.written, arguments)))
        raise NotImplementedError
