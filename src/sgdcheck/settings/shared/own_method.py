"""The setting for a user's own method, on least squares and on any problems that the user adds."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sgdcheck.checking.family import Range, families
from sgdcheck.checking.setting import (
    STEP_PARAMETERS,
    Case,
    Context,
    Plan,
    Results,
    Role,
    Setting,
    known,
)
from sgdcheck.core.arrays import log_times
from sgdcheck.core.errors import InputError
from sgdcheck.engine.run import Run
from sgdcheck.evidence import replays
from sgdcheck.evidence.observation import ITERATE_FLOOR, Observation, skipped
from sgdcheck.methods.method import Method
from sgdcheck.methods.samplers import Uniform, enumeration
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import linear_part, regression
from sgdcheck.settings.shared import errors, suites
from sgdcheck.settings.shared.quadratic_families import THREE_ROWS, TWO_ROWS
from sgdcheck.settings.shared.replaying import replay_of

_MOST_PATHS, _LONGEST, _TRIALS = 800, 3000, 6


def own_setting(
    build: Callable[..., Method],
    ranges: Mapping[str, Range],
    quantity: str,
    problems: Sequence[Problem],
) -> Setting:
    if not callable(build):
        raise InputError("`method` must be a function that makes one, as in lambda eta: sgd(eta)")
    symbols = {name: meaning for name, meaning in errors.SYMBOLS.items() if name != "B"}
    shapes = (
        ("one row", _one_row, {"a": Range(0.1, 10), "w0": Range(0.1, 10)}),
        TWO_ROWS,
        THREE_ROWS,
    )
    if taken := set(ranges) & {
        *symbols,
        *STEP_PARAMETERS,
        *(name for shape in shapes for name in shape[2]),
    }:
        raise InputError(
            f"the parameter {min(taken)!r} has the name of a symbol or of a problem's parameter: "
            "rename it"
        )
    wanted = list(inspect.signature(build).parameters)
    if unknown := set(wanted) - {*ranges, *symbols} | set(wanted) & {"t"}:
        raise InputError(
            f"the method asks for {min(unknown)!r}, which is neither a parameter nor a constant "
            "of the problem"
        )

    def cases(context: Context) -> Iterator[Case]:
        suite = [
            (suites.gaussian(context), Role.SYNTHETIC),
            (suites.diabetes(), Role.REAL),
            *((p, Role.USER) for p in problems),
        ]
        rng = context.rng("trials")
        grid = {name: (rng.permutation(_TRIALS) + 0.5) / _TRIALS for name in ranges}
        for problem, role in suite:
            for k in range(_TRIALS if ranges else 1):
                values = {name: ranges[name].at(grid[name][k]) for name in ranges}
                yield Case(
                    ", ".join([problem.name, *(f"{n} = {v:g}" for n, v in values.items())]),
                    role,
                    problem,
                    values,
                )

    def plan(case: Case, context: Context) -> Plan:
        problem = case.problem
        if problem.minimiser is None:
            return known(skipped(quantity, "needs that F has a minimiser"))
        values = errors.problem_symbols(problem, context) | {name: case[name] for name in ranges}
        if problem.constants.mu == 0 and "mu" in wanted:
            return known(skipped(quantity, "needs that F is strongly convex"))
        method = build(**{name: values[name] for name in wanted})
        return _plan(case, method, quantity, values)

    return Setting(
        method="your method, on least squares" + " and on your problems" * bool(problems),
        symbols={name: f"your parameter, from {span}" for name, span in ranges.items()} | symbols,
        quantities=errors.QUANTITIES,
        cases=cases,
        plan=plan,
        families=families(shapes, **ranges),
    )


def _one_row(a: float, w0: float) -> Problem:
    return regression("one row", [[a]], [0.0], start=[w0])


def _plan(case: Case, method: Method, quantity: str, symbols: Mapping[str, float]) -> Plan:
    problem, sampler, times = case.problem, method.sampler, log_times(_LONGEST, 24)
    replicates = 128 if sampler.random and problem.n > 1 else 1
    is_enumerated = case.role == Role.FOUND and replicates > 1
    if is_enumerated:
        every, replicates, updates = enumeration(sampler, problem.n, _MOST_PATHS)
        if not updates:
            return known()
        method, times = replace(method, sampler=every), np.arange(1, updates + 1)

    def observe(results: Results) -> Iterator[Observation]:
        values = results["run"][quantity]
        if not np.isfinite(values[0]).all():
            raise InputError(
                f"your method gives NaN or infinity at its first update, on {case.name!r}. With "
                "a batch, a draw's row_norm2, prediction and target are NaN"
            )
        scale = problem.eps0 + problem.w_star @ problem.w_star
        floor = (
            ITERATE_FLOOR * scale
            if quantity.endswith("distance")
            else 1e-14 * (problem.Delta + problem.constants.F_star)
        )
        is_exact = is_enumerated or replicates == 1
        yield Observation(
            quantity,
            values.mean(axis=1) if is_exact else values,
            {**symbols, "t": times},
            updates=times,
            start=errors.starting_value(problem, quantity),
            floor=floor,
        )

    def replay(quantity: str, at: Mapping[str, float]) -> replays.Replay | None:
        if sampler != Uniform():
            return None
        model, rule = linear_part(problem), method.rule
        return replay_of(
            replays.least_squares_paths,
            method.schedule,
            at["t"],
            update=rule.update,
            memory=[float(x) for x in rule.state or (0,)],
            coordinatewise=rule.coordinatewise,
            rows=model.rows,
            targets=model.targets,
            start=problem.start,
            quantity=quantity,
        )

    return Plan(observe, {"run": Run(problem, method, times, (quantity,), replicates)}, replay)
