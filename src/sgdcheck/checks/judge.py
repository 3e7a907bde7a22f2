"""From points to the verdict of a case, and from cases to the verdict of a claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Self

import numpy as np

from sgdcheck.checks.claim import Claim, Statement, Verdict
from sgdcheck.checks.experiment import Role
from sgdcheck.checks.observation import Evidence
from sgdcheck.checks.points import Points, Status, case_statuses, compare
from sgdcheck.checks.solve import TIGHTEST, Measured
from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError

_VERDICTS = {
    Status.OUTSIDE: Verdict.NOT_APPLICABLE,
    Status.VACUOUS: Verdict.VACUOUS,
    Status.CONFIRMED: Verdict.HOLDS,
    Status.OPEN: Verdict.NOT_REFUTED,
    Status.REFUTED: Verdict.REFUTED,
}


@dataclass(frozen=True)
class Point:
    points: Points
    index: int

    @property
    def measured(self) -> float:
        return float(self.points.reported[0][self.index])

    @property
    def bound(self) -> float:
        return float(self.points.reported[1][self.index])

    @property
    def margin(self) -> float:
        return float(self.points.reported_margins[self.index])

    @property
    def symbols(self) -> dict[str, float]:
        return self.points.observation.at(self.index)


@dataclass(frozen=True, eq=False)
class CaseJudgement:
    case: Measured
    verdict: Verdict
    compared: Sequence[Points]
    # The first point that refutes, or else the closest one.
    witness: Point | None
    statuses: Sequence[Array]  # of the points of each of `compared`
    note: str
    tightness: float = nan

    def largest_ratio(self, statement: Statement, regime: tuple[str, ...] | None) -> float:
        """Return the largest ratio within the regime, if any. Only a violation exceeds 1."""
        ratios = [
            np.where(status == Status.REFUTED, points.ratios, np.minimum(points.ratios, 1))[inside]
            for points, status in zip(self.compared, self.statuses, strict=True)
            if points.statement is statement
            for inside in [points.resolved if regime is None else points.in_regime(regime)]
        ]
        return float(np.fmax.reduce(np.concatenate([[nan], *ratios])))

    def with_tightness(self, statement: Statement, regime: tuple[str, ...] | None) -> Self:
        """Add the tightness, for which a violation counts wherever it lies."""
        tightness = self.largest_ratio(statement, regime)
        if self.witness and self.verdict == Verdict.REFUTED:
            tightness = np.fmax(tightness, self.witness.points.ratios[self.witness.index])
            tightness = tightness if tightness > 1 else nan
        return replace(self, tightness=float(tightness))

    @property
    def evidence(self) -> Evidence:
        points = self.witness.points if self.witness else self.compared[0]
        return points.evidence

    @property
    def is_limit(self) -> bool:
        """Whether its sampled values, if it has any, are lower confidence limits."""
        return self.case.role == Role.FOUND or all(p.observation.is_limit for p in self.compared)


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: Verdict
    cases: Sequence[CaseJudgement]
    controls: Sequence[CaseJudgement]
    counts_every_point: bool = False  # towards the tightness, since none lies in the regime

    @property
    def deciding(self) -> list[CaseJudgement]:
        """The cases that the verdict rests on."""
        wanted = {
            Verdict.DEPENDS: (Verdict.HOLDS, Verdict.REFUTED),
            Verdict.NOT_REFUTED: (Verdict.HOLDS, Verdict.NOT_REFUTED),
        }.get(self.verdict, (self.verdict,))
        return [case for case in self.cases if case.verdict in wanted] or list(self.cases)

    @property
    def evidence(self) -> Evidence | None:
        kinds = {case.evidence for case in self.deciding if case.witness}
        return next((kind for kind in Evidence if kind in kinds), None)

    @property
    def tightest(self) -> CaseJudgement | None:
        cases = self.deciding if self.verdict == Verdict.REFUTED else self.cases
        return _strongest(cases, lambda case: case.tightness)

    @property
    def tightness(self) -> float:
        return self.tightest.tightness if self.tightest else nan

    def tightness_in(self, regime: tuple[str, ...], role: Role | None = None) -> float:
        """Among all cases, or as the largest of any evidence among those of one role."""

        def ratio(case: CaseJudgement) -> float:
            return case.largest_ratio(self.claim.statement, regime)

        if role:
            return float(
                np.fmax.reduce([nan, *(ratio(c) for c in self.cases if c.case.role == role)])
            )
        return ratio(best) if (best := _strongest(self.cases, ratio)) else nan

    @property
    def exemplar(self) -> CaseJudgement | None:
        """The smallest counterexample; or else a theorem's tightest case, or the closest one."""
        judged = [case for case in self.cases if case.witness]
        if refuted := [case for case in judged if case.verdict == Verdict.REFUTED]:
            return min(refuted, key=_size)
        if self.claim.expected and self.tightest:
            return self.tightest
        return _strongest(judged, _margin) or next(iter(judged), None)

    @property
    def surprises(self) -> list[str]:
        claim = self.claim
        found = [
            f"{claim.id}: the control '{control.case.name}' came out {control.verdict}"
            for control in self.controls
            if control.verdict != Verdict.REFUTED and claim.expected == Verdict.HOLDS
        ]
        # Runs that can neither confirm nor refute a statement still test it, unless they overflow.
        has_survived = (claim.expected, self.verdict) == (Verdict.HOLDS, Verdict.NOT_REFUTED)
        is_tested = any(points.resolved.any() for case in self.cases for points in case.compared)
        if claim.expected not in (None, self.verdict) and not (has_survived and is_tested):
            found.append(f"{claim.id}: expected {claim.expected}, but it came out {self.verdict}")
        return found


def judge(claim: Claim, measured: Sequence[Measured]) -> Judgement:
    judged = [
        j for case in measured if case.role != Role.ILLUSTRATION if (j := judge_case(claim, case))
    ]
    cases = [case for case in judged if case.case.role != Role.CONTROL]
    controls = [case for case in judged if case.case.role == Role.CONTROL]
    seen = {case.verdict for case in cases}
    verdict = next((v for v in Verdict if v in seen), Verdict.NOT_APPLICABLE)
    if {Verdict.HOLDS, Verdict.REFUTED} <= seen and claim.kind != "theorem":
        verdict = Verdict.DEPENDS if claim.kind == "remark" else Verdict.HOLDS
    if claim.expected is None and verdict == Verdict.HOLDS:
        verdict = Verdict.NOT_REFUTED  # cases are no proof of a conjecture
    is_out_of_regime = claim.regime is not None and all(np.isnan(case.tightness) for case in cases)
    if is_out_of_regime:
        cases = [case.with_tightness(claim.statement, None) for case in cases]
    return Judgement(claim, verdict, cases, controls, is_out_of_regime)


def judge_case(claim: Claim, case: Measured) -> CaseJudgement | None:
    """Judge one case, or return None if it measured nothing that the claim is about."""
    compared = [points for s in claim.statements for points in compare(s, case, patient=True)]
    if not compared:
        return None
    for points in compared:
        _require_evaluable(points)
    statuses = case_statuses(compared)
    worst = Status(max(status.max(initial=0) for status in statuses))
    notes = [points.observation.note for points in compared]
    if worst == Status.OUTSIDE:
        notes = [compared[0].broken_hypothesis]
    judged = CaseJudgement(
        case=case,
        verdict=_VERDICTS[worst],
        compared=compared,
        witness=_witness(compared, statuses, worst),
        statuses=statuses,
        note="; ".join(dict.fromkeys(filter(None, notes))),
    )
    return judged if claim.regime is None else judged.with_tightness(claim.statement, claim.regime)


def _require_evaluable(points: Points) -> None:
    values = points.measured if points.statement.left else points.observation.values
    if np.isnan(values[points.applicable]).any():
        raise InputError(f"{points.statement.quantity} is not a number on {points.case.name!r}")
    if (undefined := np.flatnonzero(points.applicable & np.isnan(points.bound))).size:
        symbols = points.observation.at(undefined[0])
        where = ", ".join(f"{name} = {value:.4g}" for name, value in symbols.items())
        raise InputError(
            f"the bound {points.statement.bound!r} cannot be evaluated on {points.case.name!r}, "
            f"where {where}. Exclude such points with a condition (--when)"
        )


def _witness(compared: Sequence[Points], statuses: Sequence[Array], worst: Status) -> Point | None:
    if worst == Status.OUTSIDE:
        return None
    if worst == Status.REFUTED:
        return next(
            Point(points, int(np.argmax((status == worst) * (1 + points.resolved))))
            for points, status in zip(compared, statuses, strict=True)
            if worst in status
        )
    candidates = []
    for points, status in zip(compared, statuses, strict=True):
        if worst in status:
            score = np.where(points.resolved, points.reported_margins, -2.0)
            candidates.append(
                Point(points, int(np.argmax(np.where(points.applicable, score, -3.0))))
            )
    return max(candidates, key=lambda p: (p.points.resolved[p.index], p.margin))


def _strongest(
    cases: Sequence[CaseJudgement], score: Callable[[CaseJudgement], float]
) -> CaseJudgement | None:
    """A sample mean can exceed the truth, so it counts only if it refutes, or if none is exact.

    A searched case or a simulation that skips updates gives a lower limit, which always counts.
    """
    ranked = [case for case in cases if not np.isnan(score(case))]
    sure = [c for c in ranked if c.evidence != Evidence.SAMPLED or c.verdict == Verdict.REFUTED]
    counted = [c for c in ranked if not sure or c in sure or c.is_limit]
    return max(counted, key=lambda case: round(score(case), 7), default=None)


def _size(case: CaseJudgement) -> tuple[float, ...]:
    """Shrunk first, exact before sampled, built before ordinary, and early before late."""
    assert case.witness
    observation, role = case.witness.points.observation, case.case.role
    updates = float(observation.column(observation.updates)[case.witness.index])
    rank = role != Role.FOUND, case.case.name == TIGHTEST, case.evidence != Evidence.EXACT
    return *rank, role != Role.TIGHT, updates, len(observation)


def _margin(case: CaseJudgement) -> float:
    """NaN where the left side is lost in rounding, and so says nothing about the bound."""
    assert case.witness
    return case.witness.margin if case.witness.measured else nan
