"""Confirms a counterexample in high precision, and writes the script that reproduces it."""

import ast
from dataclasses import replace

import numpy as np

from sgdcheck.claims.points import Points
from sgdcheck.core.formulas import formula
from sgdcheck.evidence.observation import Evidence
from sgdcheck.experiments.experiment import Plan
from sgdcheck.methods.plain import literal

_SCRIPT = '''"""{title}

It needs NumPy alone, and fails if the statement holds after all.{sampled}
"""

import numpy as np
from numpy import ceil, cos, exp, floor, log, log2, sqrt
{replay}

{symbols}
bound = {bound}
{hypotheses}
print(f"{quantity}: {{measured:.10g}}, claimed to be {relation} {{bound:.10g}}")
assert not measured {relation} bound
'''
_SAMPLED = """
Its {runs:,} random runs illustrate the violation. Others, tested at an error rate of one in a
million, have established it."""
# A sample mean of this many runs, over the margin squared, lies well beyond the bound.
_RUNS = 100


def confirmed_violation(points: Points, plan: Plan) -> bool:
    """Whether the first violation is still one when both sides are recomputed independently.

    A limit from fresh draws is its own confirmation.
    """
    point, observation = np.flatnonzero(points.clearly_violated)[0], points.observation
    symbols, values = observation.at(point), observation.values.copy()
    is_exact = points.evidence == Evidence.EXACT and not points.statement.left
    if is_exact and (replay := plan.replay(observation.quantity, symbols, 0)):
        values[point] = replay.value()
    bound = formula(points.statement.bound).precisely(symbols)
    again = replace(observation, values=values, symbols={**observation.symbols, "precise": bound})
    return bool(
        Points(replace(points.statement, bound="precise"), points.case, again).violated[point]
    )


def script(title: str, points: Points, point: int, plan: Plan) -> str | None:
    """None where the problem has no plain form, or a rule's source cannot be found."""
    if is_sampled := points.evidence == Evidence.SAMPLED:
        updates = points.observation.column(points.observation.updates)
        point = int(np.argmax(np.where(points.clearly_violated, points.margins**2 / updates, -1)))
    statement, symbols = points.statement, points.observation.at(point)
    runs = int(float(f"{_RUNS / max(points.margins[point], 0.02) ** 2:.1g}")) if is_sampled else 0
    try:
        replay = None if statement.left else plan.replay(statement.quantity, symbols, runs)
        if not (source := replay and replay.source()):
            return None
    except OSError:
        return None
    hypotheses = [
        f"np.isclose({left}, {right})"
        if c.relation == "=="
        else f"{left} {c.relation} {right}"
        + f" or np.isclose({left}, {right})" * ("=" in c.relation)
        for c in statement.conditions
        for left, right in [(ast.unparse(c.left.tree), ast.unparse(c.right.tree))]
    ]
    return _SCRIPT.format(
        title=title.replace("\\", "/").replace('"', "'"),
        sampled=_SAMPLED.format(runs=runs) * is_sampled,
        replay=source,
        symbols="\n".join(f"{name} = {literal(symbols[name])}" for name in sorted(statement.names)),
        bound=ast.unparse(formula(statement.bound).tree),
        hypotheses="".join(f'assert {h}, "a hypothesis is not met"\n' for h in hypotheses),
        quantity=statement.quantity,
        relation=statement.relation,
    )
