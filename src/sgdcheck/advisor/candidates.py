"""Which schedule to use on a user's problem, by measurement, beside what the theorems prescribe."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from sgdcheck.backends.moments import Moments, refusal
from sgdcheck.claims.claim import Exhibit
from sgdcheck.claims.figure import Curves, Figure
from sgdcheck.core.arrays import Array, log_times
from sgdcheck.core.grammar import listing, require_known
from sgdcheck.core.seeds import derive
from sgdcheck.engine.run import Run
from sgdcheck.evidence.observation import LONGEST_EXACT_HORIZON, Observation, curve, single
from sgdcheck.experiments import distances
from sgdcheck.experiments.budget import is_small
from sgdcheck.experiments.experiment import (
    Case,
    Context,
    Experiment,
    Plan,
    Quantity,
    Results,
    Role,
    scheduled,
)
from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.prescriptions import staged_schedule, stages_for, tuned_budget, tuned_step
from sgdcheck.methods.samplers import Reshuffled, Sampler, Uniform, by_smoothness
from sgdcheck.methods.schedules import Decay, constant, halving, stages
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.problem import Fact, Problem
from sgdcheck.problems.regression import linear_part

_TUNING_REPLICATES, _REPLICATES = 3, 12
_STAGES = 8


@dataclass(frozen=True)
class Candidate:
    method: Method
    recipe: str
    guarantee: str = ""
    averaged: bool = False  # whether the answer is the mean of the run's second half

    def run(self, problem: Problem, times: Array, replicates: int, stream: str = "") -> Run:
        record = "average-excess" if self.averaged else "excess"
        return Run(
            problem, self.method, times, (record,), replicates, int(times[-1]) // 2, stream=stream
        )


def cases_on(problem: Problem, role: Role, context: Context) -> Iterator[Case]:
    if problem.Delta > 0:
        candidates = _prescribed(problem, context) | _tuned(problem, context)
        if context.step:
            symbols = distances.problem_symbols(problem, context) | {
                "T": context.budget,
                "eps": context.eps * problem.eps0,
            }
            with listing(distances.SYMBOLS | {"T": "the budget", "eps": "the target error"}):
                require_known(context.step_names, [*symbols, "t"], context.step)
            schedule, _ = scheduled(Case("", role, problem), context, constant(0.0), symbols)
            candidates["your own"] = Candidate(sgd(schedule, Uniform(context.batch)), context.step)
        yield Case(problem.name, Role.ILLUSTRATION, problem, {"candidates": candidates})


def _prescribed(problem: Problem, context: Context) -> dict[str, Candidate]:
    if not distances.is_covered(problem):
        return {}
    assert context.budget
    constants, eps, sampler = (
        distances.constants_of(problem),
        context.eps * problem.eps0,
        Uniform(context.batch),
    )
    step, T = tuned_step(eps, *constants), tuned_budget(eps, problem.eps0, *constants)
    staged = staged_schedule(stages_for(context.eps), problem.eps0, *constants)
    return {
        "prescribed constant": Candidate(
            sgd(step, sampler), f"{step:.3g}", f"Corollary 1.1, after {T:.3g} updates"
        ),
        "prescribed piecewise": Candidate(
            sgd(staged.capped(context.budget), sampler),
            f"{staged.steps[0]:.3g} down to {staged.steps[-1]:.3g} in {len(staged.steps)} levels",
            f"Proposition 1.1, after {sum(staged.lengths):.3g} updates",
        ),
    }


def _tuned(problem: Problem, context: Context) -> dict[str, Candidate]:
    """Each family at its best on a grid, chosen on random numbers that the ranking never sees."""
    from sgdcheck.engine.ensemble import simulate  # numba is slow to import

    assert context.budget
    T, sampler, constants = context.budget, Uniform(context.batch), problem.constants
    is_covered = distances.is_covered(problem)
    b0 = float(np.sqrt(problem.start_gradient))

    def fixed(step: float) -> Candidate:
        is_safe = is_covered and step < 1 / constants.L_max
        return Candidate(
            sgd(step, sampler), f"{step:.3g}", "Theorem 1, down to its floor" if is_safe else ""
        )

    def decaying(step: float, t0: float) -> Candidate:
        return Candidate(
            sgd(Decay(step * t0, t0), sampler),
            f"{step * t0:.3g}/(t + {t0:g})",
            "Robbins and Monro, in the limit" * is_covered,
        )

    def adagrad(step: float) -> Candidate:
        eta = 4 * step * b0
        return Candidate(
            adagrad_norm(eta, b0, sampler),
            f"eta = {eta:.3g}, b0 = {b0:.3g}",
            "Theorem 3" * (Fact.BOUNDED_GRADIENT in problem.facts),
        )

    families: dict[str, list[Callable[[float], Candidate]]] = {
        "best constant": [fixed],
        "piecewise": [
            lambda step: Candidate(
                sgd(halving(step, _STAGES, T), sampler),
                f"{step:.3g}, halved every {-(-T // _STAGES)} updates",
            )
        ],
        "1/t": [
            lambda step: decaying(step, max(T // 10, 1)),
            lambda step: decaying(step, max(T // 300, 1)),
        ],
        "tail average": [
            lambda step: Candidate(
                sgd(step, sampler), f"{step:.3g}, averaging the second half", averaged=True
            )
        ],
        "AdaGrad-Norm": [adagrad],
    }

    def loss(candidate: Candidate) -> float:
        run = candidate.run(problem, np.array([T]), _TUNING_REPLICATES, "tuning")
        return float(simulate(run, derive(context.seed))[run.record[0]].mean())

    def best(build: Callable[[float], Candidate]) -> tuple[float, Candidate]:
        scale = min(context.batch / constants.L_mean, 4 / constants.L_F)
        losses = {step: loss(build(step)) for step in scale * 4.0 ** np.arange(-6, 5)}
        centre = min(losses, key=losses.__getitem__)
        losses |= {step: loss(build(step)) for step in (centre / 2, centre * 2)}
        step = min(losses, key=losses.__getitem__)
        return losses[step], build(step)

    return {
        name: min(map(best, builds), key=lambda pair: pair[0])[1]
        for name, builds in families.items()
    }


def plan(case: Case, context: Context) -> Plan:
    assert context.budget
    problem, T = case.problem, context.budget
    candidates: dict[str, Candidate] = case["candidates"]
    count = 60 if is_small(problem) else 12  # a record costs a pass over the data
    times = np.union1d(log_times(T, count, first=10), np.linspace(0, T, 9)[1:].astype(np.int64))
    runs = {}
    for name, candidate in candidates.items():
        run = runs["excess", name] = candidate.run(problem, times, _REPLICATES)
        runs["reshuffled", name] = replace(
            run, method=replace(run.method, sampler=Reshuffled(context.batch))
        )
        runs["weights", name] = replace(
            run, times=[T], record=("average" if candidate.averaged else "iterate",), replicates=1
        )

    def observe(results: Results) -> Iterator[Observation]:
        symbols = {
            "t": times,
            "epochs": times * context.batch / problem.n,
            "Delta": problem.Delta,
            "target": context.eps * problem.Delta,
        }
        for (quantity, name), run in runs.items():
            values = results[quantity, name][run.record[0]]
            if quantity == "weights":
                yield Observation(quantity, values[0, 0], series=name)
            else:
                floor = 1e-14 * (problem.Delta + problem.constants.F_star)
                yield Observation(
                    quantity,
                    np.maximum(values, floor),
                    symbols,
                    name,
                    note=candidates[name].guarantee,
                )
        for name, candidate in candidates.items():
            steps, lengths = np.array(stages(candidate.method.schedule, T)).T
            yield curve(
                "schedule", np.cumsum(lengths) - lengths, steps, name, note=candidate.recipe
            )
        yield from _prescriptions(problem, context)

    return Plan(observe, runs)


def _prescriptions(problem: Problem, context: Context) -> Iterator[Observation]:
    """Each guarantee's first step size and budget, and the hitting time of its expected error."""
    if not distances.is_covered(problem):
        return
    (L, mu, sigma2), eps = distances.constants_of(problem), context.eps * problem.eps0
    staged = staged_schedule(stages_for(context.eps), problem.eps0, L, mu, sigma2)
    weighted = distances.importance_constants(problem)
    limit = tuned_budget(eps, problem.eps0, L, mu, sigma2)
    prescribed = {
        "Corollary 1.1": (constant(tuned_step(eps, L, mu, sigma2)), limit, Uniform()),
        "Proposition 1.1": (staged, sum(staged.lengths), Uniform()),
        "Corollary 1.1 with importance sampling": (
            constant(tuned_step(eps, *weighted)),
            tuned_budget(eps, problem.eps0, *weighted),
            by_smoothness(linear_part(problem).smoothness),
        ),
    }

    @cache
    def moments(sampler: Sampler) -> Moments:
        return distances.moments_of_sgd(problem, sampler)

    for name, (schedule, budget, sampler) in prescribed.items():
        hitting_time = np.nan
        if not refusal(problem, sgd(1.0, sampler)) and budget <= LONGEST_EXACT_HORIZON:
            hitting_time = moments(sampler).hitting_time(schedule, eps, 2 * budget + 2)
        yield single(
            "budget", float(budget), {"step": schedule.steps[0], "hitting time": hitting_time}, name
        )
    if not refusal(problem, sgd(1.0)) and limit <= LONGEST_EXACT_HORIZON:
        plain = moments(Uniform())
        fastest = distances.fastest_constant(plain, problem, eps, limit)
        found = {"step": fastest.steps[0], "hitting time": plain.hitting_time(fastest, eps, limit)}
        yield single("budget", np.nan, found, "none: the fastest constant step")
    yield curve("stages", np.array(staged.lengths, dtype=float), np.array(staged.steps))


_EXCESS = Quantity(r"F(w_t)-F^*", "the excess loss")
EXPERIMENT = Experiment(
    name="candidates",
    method="the candidate schedules",
    symbols={},
    quantities={"excess": _EXCESS, "reshuffled": _EXCESS},
    cases=lambda context: (),
    plan=plan,
    cases_on=cases_on,
    horizon="epochs",
)


CANDIDATES = Exhibit(
    id="candidates",
    experiment=EXPERIMENT,
    says="The candidate schedules' runs.",
    figure=Figure(
        "The candidates at your budget",
        "The median run of each candidate, with the band from 10% to 90%.",
        tuple(
            Curves(
                title,
                quantity=quantity,
                per="Delta",
                guides={"target": "target"},
                x_label="epochs",
                y_label="excess loss / its start",
                y_limits=(None, 10),
            )
            for title, quantity in (
                ("Drawing with replacement", "excess"),
                ("Reshuffling", "reshuffled"),
            )
        ),
    ),
)
