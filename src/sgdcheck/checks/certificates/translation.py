"""Writes a claim's method, class and statement as the theorem that a certificate is about."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from sgdcheck.checks.certificates.region import NoProofError, Theorem
from sgdcheck.checks.certificates.updates import CHANGING, Writer
from sgdcheck.checks.claim import Statement
from sgdcheck.checks.experiment import Case, Context, Experiment
from sgdcheck.checks.method_runs import MethodRuns, wanted
from sgdcheck.checks.quantities import STANDARD
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import conditions, formula
from sgdcheck.core.grammar import names
from sgdcheck.core.seeds import generator
from sgdcheck.problems.classes import Word
from sgdcheck.problems.family import Range
from sgdcheck.solvers.method import Method
from sgdcheck.solvers.samplers import FullBatch, Sampler, Uniform
from sgdcheck.solvers.schedules import Written
from sgdcheck.solvers.tracing import Tape, Traced


def translated(experiment: Experiment, statement: Statement, context: Context) -> Theorem:
    """Write the statement as a theorem, or raise NoProofError to say why it is out of reach."""
    runs = experiment.runs
    if not runs:
        raise NoProofError("it is measured by code of its own, and not declared on a method")
    _require_reach(runs, statement)
    ranges, tape = _ranges(runs, context), Tape()
    symbols = {n: tape.note("symbol", detail=n) for n in (*experiment.symbols, *ranges, "B")}
    defined: dict[str, Any] = {"B": context.batch}
    defined |= {"L_F": "L"} if Word.SMOOTH in runs.of and Word.FINITE_SUM not in runs.of else {}
    for name, how in runs.where.items():
        defined[name] = how if isinstance(how, str) else _on_symbols(how, symbols)
    if context.replaces_eta and "eta" in experiment.symbols:
        # The symbol now stands for the user's step, and whatever used the old one has no formula.
        defined |= {name: None for name, how in runs.where.items() if "eta" in wanted(how)}
        defined["eta"], symbols["eta"] = context.step, tape.note("symbol", detail="old_eta")
    if not isinstance(method := _on_symbols(runs.build, symbols), Method):
        raise NoProofError(
            "its method cannot be made from symbols, as when it reads the problem, branches or "
            "calls math.sqrt"
        )
    sampler = runs.sampler(method, context)
    is_exact = sampler == FullBatch() and Word.BOUNDED_VARIANCE not in runs.of
    if not (is_exact or (isinstance(sampler, Uniform) and sampler.replace)):
        raise NoProofError("its draws are not independent and uniform")
    if context.step:
        method = method.with_schedule(Written(context.step, {}))
    writer = Writer(method, tape, is_exact)
    if writer.program.tables and sampler != Uniform():
        raise NoProofError("a table needs single draws")
    theorem = Theorem(
        on=[str(word) for word in Word if word in runs.of],
        parameters=list(ranges),
        when=[*_comparisons(statement), *_signs(ranges)],
        where={name: text for name, how in defined.items() if (text := writer.definition(how))},
        start=writer.start,
        update=writer.update,
        tables=list(writer.program.tables),
        batch=1 if is_exact else int(sampler.batch),
        quantity=statement.quantity,
        bound=ast.unparse(formula(statement.bound).tree),
    )
    used = _used(theorem, theorem.bound, *theorem.update.values(), *theorem.when)
    theorem = replace(theorem, where={n: text for n, text in theorem.where.items() if n in used})
    simpler = _of_the_mean(theorem) if is_exact and Word.FINITE_SUM in runs.of else theorem
    _require_known_symbols(simpler)
    _require_same_on_numbers(runs, context, theorem, sampler, is_exact)
    return simpler


def is_outside(case: Case, runs: MethodRuns) -> bool:
    """Say whether an author's case brings a method, a sign or a setting that the claim has not."""
    problem, given = case.problem, case.parameters
    signs = conditions(*_signs({name: span for name, span in runs.ranges.items() if name in given}))
    return bool(
        ("method" in given and "method" not in runs.ranges)
        or any((sign.excess(given) > 0).any() for sign in signs)
        or (problem.noise and Word.FINITE_SUM in runs.of)
        or (problem.domain and Word.DOMAIN not in runs.of)
        or problem.penalty
    )


def _require_reach(runs: MethodRuns, statement: Statement) -> None:
    program, own = runs.example[1].program, [*runs.ranges, *runs.where]
    hidden = [name for name in own if own.count(name) > 1 or name in {*runs.of.symbols, "B", "t"}]
    refusals = {
        "it is no upper bound on a run": statement.relation != "<=" or statement.left,
        "it is a bound in probability": statement.failure,
        f"the method is not linear: {program.nonlinearity}": program.nonlinearity,
        "its quantity is none of the standard ones": statement.quantity not in STANDARD,
        "the method knows the length of its run": runs.is_tuned or "T" in own,
        "the class has a regulariser": Word.REGULARISER in runs.of,
        "the class has affine variance": Word.AFFINE_VARIANCE in runs.of,
        "it assumes less than its class": not set(runs.of.assumptions) <= set(statement.assumes),
        CHANGING: program.uses("scalar", "t"),
        f"the name {min(hidden, default='')} has two meanings": hidden,
    }
    if reason := next((reason for reason, applies in refusals.items() if applies), None):
        raise NoProofError(reason)


def _ranges(runs: MethodRuns, context: Context) -> dict[str, Range]:
    ranges = context.step_ranges
    if hidden := ranges.keys() & {*runs.ranges, *runs.where}:
        raise NoProofError(f"the name {min(hidden)} has two meanings")
    own = runs.ranges.items()
    return ranges | {n: span for n, span in own if not (n == "eta" and context.replaces_eta)}


def _signs(ranges: Mapping[str, Range]) -> Iterator[str]:
    """A range is no hypothesis, but a parameter is taken to have the sign of all its values."""
    for name, span in ranges.items():
        if span.low >= 0:
            yield f"{name} >= 0" if span.zero or not span.low else f"{name} > 0"


def _comparisons(statement: Statement) -> Iterator[str]:
    """An equation is two comparisons, and so is one that has a min above or a max below."""

    def each(side: ast.expr, function: str) -> list[str]:
        if isinstance(side, ast.Call) and ast.unparse(side.func) == function:
            return [ast.unparse(part) for part in side.args]
        return [ast.unparse(side)]

    for condition in statement.conditions:
        left, relation, right = condition.left.tree, condition.relation, condition.right.tree
        sign = "<=" if "=" in relation else "<"
        orders = {"<": [(left, right)], ">": [(right, left)], "=": [(left, right), (right, left)]}
        for low, high in orders[relation[0]]:
            yield from (f"{a} {sign} {b}" for a in each(low, "max") for b in each(high, "min"))


def _on_symbols(function: Any, symbols: Mapping[str, Traced]) -> Any:
    """Call a function on stand-ins for the symbols, and return None if it needs real numbers."""
    with suppress(Exception):
        if not {"problem", "L_i"} & wanted(function).keys():
            return function(**{name: symbols[name] for name in wanted(function) if name in symbols})
    return None


def _used(theorem: Theorem, *texts: str) -> set[str]:
    """Name the symbols in these formulas, and those by which they are defined."""
    found = {name for text in texts for name in names(ast.parse(text, mode="eval").body)}
    inner = [theorem.where[name] for name in found & theorem.where.keys()]
    rest = {name: text for name, text in theorem.where.items() if name not in found}
    return found | _used(replace(theorem, where=rest), *inner) if inner else found


def _of_the_mean(theorem: Theorem) -> Theorem:
    """Where a statement on a sum speaks only of F and its own L_F, forget the components."""
    used, of_sum = _used(theorem, theorem.bound, *theorem.update.values()), {"L", "n", "sigma2"}
    if "L_F" not in used | _used(theorem, *theorem.when) or used & of_sum:
        return theorem
    return replace(
        theorem,
        on=[word.removesuffix(" components") for word in theorem.on if word != Word.FINITE_SUM],
        when=[text for text in theorem.when if not _used(theorem, text) & of_sum],
        where={"L_F": "L"} | theorem.where,
    )


def _require_known_symbols(theorem: Theorem) -> None:
    of_method = _used(theorem, *theorem.update.values()) - {"i", *theorem.update}
    of_bound = _used(theorem, theorem.bound) - {"t", "T"}
    known = {*theorem.constants, *theorem.amounts, *theorem.parameters, *theorem.where}
    if unknown := (of_method | of_bound) - known:
        raise NoProofError(f"the prover knows nothing of {min(unknown)}")
    if steering := of_method & theorem.amounts.keys():
        raise NoProofError(f"the method depends on {min(steering)}")


def _require_same_on_numbers(
    runs: MethodRuns, context: Context, theorem: Theorem, sampler: Sampler, is_exact: bool
) -> None:
    """Python can tell a stand-in from a number, so compare with what is really run."""
    example, rng, made = runs.example[0], generator("stand-ins"), []
    for ends in ({}, *({name: span.at(x) for name, span in runs.ranges.items()} for x in (0, 1))):
        with suppress(InputError):
            made.append(
                runs.prepared(Case(example.problem, {**example.parameters, **ends}), context)
            )
    if not made:
        raise NoProofError("its symbols have no values on the problem with which it is tested")
    for real, values in made:
        other = Writer(real, Tape(), is_exact)
        space: dict[str, Any] = {name: np.asarray(x, float) for name, x in values.items()}
        space |= {name: rng.standard_normal(3) for name in theorem.update}
        space |= {"i": 1, "sqrt": np.sqrt, "project": np.tanh, "grad": lambda x, i=0: np.sin(x + i)}
        with np.errstate(all="ignore"):
            pairs = [(formula(text)(values), values[name]) for name, text in theorem.where.items()]
            pairs += [
                (eval(text, space), eval(other.update.get(name, "0"), space))
                for name, text in theorem.update.items()
            ]
        is_alike = all(np.allclose(*pair, rtol=1e-9, atol=1e-12, equal_nan=True) for pair in pairs)
        if not is_alike or (other.start, real.sampler) != (theorem.start, sampler):
            raise NoProofError(
                "its method or a further symbol is not the same on symbols as on numbers"
            )
