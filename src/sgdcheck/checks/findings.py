"""Tries to break a claim, confirms what breaks it, audits it, and seeks a proof."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from textwrap import fill
from typing import Any

from sgdcheck.checks import witness
from sgdcheck.checks.audit import Audit, audit
from sgdcheck.checks.claim import Claim, Statement, Verdict
from sgdcheck.checks.experiment import Case, Context, Role
from sgdcheck.checks.free_constant import FreeConstant, fixed_at, smallest_constant
from sgdcheck.checks.judge import CaseJudgement, Judgement, judge
from sgdcheck.checks.method_runs import HORIZONS
from sgdcheck.checks.pictures import picture
from sgdcheck.checks.proof import broken_steps
from sgdcheck.checks.search import CLEAR, HardCase, Search, by_margin, on_sure_evidence, within
from sgdcheck.checks.solve import TIGHTEST, Measured, measure, measure_all
from sgdcheck.core.arrays import log_times
from sgdcheck.core.cores import shared_out
from sgdcheck.solvers.run import Run

# How many families go on to climb for a tightness, and the margin at which one is reached.
_LEADING, _ATTAINED = 4, -0.001
# At each scale: the cases of a family's survey, and the unit of the climbs' budgets.
SURVEYED, CLIMBED = (48, 128, 1024), (200, 700, 8000)


@dataclass(frozen=True)
class Known:
    """What a search leaves, from which its findings can be made again without searching."""

    cases: Sequence[HardCase] = ()
    signs: Mapping[str, int] = field(default_factory=dict)  # as in `Audit`
    certificates: Mapping[str, Any] = field(default_factory=dict)  # by the statement's text


@dataclass(frozen=True)
class Findings:
    cases: Sequence[Measured] = ()
    tried: Mapping[str, int] = field(default_factory=dict)  # how many cases, by family
    reach: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # as the search has it
    unserved: Mapping[str, str] = field(default_factory=dict)  # why a family has no case
    script: str | None = None  # reproduces the counterexample among `cases`, or checks the proofs
    proofs: Sequence[Mapping[str, Any]] = ()  # one for each statement, if all are proved
    unproved: str = ""  # why they are not
    rejected: Sequence[str] = ()  # the statements whose stored certificate does not check
    audits: Sequence[Audit] = field(default_factory=tuple)
    free: FreeConstant | None = None
    left_out: Sequence[str] = ()  # the cases whose violation is an artefact of rounding
    broken_steps: Sequence[str] = ()  # the proof's false lines; a build reports them apart
    known: Known = field(default_factory=Known)

    def beside(self, fixed: Sequence[Measured]) -> list[Measured]:
        """List all the cases that the verdict rests on."""
        return [case for case in (*fixed, *self.cases) if case.name not in self.left_out]

    def settled(self, claim: Claim) -> Claim:
        """Return the claim with its free constant at the smallest value that survived."""
        if self.free is None:
            return claim
        return replace(claim, statement=fixed_at(claim.statement, self.free.name, self.free.value))


def examined(
    claim: Claim, context: Context, report: Callable[[str], None]
) -> tuple[list[Measured], Findings]:
    """Measure a claim's fixed cases, search its families, and check its proof."""
    fixed = measure_all(claim.experiment, list(claim.experiment.cases(context)), context, report)
    findings = search_claim(claim, context, fixed, report)
    if proof := claim.proof:
        runs = measure_all(proof.experiment, list(proof.lines.cases(context)), context, report)
        findings = replace(findings, broken_steps=broken_steps(proof.lines, runs))
    return fixed, findings


def search_claim(
    claim: Claim,
    context: Context,
    fixed: Sequence[Measured],
    report: Callable[[str], None] = lambda message: None,
    known: Known | None = None,
) -> Findings:
    """Try to refute the claim and to prove it. Given what is `known`, only check that again."""
    from sgdcheck.checks.certificates.verdicts import with_proofs  # SymPy is slow to import

    findings = _attacked(claim, context, fixed, report, known)
    if claim.kind != "theorem":
        return findings
    report("looking for a proof")
    stored = known.certificates if known else None
    return with_proofs(findings, findings.settled(claim), context, fixed, stored)


def _attacked(
    claim: Claim,
    context: Context,
    fixed: Sequence[Measured],
    report: Callable[[str], None],
    known: Known | None,
) -> Findings:
    """Search the claim's families or, given the `known` hard cases, measure only those."""
    own_cases = partial(claim.experiment.cases, context)
    if not claim.is_searched:
        return Findings(left_out=unconfirmed(claim, context, fixed, own_cases))
    search = Search(claim.experiment, context, report)
    if known is None:
        search.survey(context.pick(*SURVEYED))
    else:
        search.revisit(known.cases)
    fixed = [case for case in fixed if case.role not in (Role.CONTROL, Role.ILLUSTRATION)]
    evaluations = context.pick(*CLIMBED)
    findings = Findings()
    if claim.free:
        report(f"searching for the smallest {claim.free}")
        findings = Findings(
            free=smallest_constant(search, claim.statement, claim.free, fixed, evaluations)
        )
        claim = findings.settled(claim)
    found: list[Measured] = []
    wanted: list[tuple[str, Measured]] = []
    for statement in claim.statements:
        # A further climb could beat a free constant by a hair, and so refute its own answer.
        if not claim.free and (refuting := _counterexample(search, claim, statement, evaluations)):
            report("found a counterexample, and confirmed it")
            found, wanted = [refuting], [("counterexample", refuting)]
            # The smallest counterexample is too short to show how far off the bound can be.
            if claim.regime is not None and (far := search.best(statement, within(claim.regime))):
                found.append(replace(far, name=TIGHTEST))
            break
        found += _closest(search, claim, statement, evaluations)
    counts = search.counts
    unserved = {name: why for name, why in search.refusals.items() if name not in counts}
    findings = replace(findings, cases=found, tried=counts, reach=search.reach, unserved=unserved)
    made = (replace(search.case(case.origin), name=case.name) for case in found if case.origin)
    left_out = unconfirmed(claim, context, [*fixed, *found], lambda: [*own_cases(), *made])
    wanted += [(case.name, case) for case in found]
    findings = replace(findings, left_out=left_out, known=Known(search.hard_cases(wanted)))
    findings = replace(findings, cases=[*found, *_at_shorter_horizons(search, found)])
    judgement = judge(claim, findings.beside(fixed))
    if judgement.verdict == Verdict.REFUTED:
        return _with_witness(findings, search, judgement)
    if claim.expected != Verdict.HOLDS or claim.regime is None:
        return findings
    report("auditing")
    audits = [
        audit(
            search,
            s,
            judgement.tightness if s is claim.statement else 0.0,
            fixed,
            claim.sharper,
            known.signs if known else None,
        )
        for s in claim.statements
    ]
    wanted += [pair for one in audits for pair in one.witnesses]
    signs = {place: sign for one in audits for place, sign in one.signs.items()}
    return replace(findings, audits=audits, known=Known(search.hard_cases(wanted), signs))


def unconfirmed(
    claim: Claim,
    context: Context,
    measured: Sequence[Measured],
    cases: Callable[[], Iterable[Case]],
) -> list[str]:
    """Check each case that refutes the claim, and name those that only rounding made do so."""
    if (judgement := judge(claim, measured)).verdict != Verdict.REFUTED:
        return []
    by_name = {case.name: case for case in cases()}

    def is_sound(judged: CaseJudgement) -> bool:
        assert judged.witness
        case = by_name[judged.case.name]
        made: list[Run] = []
        plan = claim.experiment.plan(case, replace(context, made=made))
        if not claim.experiment.runs:  # an author's own `measure` shows its runs only by running
            list(plan.observe({}))
            plan = replace(plan, runs=dict(enumerate(made)))
        return witness.is_confirmed(judged.witness.points, judged.witness.index, plan)

    checked = zip(judgement.deciding, shared_out(is_sound, judgement.deciding), strict=True)
    return [judged.case.name for judged, is_real in checked if not is_real]


def _counterexample(
    search: Search, claim: Claim, statement: Statement, evaluations: int
) -> Measured | None:
    regime = claim.regime or () if statement is claim.statement else ()
    for score, budget, among in (
        (by_margin, 2 * evaluations, None),
        (within(regime), evaluations // 2, _LEADING),
    ):
        search.climb(statement, score, budget, enough=CLEAR, among=among)
        if found := search.smallest_counterexample(statement, evaluations // 4):
            return found
        # One lucky draw of a rare noise can pass for a violation, which ends the climb.
        if any(value >= CLEAR for _, value in search.ranked(statement, score, estimates=True)):
            search.climb(statement, on_sure_evidence(score), budget, enough=CLEAR, among=among)
            if found := search.smallest_counterexample(statement, evaluations // 4):
                return found
    if search.positions:
        search.climb_anew(statement, evaluations)
        search.report("asking PEPit")
        search.consult_pepit(statement, search.context.pick(8, 20, 100))
    return search.smallest_counterexample(statement, evaluations // 4)


def _closest(
    search: Search, claim: Claim, statement: Statement, evaluations: int
) -> list[Measured]:
    is_main = statement is claim.statement
    scores = {TIGHTEST: within(claim.regime or ())} if is_main else {}
    scores["closest"] = by_margin  # a long run may end far below a bound that its start touches
    for name, regime in claim.parts.items() if is_main else ():
        search.climb(statement, within(regime), evaluations, enough=_ATTAINED, among=_LEADING)
        scores[f"{TIGHTEST}, {name}"] = within(regime)
    return [
        replace(case, name=name)
        for name, score in scores.items()
        if (case := search.best(statement, score, afresh=not claim.free))
    ]


def _at_shorter_horizons(search: Search, found: Sequence[Measured]) -> Iterator[Measured]:
    """Give each case a curve to draw, if its method is judged only at the end of a run."""
    runs = search.experiment.runs
    if not (runs and runs.is_tuned_to_any_length):
        return
    for name, case in ((one.name, search.case(one.origin)) for one in found if one.origin):
        if len(shorter := log_times(case.get(runs.length, runs.usual_length), HORIZONS)[:-1]):
            parameters = {**case.parameters, runs.length: shorter}
            drawn = Case(case.problem, parameters, name, Role.ILLUSTRATION)
            yield replace(measure(search.experiment, drawn, search.context), constants={})


def _with_witness(findings: Findings, search: Search, judgement: Judgement) -> Findings:
    claim, judged, context = judgement.claim, judgement.exemplar, search.context
    assert judged and judged.witness
    origin, name, point = judged.case.origin, judged.case.name, judged.witness
    case = (
        search.case(origin)
        if origin
        else next(c for c in claim.experiment.cases(context) if c.name == name)
    )
    plan = claim.experiment.plan(case, context)
    title = f"A counterexample to {claim.id}:\n{fill(case.name, 96)}."
    findings = replace(findings, script=witness.script(title, point.points, point.index, plan))
    if not plan.subject:
        return findings
    seen = point.points.observation
    drawn = picture(case.problem, plan.subject.method, int(seen.column(seen.updates)[point.index]))
    return replace(findings, cases=[*findings.cases, drawn])
