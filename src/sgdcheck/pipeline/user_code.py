"""Imports a user's Python, and names the line of any mistake in it."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from sgdcheck.claims.claim import Claim
from sgdcheck.claims.conjecture import FIGURE
from sgdcheck.core.errors import InputError


@contextmanager
def running(path: Path) -> Iterator[None]:
    # Python trusts its bytecode after an edit that keeps a file's size and the second of its time.
    sys.dont_write_bytecode = True
    try:
        yield
    except Exception as error:
        if str(error).startswith(f"{path.name}, line"):  # the tracer names a more telling one
            raise
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f", line {lines[-1]}" if lines else ""
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{path.name}{where}: {kind}{error}") from None


def claim_in(path: Path) -> Claim:
    """Runs the file as Python would, with its folder on the path."""
    if path.suffix != ".py" or not path.is_file():
        raise InputError(f"there is no Python file {path}")
    module = sys.modules["sgdcheck_user_claim"] = ModuleType("sgdcheck_user_claim")
    module.__file__ = str(path := path.resolve())
    sys.path.append(str(path.parent))
    with running(path):
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    if not isinstance(claim := getattr(module, "CLAIM", None), Claim):
        raise InputError(f"{path.name} must define CLAIM = sgdcheck.claim(...)")
    experiment = replace(claim.experiment, name="your-claim")
    return replace(
        claim, id="your-claim", experiment=experiment, expected=None, erratum=None, figure=FIGURE
    )
