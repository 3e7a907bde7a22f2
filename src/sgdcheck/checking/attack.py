"""The search stage: tries to break each claim of a setting, and audits those that stand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sgdcheck.checking import witness
from sgdcheck.checking.audit import Audit, audit
from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.free_constant import FreeConstant, fixed_at, smallest_constant
from sgdcheck.checking.judge import judge, judge_case
from sgdcheck.checking.search import Search, by_margin, first_violation, within
from sgdcheck.checking.setting import Context, Role
from sgdcheck.checking.solve import TIGHTEST, Measured


@dataclass(frozen=True)
class Findings:
    cases: Sequence[Measured] = ()
    tried: Mapping[str, int] = field(default_factory=dict)  # how many cases, by family
    reach: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # as the search has it
    script: str | None = None  # reproduces the counterexample among `cases`
    audits: Sequence[Audit] = field(default_factory=tuple)
    free: FreeConstant | None = None

    def settled(self, claim: Claim) -> Claim:
        """The claim with its free constant at the smallest value that survived."""
        if self.free is None:
            return claim
        return replace(claim, statement=fixed_at(claim.statement, self.free.name, self.free.value))


def attack(
    claim: Claim,
    context: Context,
    fixed: Sequence[Measured],
    survey: Search,
    report: Callable[[str], None] = lambda message: None,
) -> Findings:
    """Starts from a copy of the survey, so that no claim's finds depend on the other claims."""
    search = survey.copy()
    fixed = [case for case in fixed if case.role not in (Role.CONTROL, Role.ILLUSTRATION)]
    evaluations, starts = context.pick((80, 1), (200, 2), (600, 6))
    findings = Findings()
    if claim.free:
        report(f"searching for the smallest {claim.free}")
        free = smallest_constant(search, claim.statement, claim.free, fixed, evaluations)
        # A further climb could beat the constant by a hair, and so refute its own answer.
        findings, starts = Findings(free=free), 0
        claim = findings.settled(claim)
    found: list[Measured] = []
    for statement in claim.statements:
        scores = [] if claim.free else [by_margin, within(())]
        if statement is claim.statement and (claim.regime or claim.free):
            scores.append(within(claim.regime or ()))
        closest = None
        for score in scores:
            if counterexample := _smallest_counterexample(search, statement):
                break
            report(f"searching, {len(search.tried)} cases tried")
            closest = search.worst(statement, score, evaluations, starts) or closest
        else:
            counterexample = _smallest_counterexample(search, statement)
        if counterexample:
            report("found a counterexample, and confirmed it to 50 digits")
            script = _script(search, claim, counterexample)
            cases = [counterexample]
            # The smallest counterexample is too short to show how far off the bound can be.
            if claim.regime is not None and (far := search.best(statement, within(claim.regime))):
                cases.append(replace(far, name=TIGHTEST))
            return replace(findings, cases=cases, tried=search.counts, script=script)
        # An unconfirmed violation is an artefact of rounding, and must not reach the verdict.
        finds = {TIGHTEST if statement is claim.statement else "closest": closest}
        if claim.expected is None:  # a long run may end far below a bound that its start touches
            finds["closest"] = search.best(statement, by_margin)
        for name, regime in claim.parts.items() if statement is claim.statement else ():
            finds[f"{TIGHTEST}, {name}"] = search.worst(statement, within(regime), evaluations // 2)
        found += [
            replace(case, name=name)
            for name, case in finds.items()
            if case
            and (first_violation(statement, case) == np.inf or search.confirms(statement, case))
        ]
    findings = replace(findings, cases=found, tried=search.counts, reach=search.reach)
    if claim.expected != Verdict.HOLDS or claim.regime is None:
        return findings
    report("auditing")
    tightness = judge(claim, [*fixed, *found]).tightness
    audits = [
        audit(search, s, tightness if s is claim.statement else 0.0, fixed)
        for s in claim.statements
    ]
    return replace(findings, audits=audits)


def surveyed(search: Search) -> Search:
    search.survey(search.context.pick(96, 256, 2048))
    return search


def _smallest_counterexample(search: Search, statement: Statement) -> Measured | None:
    shrunk = [search.shrunk(statement, case) for case in search.counterexamples(statement)]

    def effort(case: Measured) -> tuple[float, int]:
        """To check by hand, a plain problem matters more than an update or two."""
        return max(first_violation(statement, case), 4), len(case.name)

    return min(shrunk, key=effort, default=None)


def _script(search: Search, claim: Claim, case: Measured) -> str | None:
    judged = judge_case(claim, case)
    assert case.origin and judged and judged.witness
    point = judged.witness
    if point.points.statement.left:
        return None
    plan = search.setting.plan(search.case(case.origin), search.context)
    replay = plan.replay(point.points.observation.quantity, point.symbols)
    title = f"A counterexample to {claim.id}:\n{case.name}."
    return witness.script(title, point.points, point.index, replay) if replay else None
