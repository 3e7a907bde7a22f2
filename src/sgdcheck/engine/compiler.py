"""Compiles a loop together with every plain function that it calls, and caches it on disk.

Numba's cache notices no change in a callee, and processes that compile different closures under one
name can be served each other's code. So a loop's name holds a digest of all that it is made of.
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import numba
import numpy as np
from numba.extending import register_jitable

from sgdcheck.core.arrays import Part
from sgdcheck.engine.parts import dependencies

# These two flags let sums vectorise; full fastmath would also assume that nothing overflows.
# Without the runtime (`_nrt`) a view of an array is free, and a part cannot allocate.
_OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "_nrt": False}
_registered: set[Part] = set()


@cache
def compiled(loop: Part) -> Part:
    assert isinstance(loop, FunctionType)
    parts: list[FunctionType] = []
    digest = hashlib.sha256()
    for name in ("compiler.py", "kernels.py"):  # the options and the intrinsics count too
        digest.update(Path(__file__).with_name(name).read_bytes())
    for piece in _fingerprint(loop, parts):
        digest.update(piece)
    for part in parts[1:]:
        if part not in _registered:
            is_foreign = not str(part.__module__).startswith("sgdcheck.")
            options = _OPTIONS | {"boundscheck": is_foreign, "no_cpython_wrapper": True}
            register_jitable(forceinline=True, **options)(part)
            _registered.add(part)
    loop.__qualname__ = f"loop_{digest.hexdigest()[:24]}"
    dispatcher: Part = numba.njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(loop)
    return dispatcher


def _fingerprint(thing: object, parts: list[FunctionType]) -> Iterator[bytes]:
    """Everything that decides what `thing` computes. Functions met on the way join `parts`."""
    if isinstance(thing, FunctionType):
        if thing in parts:
            yield b"part %d" % parts.index(thing)
            return
        parts.append(thing)
        used = dependencies(thing).values()
        yield from _fingerprint((thing.__code__, thing.__defaults__, *used), parts)
    elif isinstance(thing, CodeType):
        yield thing.co_code
        yield from _fingerprint((thing.co_names, thing.co_consts), parts)
    elif isinstance(thing, tuple):
        yield b"(%d" % len(thing)
        for item in thing:
            yield from _fingerprint(item, parts)
    elif isinstance(thing, np.ndarray):
        yield thing.tobytes()
    elif isinstance(thing, ModuleType):
        yield thing.__name__.encode()
    elif hasattr(thing, "__wrapped__"):  # already known to numba, so its callees need no help
        yield from _fingerprint(thing.__wrapped__.__code__, [])
    else:
        yield repr((thing, getattr(thing, "_fields", None))).encode()
