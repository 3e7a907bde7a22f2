"""Finds everything that a plain function depends on: helpers, constants and modules."""

import ast
import inspect
import textwrap
from itertools import chain
from types import CodeType, FunctionType, ModuleType

from sgdcheck.core.arrays import Part


def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that the code names, in its inner functions too."""
    inner = (names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return tuple(dict.fromkeys(chain(code.co_names, *inner)))


def dependencies(function: Part) -> dict[str, object]:
    """The closed-over and global values that the function names."""
    assert isinstance(function, FunctionType)
    code, cells = function.__code__, function.__closure__ or ()
    space = function.__globals__
    found = {name: space[name] for name in names_in(code) if name in space}
    return found | {
        name: cell.cell_contents for name, cell in zip(code.co_freevars, cells, strict=True)
    }


def definitions(*functions: Part) -> list[str]:
    """Source for the functions and all that they use, without annotations, for a script."""
    written: dict[str, str] = {}

    def write(name: str, value: object) -> None:
        if name in written or name in ("np", "itertools"):
            return
        written[name] = ""
        if isinstance(value, FunctionType):
            source = _bare_source(value)
            for other, dependency in dependencies(value).items():
                if other in source:  # and not in an annotation alone
                    write(other, dependency)
            alias = f"\n{name} = {value.__name__}" if name != value.__name__ else ""
            written[name] = source + alias
        elif isinstance(value, ModuleType):
            written[name] = f"import {value.__name__} as {name}"
        elif callable(value):
            module = getattr(value, "__module__", "numpy")
            written[name] = f"from {module} import {getattr(value, '__name__', name)} as {name}"
        else:
            written[name] = f"{name} = {value.tolist() if hasattr(value, 'tolist') else value!r}"

    for function in functions:
        write(function.__name__, function)
    return list(written.values())


def _bare_source(function: FunctionType) -> str:
    """Keeps the comments, which unparsing the whole tree would lose."""
    source = textwrap.dedent(inspect.getsource(function))
    lines = source.splitlines()
    headers = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    for node in sorted(headers, key=lambda node: -node.lineno):
        for argument in node.args.args:
            argument.annotation = None
        last = (node.returns or node.args.args[-1]).end_lineno or node.lineno
        while (
            not lines[last - 1].split("#")[0].rstrip().endswith(":") and last < node.body[0].lineno
        ):
            last += 1
        header = f"{' ' * node.col_offset}def {node.name}({ast.unparse(node.args)}):"
        lines[node.lineno - 1 : last] = [header]
    return "\n".join(lines)
