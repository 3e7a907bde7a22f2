"""The runs of each candidate on a user's problem, and what became of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sgdcheck.checks.budget import is_small
from sgdcheck.checks.experiment import Context
from sgdcheck.core.arrays import Array, log_times
from sgdcheck.core.cores import shared_out
from sgdcheck.core.numbers import number
from sgdcheck.core.seeds import derive
from sgdcheck.problems.problem import Problem
from sgdcheck.solvers.agreement import check_engine
from sgdcheck.solvers.ensemble import simulate
from sgdcheck.userdata import candidates
from sgdcheck.userdata.tuning import tuned

DIVERGED = 1e6  # times the starting loss
_LEVEL = 0.05


def first_loss(problem: Problem) -> float:
    return problem.constants.F_star + problem.Delta


def rounding(problem: Problem) -> float:
    """Return the excess loss below which nothing can be told apart."""
    return 1e-14 * first_loss(problem)


@dataclass(frozen=True, eq=False)
class Result:
    candidate: candidates.Candidate
    problem: Problem
    batch: int
    epochs: Array
    values: Array  # of the excess loss, with a row for each of the epochs and a column for each run
    weights: Array  # that the first run ends with

    @property
    def runs(self) -> Array:
        return np.asarray(self.values[-1])

    @property
    def excess(self) -> float:
        has_diverged = self.runs.max() > DIVERGED * first_loss(self.problem)
        return np.inf if has_diverged else float(self.runs.mean())

    @property
    def loss(self) -> float:
        return self.problem.constants.F_star + self.excess

    def epochs_to(self, target: float) -> float:
        """Of the first record from which on the mean excess loss is below the target."""
        with np.errstate(over="ignore"):
            above = np.flatnonzero(self.values.mean(axis=1) > target)
        return float(np.append(self.epochs, np.nan)[above.max(initial=-1) + 1])

    @cached_property
    def failure(self) -> str:
        L, Delta = self.problem.constants.L_max, self.problem.Delta
        stable = f"steps below 2/L_max = {number(2 / L)} are stable"
        if self.excess == np.inf:
            return f"diverged; {stable}"
        if above := int((self.runs > Delta).sum()):
            # With convex components, a step's mean excess settles below eta sigma^2/(1 - 2 eta L).
            noise = np.nan_to_num(self.problem.constants.sigma2) / self.batch
            return (
                f"ends above its start in {above} of {len(self.runs)} runs; {stable}, and below "
                f"{number(Delta / (noise + 2 * L * Delta))} settle under the start"
            )
        has_swollen = self.values.max() > DIVERGED * first_loss(self.problem)
        return f"blew up, and came back; {stable}" if has_swollen else ""

    def differs_from(self, other: "Result") -> bool:
        """Say whether Wilcoxon's signed-rank test tells them apart, pairing the runs by seed."""
        from scipy.stats import wilcoxon

        gaps = [own - theirs for own, theirs in zip(self.runs, other.runs, strict=False)]
        return np.inf in (self.excess, other.excess) or (
            any(gaps) and bool(wilcoxon(gaps).pvalue < _LEVEL)
        )


def tried(problem: Problem, context: Context) -> list[Result]:
    T, batch, seed = context.budget or 0, context.batch, derive(context.seed)
    # A record costs a pass over the data.
    count, replicates = (60, 32) if is_small(problem) else (12, 12)
    times = np.union1d(log_times(T, count, first=10), np.linspace(0, T, 9)[1:].astype(np.int64))

    def records(candidate: candidates.Candidate) -> tuple[Array, Array]:
        run = candidate.run(problem, batch, times, replicates)
        check_engine(problem, run.method, run.record)
        answer = "average" if candidate.is_averaged else "iterate"
        weights = simulate(replace(run, times=[T], record=(answer,), replicates=1), seed)[answer]
        return np.maximum(simulate(run, seed)[run.record[0]], rounding(problem)), weights[0, 0]

    fixed = [*candidates.own(problem, context, T), *candidates.prescribed(problem, context, T)]
    every = tuned(problem, context, T)
    every += [each for plain in fixed for each in (plain, plain.reshuffled())]
    every.append(candidates.baseline(problem))
    found = zip(every, shared_out(records, every), strict=True)
    return [Result(each, problem, batch, times * batch / problem.n, *own) for each, own in found]
