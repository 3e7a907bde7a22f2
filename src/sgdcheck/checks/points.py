"""Compares one observation with one statement, point by point."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from sgdcheck.checks.claim import Statement
from sgdcheck.checks.experiment import Role
from sgdcheck.checks.observation import LONGEST_EXACT_HORIZON, WARM_UP, Evidence, Observation
from sgdcheck.checks.solve import Measured
from sgdcheck.core import statistics
from sgdcheck.core.arrays import Array, Real
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import conditions, formula, margin

# A size says something once it is this many times what rounding can do.
RESOLVED = 1e3


class Status(IntEnum):
    OUTSIDE = 0  # a hypothesis is not met
    VACUOUS = 1
    CONFIRMED = 2
    OPEN = 3
    REFUTED = 4


@dataclass(frozen=True, eq=False)
class Points:
    statement: Statement
    case: Measured
    observation: Observation
    # Whether to retry in high precision where the bound overflows, as in 3**1000 * 0. It is slow.
    patient: bool = False

    @property
    def evidence(self) -> Evidence:
        return Evidence.EXACT if self.statement.left else self.observation.evidence

    @cached_property
    def missing_assumptions(self) -> list[str]:
        if self.case.role == Role.CONTROL:  # breaking a hypothesis is what a control is for
            return []
        assumptions = self.case.assumptions | self.observation.assumptions
        return [
            str(assumption)
            for assumption in self.statement.assumes
            if assumption not in assumptions
        ]

    @cached_property
    def excess(self) -> Array:
        """How far each point is from meeting the hypotheses: at most 0 where it does."""
        says_nothing = self.observation.is_limit and self.statement.relation != "<="
        excess = np.full(
            len(self.observation), 1.0 if self.missing_assumptions or says_nothing else -1.0
        )
        for condition in self.statement.conditions if len(excess) else ():
            symbols = self._symbols_for(condition.names)
            excess = np.maximum(excess, condition.excess(symbols))
        if self.observation.is_limit:
            is_far = self.observation.column(self.observation.updates) > LONGEST_EXACT_HORIZON
            for point in np.flatnonzero(is_far & (excess <= 0)):
                excess[point] = excess[point] if self._survives_rounding(point) else 1.0
        return excess

    def _survives_rounding(self, point: np.integer) -> bool:
        sides = [side for c in self.statement.conditions for side in (c.left, c.right)]
        at = self.observation.at(point)
        return all(f.survives_rounding(at) for f in (formula(self.statement.bound), *sides))

    @property
    def applicable(self) -> Array:
        return self.excess <= 0

    @property
    def broken_hypothesis(self) -> str:
        if self.missing_assumptions:
            return f"needs that {self.missing_assumptions[0]}"
        if not len(self.observation):
            return self.observation.note
        symbols = self.observation.symbols
        unmet = [c.text for c in self.statement.conditions if np.all(c.excess(symbols) > 0)]
        if self.observation.is_limit and not unmet:
            return "needs an upper bound that doubles can evaluate after so many updates"
        return f"needs {unmet[0] if unmet else ' and '.join(self.statement.when)}"

    @cached_property
    def bound(self) -> Array:
        values = np.array(self.evaluate(self.statement.bound))
        for point in np.flatnonzero(np.isnan(values) & self.applicable) if self.patient else ():
            values[point] = formula(self.statement.bound).precisely(self.observation.at(point))
        return values

    @cached_property
    def measured(self) -> Array:
        """The value, or the replicates' mean, or the quantile that the statement is about."""
        if self.statement.left:
            return self.evaluate(self.statement.left)
        values = self.observation.values
        if values.ndim == 1:
            return np.asarray(values)
        if self.statement.failure is None:
            with np.errstate(over="ignore"):
                return np.asarray(values.mean(axis=1))
        allowed = (self.evaluate(self.statement.failure) * values.shape[1]).astype(int)
        rank = allowed if self.statement.relation == ">=" else values.shape[1] - 1 - allowed
        return np.asarray(np.sort(values, axis=1)[np.arange(len(values)), rank])

    @cached_property
    def margins(self) -> Array:
        return self._margins(self.measured, self.bound)

    @cached_property
    def reported(self) -> tuple[Array, Array]:
        """The two sides, with 0 for one that rounding could account for."""
        least = self.observation.floor
        measured, bound = (np.where(abs(x) <= least, 0.0, x) for x in (self.measured, self.bound))
        return measured, bound

    @cached_property
    def reported_margins(self) -> Array:
        """0 where the sides agree up to rounding, and rounded, so that a tie is one everywhere."""
        with np.errstate(all="ignore"):
            is_tie = np.abs(self.measured - self.bound) <= self.observation.floor
        is_tie |= np.abs(self.margins) <= self.observation.tolerance
        return np.where(is_tie, 0.0, self._margins(*self.reported).round(7))

    @property
    def violated(self) -> Array:
        """Where the measurement is on the wrong side by more than rounding. It must be finite."""
        return self.applicable & np.isfinite(self.measured) & self._wrong(self.measured, self.bound)

    @property
    def resolved(self) -> Array:
        """Applicable points at which the margin is more than rounding and can be compared."""
        with np.errstate(over="ignore"):
            size = np.abs(self.measured) + np.abs(self.bound)
        above_floor = size > RESOLVED * self.observation.floor
        is_number = np.isfinite(self.measured) & ~np.isnan(self.bound)
        return np.asarray(self.applicable & above_floor & is_number)

    @property
    def clearly_violated(self) -> Array:
        return np.asarray(self.violated & self.resolved)

    def is_violation(self, point: int, measured: float, bound: float) -> bool:
        """Say whether these two sides, in the place of that point's own, would violate it."""
        sides = self.observation.column(measured), self.observation.column(bound)
        return bool(np.isfinite(measured) and self._wrong(*sides)[point])

    def in_regime(self, regime: tuple[str, ...]) -> Array:
        return np.asarray(self.resolved & (self.regime_excess(regime) <= 0))

    @property
    def ratios(self) -> Array:
        """Of the two sides, with a violation above 1; or NaN, if the divisor is not positive."""
        low, high = self.reported
        if self.statement.relation == ">=":
            low, high = high, low
        elif self.statement.relation == "==":
            low, high = np.maximum(low, high), np.minimum(low, high)
        with np.errstate(all="ignore"):
            return np.where(high > 0, low / high, np.nan)

    def regime_excess(self, regime: tuple[str, ...]) -> Array:
        """Return each point's distance from the regime: 0 within it, and at most 1."""
        observation = self.observation
        early = np.maximum(margin(WARM_UP, observation.column(observation.updates)), 0)
        excesses = [early + ~(self.bound > 0) + observation.overestimate]
        for condition in conditions(*regime) if len(early) else ():
            excess = condition.excess({**observation.symbols, "bound": self.bound})
            # Stretched, since a margin says little once one side is ten times the other.
            excesses.append(np.arctanh(np.clip(excess, 0, 1 - 1e-15)) / 18)
        return np.asarray(np.minimum(sum(excesses) / len(excesses), 1.0))

    def statuses(self, alpha: float) -> Array:
        observation = self.observation
        has_runs = observation.values.ndim == 2 and not self.statement.left
        refuted, confirmed = self._tests(alpha) if has_runs else self._comparisons()
        status = np.full(len(observation), Status.OPEN)
        status[confirmed & (not (observation.underestimate or observation.is_limit))] = (
            Status.CONFIRMED
        )
        if self.statement.relation == "<=" and not self.statement.left:
            cap = observation.column(observation.cap)
            # A cap that the measurement exceeds is a bug, and must not excuse the point.
            status[(self.bound >= cap) & ~self._wrong(self.measured, cap)] = Status.VACUOUS
        status[refuted & ~observation.column(observation.overestimate)] = Status.REFUTED
        status[~self.applicable] = Status.OUTSIDE
        return status

    def evaluate(self, text: str) -> Array:
        if not len(self.observation):
            return np.empty(0)
        return self.observation.column(formula(text)(self._symbols_for(formula(text).names)))

    def _symbols_for(self, names: Sequence[str]) -> Mapping[str, Real]:
        symbols = self.observation.symbols
        if absent := [name for name in names if name not in symbols]:
            raise InputError(
                f"{absent[0]} has no value where {self.observation.quantity} is measured. There "
                f"the symbols are: {', '.join(symbols) or 'none'}"
            )
        return symbols

    def _comparisons(self) -> tuple[Array, Array]:
        violated, precise = self.violated, self.bound.copy()
        for point in np.flatnonzero(violated):
            precise[point] = formula(self.statement.bound).precisely(self.observation.at(point))
        refuted = violated & self._wrong(self.measured, precise)
        within = ~self._wrong(self.measured, self.bound) | (violated & ~refuted)
        return refuted, within

    def _tests(self, alpha: float) -> tuple[Array, Array]:
        samples, relation = self.observation.values, self.statement.relation
        if self.statement.failure:
            failures = self._wrong(samples.T, self.bound).sum(axis=0)
            lower, upper = statistics.probability_limits(failures, samples.shape[1], alpha)
            allowed = self.evaluate(self.statement.failure)
            # A run that overflowed counts as a failure, but is no witness.
            return (lower > allowed) & np.isfinite(self.measured), upper <= allowed
        if relation == ">=":
            raise InputError(
                "a lower bound on a sampled mean cannot be tested: give it a `failure`"
            )
        observation = self.observation
        slack = observation.tolerance * np.abs(self.bound) + observation.floor
        # The quantities are non-negative; only rounding puts a replicate below 0.
        samples, level = (
            np.maximum(samples, 0.0),
            np.where(self.applicable, self.bound + slack, np.inf),
        )
        cap = observation.column(observation.cap) * (1 + observation.tolerance)
        refuted = statistics.mean_exceeds(samples, level, alpha) & np.isfinite(samples).all(axis=1)
        below = statistics.mean_is_below(samples, level, cap, alpha)
        if relation == "==":  # sampling can only ever refute an equation
            lower = statistics.mean_is_below(samples, self.bound - slack, cap, alpha)
            return refuted | lower, np.zeros(len(samples), bool)
        return refuted, below

    def _margins(self, measured: Array, bound: Array) -> Array:
        signed = margin(measured, bound)
        relation = self.statement.relation
        return np.abs(signed) if relation == "==" else -signed if relation == ">=" else signed

    def _wrong(self, measured: Array, bound: Array) -> Array:
        observation, margins = self.observation, self._margins(measured, bound)
        if self.statement.relation == "<":
            return np.asarray(margins >= -observation.tolerance)
        with np.errstate(invalid="ignore"):
            beyond_floor = np.abs(measured - bound) > observation.floor
        return np.asarray((margins > observation.tolerance) & beyond_floor)


def case_statuses(compared: Sequence[Points]) -> list[Array]:
    """Judge the points of one case, which share its error rate."""
    tested = sum(int(points.applicable.sum()) for points in compared)
    return [points.statuses(statistics.ERROR_RATE / max(tested, 1)) for points in compared]


def compare(statement: Statement, case: Measured, *, patient: bool = False) -> list[Points]:
    return [
        Points(statement, case, observation, patient)
        for observation in case.observations
        if observation.quantity == statement.quantity
    ]
