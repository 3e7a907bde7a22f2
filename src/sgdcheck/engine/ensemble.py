"""Runs an ensemble, a block of replicates at a time. Memory grows with the records alone."""

from functools import cache

import numpy as np
from numba.core.errors import NumbaError

from sgdcheck.core.arrays import LANES, Array, Part, aligned_zeros, squared_norms
from sgdcheck.core.errors import InputError
from sgdcheck.engine import kernels, loops
from sgdcheck.engine.compiler import compiled
from sgdcheck.engine.draws import Draws
from sgdcheck.engine.quantities import RECORDERS, TALLIED, State
from sgdcheck.engine.run import Records, Run, blocks, joined
from sgdcheck.engine.snapshots import snapshot
from sgdcheck.methods.schedules import steps_at
from sgdcheck.problems.linear import Linear
from sgdcheck.problems.rows import DENSE, Layout

# Neither is a power of two, which would make the replicates' indices compete for one cache set.
_NUMBERS_IN_A_CHUNK = 500_000
# Between chunks a block that has wholly stopped or overflowed is let go.
_LONGEST_CHUNK = 8100
_CAUSES = ("Untyped", "Unknown", "NameError", "NRT required", "Unsupported", "Use of", "TypeError")


def simulate(run: Run, seed: int) -> Records:
    return joined([simulate_block(run, seed, block) for block in blocks(run)])


def simulate_block(run: Run, seed: int, replicates: range) -> Records:
    problem, method = run.problem, run.method
    times = np.asarray(run.times, dtype=np.int64)
    draws = Draws(run, seed, replicates)
    averaging = any(name.startswith("average") for name in run.record)
    loop, width, scratch = _loop(run, draws, averaging)
    iterates, sums = aligned_zeros(len(replicates), width), np.zeros((len(replicates), width))
    state = _initial_state(run, draws, iterates[:, : problem.d], sums[:, : problem.d])
    block = iterates, sums, state.memory, state.tallies, scratch
    objective = problem.objective
    corrections = np.ones(objective.n) if draws.exact else method.sampler.corrections(objective.n)
    size = problem.domain.size if problem.domain else 0.0
    model = objective.data, corrections, float(objective.ridge), float(size)
    tile = _tile(problem.d)

    chunk_length = min(max(_NUMBERS_IN_A_CHUNK // draws.per_update, 1), _LONGEST_CHUNK)
    chunk_start = chunk_end = 0
    snapshots: dict[str, list[Array]] = {name: [] for name in run.record}
    diverged = np.zeros((len(times), len(replicates)), bool)
    with np.errstate(all="ignore"):
        for k, time in enumerate(times.tolist()):
            while state.t < time:
                if state.t == chunk_end:
                    if state.t and _is_over(run, state):
                        state.t = chunk_end = time
                        break
                    chunk_start, chunk_end = state.t, min(state.t + chunk_length, int(times[-1]))
                    t = np.arange(chunk_start, chunk_end)
                    chunk = *draws.chunk(t), steps_at(method.schedule, t)
                end = min(time, chunk_end)
                summing = averaging and state.t >= run.average_from
                if averaging and not summing:
                    end = min(end, run.average_from)
                span = state.t - chunk_start, end - chunk_start, state.t
                _call(loop, block, chunk, model, (*span, summing, float(run.stop_at), tile))
                state.t = end
            for name, kept in snapshots.items():
                kept.append(RECORDERS[name](state).copy())
            # A distance overflows when the length does, and spares a pass over long iterates.
            lengths = snapshots.get("distance") or [squared_norms(iterates)]
            diverged[k] = ~np.isfinite(lengths[-1])
    values = {name: np.array(kept) for name, kept in snapshots.items()}
    for array in values.values():
        array[np.isnan(array)] = np.inf
    return Records(times, values, diverged)


def _call(loop: Part, *arguments: object) -> None:
    try:
        loop(*arguments)
    except IndexError:
        raise InputError("the update rule indexes beyond its state: give it more `state`") from None
    except NumbaError as error:
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        cause = next((line for line in lines if line.startswith(_CAUSES)), lines[-1])
        raise InputError(
            f"the update rule cannot be compiled: {cause}. It may use numbers, `math`, its "
            "arguments and other such functions, and may not make arrays or lists"
        ) from None


def _is_over(run: Run, state: State) -> bool:
    stopped = state.tallies[:, loops.LEAST] <= run.stop_at
    return bool(np.all(stopped | np.isnan(state.iterates).all(axis=1)))


def _initial_state(run: Run, draws: Draws, iterates: Array, sums: Array) -> State:
    count, d, rule = len(draws.replicates), run.problem.d, run.method.rule
    iterates[:] = draws.starts()
    memory = np.empty((count, d if rule.coordinatewise else 1, max(len(rule.state), 1)))
    memory[:] = rule.state or 0.0
    tallies = np.zeros((count, 3))
    tallies[:, loops.LEAST] = np.inf
    return State(run.problem, iterates, sums, memory, tallies, run.average_from)


def _tile(d: int) -> int:
    """How many replicates take turns. Their iterates and rows should fit the first cache."""
    return 16 if d <= 32 else 4 if d <= 256 else 1


def _loop(run: Run, draws: Draws, averaging: bool) -> tuple[Part, int, Array]:
    """The compiled loop, the length to which it wants an iterate padded, and its scratch."""
    d = run.problem.d
    watching = not draws.exact and not TALLIED.isdisjoint(run.record)
    objective, rule, domain = run.problem.objective, run.method.rule, run.problem.domain
    layout, update = None, snapshot(rule.update)
    if isinstance(objective, Linear) and run.method.sampler.batch == 1 and not run.problem.noise:
        layout = objective.layout
        if not (rule.coordinatewise or domain or draws.exact or watching):
            lazy = averaging or objective.ridge > 0
            loop = _row_loop(layout, objective.loss.slope, update, lazy)
            return loop, d + -d % LANES, np.zeros((len(draws.replicates), 4))
    project = domain.project if domain else loops.leave
    loop = _buffer_loop(
        objective.accumulate, layout, update, rule.coordinatewise, project, watching
    )
    return loop, d, np.zeros((2, d))


@cache
def _row_loop(layout: Layout, slope: Part, update: Part, lazy: bool) -> Part:
    advance = kernels.dense_advance if layout == DENSE else kernels.sparse_advance
    return compiled(loops.row_loop(layout.dot, layout.add, advance, slope, update, lazy))


@cache
def _buffer_loop(
    accumulate: Part,
    layout: Layout | None,
    update: Part,
    coordinatewise: bool,
    project: Part,
    watching: bool,
) -> Part:
    describe = _describe_row(layout) if layout else loops.describe_nothing
    return compiled(
        loops.buffer_loop(accumulate, describe, _apply(update, coordinatewise), project, watching)
    )


@cache
def _describe_row(layout: Layout) -> Part:
    return loops.describe_row(layout.dot)


@cache
def _apply(update: Part, coordinatewise: bool) -> Part:
    return (loops.apply_coordinatewise if coordinatewise else loops.apply_step)(update)
