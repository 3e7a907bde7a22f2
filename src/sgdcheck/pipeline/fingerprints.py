"""A digest of all that decides a job's result, apart from its input files.

The machinery counts by the text of its modules, with all that they import. A paper's code and a
user's count by value: a function is its instructions and whatever it names. So one module can hold
an experiment, a bound and a title, and an edit to one of them leaves the others' digests alone.
"""

import hashlib
import platform
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import requires, version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import grimp

from sgdcheck.core.storage import LIBRARIES, PACKAGE, sha256
from sgdcheck.engine.parts import dependencies, names_in


def fingerprint(stage: str, *values: object) -> str:
    pieces = [code_digest(f"sgdcheck.pipeline.stages.{stage}"), _described(values, (), {})]
    return hashlib.sha256(repr(pieces).encode()).hexdigest()[:12]


def without(declared: Any, *names: str) -> dict[str, Any]:
    """The other fields of a data class."""
    return {f.name: getattr(declared, f.name) for f in fields(declared) if f.name not in names}


@cache
def code_digest(module: str) -> str:
    """Changes with the text of this module, of all that it imports, and with the libraries."""
    closure = sorted({module, *_graph().find_upstream_modules(module)})
    parts = [*map(_module_checksum, closure), *versions().values()]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()


@cache
def source_digest(*folders: Path, kinds: tuple[str, ...] = ("*.py", "*.j2", "*.toml")) -> str:
    """Of every module, template and table in the package and in these folders."""
    paths = {p for folder in (PACKAGE, *folders) for kind in kinds for p in folder.rglob(kind)}
    return hashlib.sha256(" ".join(sorted(map(sha256, paths))).encode()).hexdigest()[:16]


@cache
def versions() -> dict[str, str]:
    """Of Python, of every library that sgdcheck asks for, and of numba's compiler."""
    needed = (line for line in requires("sgdcheck") or () if "extra ==" not in line)
    names = sorted([*(re.split(r"[^\w-]", line)[0] for line in needed), "llvmlite"])
    return {"python": platform.python_version()} | {name: version(name) for name in names}


def _described(thing: Any, names: tuple[str, ...], met: dict[int, tuple[int, Any]]) -> Any:
    """As plain data. `names` are those that the code at hand uses, and may look up in a module."""
    if thing is None or thing is ... or isinstance(thing, str | int | float | complex):
        return thing
    if isinstance(thing, bytes):
        return hashlib.sha256(thing).hexdigest()
    if isinstance(thing, tuple | list):
        return [_described(item, names, met) for item in thing]
    if isinstance(thing, set | frozenset):
        return _described(sorted(thing, key=repr), names, met)
    if isinstance(thing, Mapping):
        return _described(list(thing.items()), names, met)
    if isinstance(thing, CodeType):
        parts = thing.co_code, thing.co_varnames, thing.co_names, thing.co_consts
        return _described(parts, (), met)
    if isinstance(thing, ModuleType):
        return _version_of(thing.__name__) or [
            _described(vars(thing)[name], tuple(other for other in names if other != name), met)
            for name in names
            if name in vars(thing)
        ], thing.__name__
    if id(thing) in met:
        return "as before", met[id(thing)][0]
    met[id(thing)] = len(met), thing
    if isinstance(thing, type):
        return thing.__name__, _version_of(thing.__module__) or _described(_body(thing), names, met)
    # A cached or compiled function stands for the one that it wraps.
    if isinstance(plain := getattr(thing, "__wrapped__", thing), FunctionType):
        return _described(_parts(plain), names_in(plain.__code__), met)
    state = (type(thing), without(thing)) if is_dataclass(thing) else _state(thing)
    return _described(state, names, met)


def _parts(function: FunctionType) -> Any:
    code, known = function.__code__, _version_of(function.__module__)
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    own = (known, function.__qualname__, cells) if known else (code, dependencies(function))
    imported_late = [_version_of(name) for name in code.co_names if name.startswith("sgdcheck.")]
    return own, imported_late, function.__defaults__, function.__kwdefaults__


def _body(kind: type) -> Any:
    """A class's bases, methods and plain values."""
    values = {name: getattr(value, "fget", value) for name, value in vars(kind).items()}
    return kind.__bases__, {
        name: value
        for name, value in values.items()
        if isinstance(value, FunctionType) or not name.startswith(("__", "_abc_"))
    }


def _state(thing: Any) -> Any:
    """What `copy` would rebuild it from. Failing that its text, which mostly makes jobs rerun."""
    try:
        recipe = thing.__reduce_ex__(4)
    except TypeError:
        return repr(thing)
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


@cache
def _version_of(module: str | None) -> str | None:
    """None for a module that counts by value."""
    if str(module).startswith(("sgdcheck.papers.", "sgdcheck.advisor.")):
        return None
    if module in _graph().modules:
        return code_digest("sgdcheck.api" if module == "sgdcheck" else module)
    file = getattr(sys.modules.get(str(module)), "__file__", None)
    return None if file and not file.startswith(LIBRARIES) else "library"


@cache
def _graph() -> grimp.ImportGraph:
    return grimp.build_graph("sgdcheck", cache_dir=None)


@cache
def _module_checksum(module: str) -> str:
    stem = PACKAGE.joinpath(*module.split(".")[1:])
    return sha256(stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py"))
