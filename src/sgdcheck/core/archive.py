"""Data classes as an NPZ file: their arrays by name, and the rest as JSON in the member `index`.

Opening one runs nothing that it holds. It can only name the types and functions listed here.
"""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from pkgutil import resolve_name
from types import FunctionType
from typing import Any

import numpy as np

from sgdcheck.core.errors import InputError
from sgdcheck.core.storage import FORMAT_VERSION, DamagedFileError, atomic, check_version

# None of these reads a file, or turns text into code.
_NAMEABLE = (
    *("sgdcheck.problems.*", "sgdcheck.experiments.*", "sgdcheck.evidence.*", "sgdcheck.claims.*"),
    *("sgdcheck.papers.*", "papers.*", "sgdcheck.datasets.prepared:*", "sgdcheck.engine.run:*"),
    *(f"sgdcheck.methods.{name}:*" for name in ("samplers", "schedules", "sgd", "adagrad")),
    *("sgdcheck.methods.kaczmarz:*", "sgdcheck.methods.method:Method"),
    *("sgdcheck.advisor.candidates:Candidate", "sgdcheck.advisor.trials:Tried"),
)
_SPARSE = ("data", "indices", "indptr", "shape")


def save(path: Path, content: Mapping[str, Any]) -> None:
    arrays: dict[str, Any] = {}
    places: dict[int, tuple[str, object]] = {}  # holds on to each object, so that its id stays
    taken = {"index"}

    def encoded(value: Any, place: str) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, Mapping):
            return {key: encoded(item, f"{place}/{key}") for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [encoded(item, f"{place}/{_label(item, k)}") for k, item in enumerate(value)]
        if isinstance(value, frozenset):
            return {"@set": sorted(value)}
        if isinstance(function := getattr(value, "update", value), FunctionType):
            return {"@function": _name(function)}  # an algorithm goes by its update's name
        if id(value) in places:
            return {"@same": places[id(value)][0]}
        place = place.lstrip("/")
        while place in taken:
            place += "'"
        taken.add(place)
        places[id(value)] = place, value
        if isinstance(value, np.ndarray):
            arrays[place] = value
            return {"@array": place}
        kind, names = ("csr", _SPARSE) if hasattr(value, "indptr") else _fields(value)
        parts = {name: encoded(getattr(value, name), f"{place}/{name}") for name in names}
        return {"@type": kind, "@place": place, **parts}

    index = json.dumps({"format_version": FORMAT_VERSION, **encoded(content, "")})
    with atomic(path) as scratch:
        np.savez(scratch, index=np.array(index.encode()), **arrays)


def load(path: Path) -> dict[str, Any]:
    """Lists come back as tuples, and members of an enumeration as their text."""
    made: dict[str, Any] = {}

    def decoded(node: dict[str, Any]) -> Any:
        node = {key: _frozen(value) for key, value in node.items()}
        match node:
            case {"@set": members}:
                return frozenset(members)
            case {"@function": name}:
                return _resolved(name)
            case {"@same": place}:
                return made[place]
            case {"@array": place}:
                return made.setdefault(place, archive[place])
            case {"@type": kind, "@place": place, **parts}:
                build = _sparse if kind == "csr" else _resolved(kind)
                if kind != "csr" and not (isinstance(build, type) and is_dataclass(build)):
                    raise InputError(f"{path} names {kind}, which is no data class")
                return made.setdefault(place, build(**parts))
        return node

    try:
        with path.open("rb") as file, np.load(file) as archive:
            content: dict[str, Any] = json.loads(archive["index"].item(), object_hook=decoded)
    except InputError:
        raise
    except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
        raise DamagedFileError(path) from error
    check_version(path, content.pop("format_version"))
    return content


def _label(item: object, position: int) -> str:
    """Cases go by their names, and observations by their quantities and series."""
    parts = (getattr(item, name, "") for name in ("name", "quantity", "series"))
    return ", ".join(filter(None, parts)) or str(position)


def _fields(value: Any) -> tuple[str, list[str]]:
    if not is_dataclass(value):
        raise InputError(f"a case cannot hold a {type(value).__name__}, which cannot be stored")
    return _name(type(value)), [field.name for field in fields(value)]


def _name(thing: Any) -> str:
    name = f"{thing.__module__}:{thing.__qualname__}"
    if "<" in name:
        raise InputError(f"{name} is part of a case, and so must stand at the top of its module")
    _resolved(name)
    return name


def _resolved(name: str) -> Any:
    """Only what is defined under that very name, and not what its module has imported."""
    if any(fnmatchcase(name, pattern) for pattern in _NAMEABLE):
        found = resolve_name(name)
        defined = found if isinstance(found, type) else getattr(found, "update", found)
        if f"{defined.__module__}:{defined.__qualname__}" == name:
            return found
    raise InputError(f"a stored result may not name {name}")


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _sparse(data: Any, indices: Any, indptr: Any, shape: Any) -> Any:
    from scipy.sparse import csr_array

    return csr_array((data, indices, indptr), shape=shape)
