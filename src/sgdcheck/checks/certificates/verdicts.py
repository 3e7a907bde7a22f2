"""Adds proofs to what a search has found, and stops if the two contradict each other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sgdcheck.checks.audit import Mutant
from sgdcheck.checks.certificates.prover import Prover
from sgdcheck.checks.certificates.translation import is_outside
from sgdcheck.checks.claim import Claim, Statement, Verdict
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.findings import Findings
from sgdcheck.checks.judge import judge
from sgdcheck.checks.solve import Measured
from sgdcheck.core.errors import InternalError

_SECONDS_FOR_A_MUTANT = 5.0


def with_proofs(
    findings: Findings,
    claim: Claim,
    context: Context,
    fixed: Sequence[Measured],
    stored: Mapping[str, Any] | None,
) -> Findings:
    prover, measured = Prover(claim, context, stored), findings.beside(fixed)

    def require_outside(statement: Statement, refuting: Sequence[Measured]) -> None:
        """An author's own case may refute, if the theorem that was proved is not about it."""
        runs, cases = claim.experiment.runs, claim.experiment.cases(context) if refuting else ()
        excused = {case.name for case in cases if runs and is_outside(case, runs)}
        if names := [case.name for case in refuting if case.name not in excused]:
            raise InternalError(f"'{statement.text}' is both proved and refuted, by {names[0]!r}")

    def certified(mutant: Mutant) -> Mutant:
        is_tried = not mutant.killer or mutant.statement.text in (stored or ())
        if not is_tried or prover.obstacle(mutant.statement, _SECONDS_FOR_A_MUTANT):
            return mutant
        require_outside(mutant.statement, [mutant.killer] if mutant.killer else [])
        return mutant if mutant.killer else replace(mutant, proof="certificate")

    unproved = next(filter(None, map(prover.obstacle, claim.statements)), "")
    for statement in (s for s in claim.statements if s.text in prover.proofs):
        cases = judge(replace(claim, statement=statement, also=()), measured).cases
        require_outside(statement, [c.case for c in cases if c.verdict == Verdict.REFUTED])
    audits = [replace(one, mutants=[*map(certified, one.mutants)]) for one in findings.audits]
    known = replace(findings.known, certificates=prover.certificates)
    findings = replace(findings, audits=audits, known=known, rejected=prover.rejected)
    if unproved or judge(claim, measured).verdict in (Verdict.REFUTED, Verdict.NOT_APPLICABLE):
        return replace(findings, unproved=unproved)
    proofs, script = prover.written()
    return replace(findings, proofs=proofs, script=script)
