"""Confirms a counterexample in high precision, and writes the script that reproduces it."""

import ast
import inspect
import pprint
from dataclasses import replace
from typing import Any

import mpmath
import numpy as np

from sgdcheck.checking.points import Points
from sgdcheck.checking.setting import Plan
from sgdcheck.core.formulas import DIGITS, formula
from sgdcheck.engine.parts import definitions
from sgdcheck.evidence.replays import Replay

_SCRIPT = '''"""{title}

It needs NumPy alone, and fails if the statement holds after all.
"""

import itertools

import numpy as np
from numpy import ceil, cos, exp, floor, log, log2, sqrt


{definitions}


measured = {call}

{symbols}
bound = {bound}
{hypotheses}
print(f"{quantity}: {{measured:.10g}}, claimed to be {relation} {{bound:.10g}}")
assert not measured {relation} bound
'''


def confirmed_violation(points: Points, plan: Plan) -> bool:
    """Whether the first violation is still one when both sides are recomputed to 50 digits."""
    violations = np.flatnonzero(points.clearly_violated)
    if not violations.size:
        return False
    point, observation = violations[0], points.observation
    symbols = observation.at(point)
    values = observation.values.copy()
    if not points.statement.left and (replay := plan.replay(observation.quantity, symbols)):
        values[point] = precise_value(replay)
    bound = formula(points.statement.bound).precisely(symbols)
    again = replace(observation, values=values, symbols={**observation.symbols, "precise": bound})
    return bool(
        Points(replace(points.statement, bound="precise"), points.case, again).violated[point]
    )


def precise_value(replay: Replay) -> float:
    with mpmath.workdps(DIGITS):
        return float(replay.function(**{k: _precise(v) for k, v in replay.arguments.items()}))


def script(title: str, points: Points, point: int, replay: Replay) -> str:
    statement, symbols = points.statement, points.observation.at(point)
    functions = [value for value in replay.arguments.values() if inspect.isfunction(value)]
    hypotheses = [
        f"np.isclose({ast.unparse(c.left.tree)}, {ast.unparse(c.right.tree)})"
        if c.relation == "=="
        else f"{ast.unparse(c.left.tree)} {c.relation} {ast.unparse(c.right.tree)}"
        for c in statement.conditions
    ]
    return _SCRIPT.format(
        title=title.replace("\\", "/").replace('"', "'"),
        definitions="\n\n\n".join(definitions(replay.function, *functions)),
        call=f"{replay.function.__name__}(\n{_arguments(replay)})",
        symbols="\n".join(f"{name} = {symbols[name]!r}" for name in sorted(statement.names)),
        bound=ast.unparse(formula(statement.bound).tree),
        hypotheses="".join(f'assert {h}, "a hypothesis is not met"\n' for h in hypotheses),
        quantity=statement.quantity,
        relation=statement.relation,
    )


def _arguments(replay: Replay) -> str:
    lines = []
    for name, value in replay.arguments.items():
        literal = (
            value.__name__ if callable(value) else pprint.pformat(value, compact=True, width=84)
        )
        text = replay.code.get(name, literal).replace("\n", "\n" + " " * (len(name) + 5))
        lines.append(f"    {name}={text},\n")
    return "".join(lines)


def _precise(value: Any) -> Any:
    if isinstance(value, float):
        return mpmath.mpf(value)
    if isinstance(value, list | tuple):
        return [_precise(item) for item in value]
    return value
