"""Searches a setting's families for the case that treats a statement worst.

A survey of evenly spread cases, which serves every statement of the setting, gives the starts for
Nelder and Mead's method. A find is shrunk to plain numbers and confirmed independently.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import TypeAlias

import numpy as np
from scipy.optimize import minimize

from sgdcheck.checking.claim import Statement
from sgdcheck.checking.family import Family
from sgdcheck.checking.points import Points, compare
from sgdcheck.checking.pool import Pool
from sgdcheck.checking.setting import STEP_RANGES, Case, Context, Role, Setting
from sgdcheck.checking.solve import Measured, Origin, measure
from sgdcheck.checking.witness import confirmed_violation
from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import margin

# Scores each point; higher is worse for the statement, and NaN leaves the point out.
Score: TypeAlias = Callable[[Points], Array]
# Scores are rounded, so that the search takes the same path on every processor.
_DECIMALS = 8
_OUTSIDE = -2.0
_APART, _NEAR_END = 0.25, 0.05


def by_margin(points: Points) -> Array:
    """The margin, or that of the changes since the start if it is lower.

    A very short step leaves both sides at the start, and would draw every search to a tie.
    """
    margins, start = points.margins, points.observation.start
    if np.any(start) and points.statement.relation == "<=" and not points.statement.left:
        margins = np.fmin(margins, margin(points.measured - start, points.bound - start))
    return np.where(points.resolved, margins, np.nan)


def within(regime: tuple[str, ...]) -> Score:
    return lambda points: np.where(points.in_regime(regime), points.margins, np.nan)


def searched_families(setting: Setting, context: Context) -> dict[str, Family]:
    extra = {name: span for name, span in STEP_RANGES.items() if name in context.step_names}
    idle = {"eta": 1.0} if context.step and "eta" not in context.step_names else {}
    return {
        family.name: Family(
            family.name,
            {name: span for name, span in family.ranges.items() if name not in idle} | extra,
            partial(family.build, **{name: idle[name] for name in idle if name in family.ranges}),
        )
        for family in (*setting.families, *(setting.further_families if context.quantity else ()))
    }


@dataclass
class Search:
    setting: Setting
    context: Context
    # Every case tried so far, with its position in its family's unit cube.
    tried: dict[str, tuple[Measured, Array]] = field(default_factory=dict)
    _pools: dict[str, Pool] = field(default_factory=dict)

    @cached_property
    def families(self) -> dict[str, Family]:
        return searched_families(self.setting, self.context)

    @property
    def counts(self) -> Counter[str]:
        """How many cases of each family could be measured."""
        return Counter(
            c.origin.family for c, _ in self.tried.values() if c.origin and c.observations
        )

    @property
    def reach(self) -> dict[str, tuple[float, float]]:
        """The most updates that each family was followed for: at all, and with added noise."""
        longest: dict[str, tuple[float, float]] = {}
        for case, _ in self.tried.values():
            for seen in filter(len, case.observations):
                assert case.origin
                updates, family = float(np.max(seen.updates)), case.origin.family
                noisy = updates * bool(seen.symbols.get("sigma"))
                at_all, with_noise = longest.get(family, (0.0, 0.0))
                longest[family] = max(at_all, updates), max(with_noise, noisy)
        return longest

    def copy(self) -> "Search":
        return replace(self, tried=dict(self.tried), _pools=dict(self._pools))

    def case(self, origin: Origin) -> Case:
        own = {k: v for k, v in origin.parameters.items() if k not in STEP_RANGES}
        problem, parameters = self.families[origin.family].build(**own)
        shared = {k: v for k, v in origin.parameters.items() if k in STEP_RANGES}
        return Case(str(origin), Role.FOUND, problem, {**parameters, **shared})

    def measure(self, origin: Origin) -> Measured:
        try:
            return replace(measure(self.setting, self.case(origin), self.context), origin=origin)
        except InputError:  # such as a user's step that is negative for these parameters
            return Measured(str(origin), Role.FOUND, frozenset(), (), origin)

    def survey(self, count: int) -> None:
        """A Latin hypercube in each family."""
        for family in self.families.values():
            rng = self.context.rng("survey", family.name)
            strata = rng.permuted(np.tile(np.arange(count), (len(family.ranges), 1)), axis=1)
            for position in (strata + rng.random(strata.shape)).T / count:
                self._visit(family, position)

    def pool(self, quantity: str) -> Pool:
        pool = self._pools.get(quantity)
        if pool is None or len(pool.cases) < len(self.tried):
            cases = [case for case, _ in self.tried.values()]
            pool = self._pools[quantity] = Pool(quantity, cases, pool)
        return pool

    def worst(
        self, statement: Statement, score: Score, evaluations: int, starts: int = 1
    ) -> Measured | None:
        """The highest-scoring case, after a local search from each family's best `starts`."""
        ranking = self.ranked(statement, score)
        for family in self.families.values():
            members = (c for c, _ in ranking if c.origin and c.origin.family == family.name)
            for start in islice(_apart(self.tried[case.name][1] for case in members), starts):
                self._climb(family, start, statement, score, evaluations)
        return self.best(statement, score)

    def best(self, statement: Statement, score: Score) -> Measured | None:
        best, value = next(iter(self.ranked(statement, score)), (None, _OUTSIDE))
        return best if value > _OUTSIDE else None

    def ranked(self, statement: Statement, score: Score) -> list[tuple[Measured, float]]:
        pool = self.pool(statement.quantity)
        values = pool.best_by_case(statement, lambda points: _objective(points, score))
        return [(pool.cases[k], float(values[k])) for k in np.argsort(-values, kind="stable")]

    def counterexamples(self, statement: Statement) -> Iterable[Measured]:
        """Each family's clearest violation among the cases tried, if it is confirmed."""
        ranking = self.ranked(statement, _by_early_violation)
        for family in self.families:
            suspects = (
                c for c, v in ranking if v > _OUTSIDE and c.origin and c.origin.family == family
            )
            for case, _ in zip(suspects, range(3), strict=False):
                if self.confirms(statement, case):
                    yield case
                    break

    def confirms(self, statement: Statement, case: Measured) -> bool:
        assert case.origin
        plan = self.setting.plan(self.case(case.origin), self.context)
        return any(confirmed_violation(points, plan) for points in compare(statement, case))

    def shrunk(self, statement: Statement, case: Measured) -> Measured:
        """Make one parameter plainer at a time, while the violation comes no later."""
        original, changed = case, True
        while changed:
            changed = False
            assert case.origin
            family = case.origin.family
            for name, span in self.families[family].ranges.items():
                assert case.origin
                parameters: Mapping[str, float] = case.origin.parameters
                for value in span.simpler(parameters[name]):
                    trial = self.measure(Origin(family, {**parameters, name: value}))
                    if (
                        first_violation(statement, trial)
                        <= first_violation(statement, case)
                        < np.inf
                    ):
                        case, changed = trial, True
                        break
        return case if self.confirms(statement, case) else original

    def pressed_ends(
        self, case: Measured, statement: Statement, score: Score, gain: float
    ) -> Iterator[str]:
        """The parameters at an end of whose range the case sits, with its score still rising."""
        assert case.origin
        family, position = self.families[case.origin.family], self.tried[case.name][1]

        def score_with(k: int, unit: float) -> float:
            moved = np.where(np.arange(len(position)) == k, unit, position)
            return self._score(family, moved, statement, score)

        for k, (name, span) in enumerate(family.ranges.items()):
            end = round(position[k])
            is_natural = end == 0 and (span.zero or (span.integer and span.low == 1))
            is_near = abs(position[k] - end) <= _NEAR_END and not is_natural
            if is_near and score_with(k, position[k]) > score_with(k, abs(end - 0.25)) + gain:
                yield f"{name} ({span})"

    def _score(self, family: Family, position: Array, statement: Statement, score: Score) -> float:
        scored = [_objective(p, score) for p in compare(statement, self._visit(family, position))]
        return float(max((s.max(initial=2 * _OUTSIDE) for s in scored), default=2 * _OUTSIDE))

    def _visit(self, family: Family, position: Array) -> Measured:
        values = {
            n: span.at(float(u))
            for (n, span), u in zip(family.ranges.items(), position, strict=True)
        }
        origin = Origin(family.name, values)
        if (name := str(origin)) not in self.tried:
            self.tried[name] = self.measure(origin), position.copy()
        return self.tried[name][0]

    def _climb(
        self, family: Family, start: Array, statement: Statement, score: Score, evaluations: int
    ) -> None:
        def loss(position: Array) -> float:
            return -self._score(family, position, statement, score)

        inward = np.diag(np.where(start > 0.5, -0.15, 0.15))
        options = {"maxfev": evaluations, "initial_simplex": np.vstack([start, start + inward])}
        options |= {"xatol": 1e-5, "fatol": 10.0**-_DECIMALS}
        minimize(loss, start, method="Nelder-Mead", bounds=[(0, 1)] * len(start), options=options)


def first_violation(statement: Statement, case: Measured) -> float:
    """After how many updates the case first violates the statement; infinity if it never does."""
    compared: Sequence[Points] = compare(statement, case)
    times = [p.observation.column(p.observation.updates)[p.clearly_violated] for p in compared]
    first = min((float(t.min()) for t in times if t.size), default=np.inf)
    # A statement between two formulas takes no updates to check.
    return 1.0 if statement.left and first < np.inf else first


def _apart(positions: Iterable[Array]) -> Iterator[Array]:
    """Leaves out those near an earlier one, which would climb the same hill."""
    kept: list[Array] = []
    for position in positions:
        if all(np.abs(position - other).max() > _APART for other in kept):
            kept.append(position)
            yield position


def _by_early_violation(points: Points) -> Array:
    updates = points.observation.column(points.observation.updates)
    # A quick violation is one that a reader can follow, so time outweighs the margin.
    score = (1 + points.margins / 10) / (1 + np.log1p(updates))
    return np.where(points.clearly_violated, score, np.nan)


def _objective(points: Points, score: Score) -> Array:
    """The score; for a point left out, a lower number that leads towards the hypotheses."""
    values = score(points)
    return np.where(np.isnan(values), _OUTSIDE - np.maximum(points.excess, 0), values).round(
        _DECIMALS
    )
