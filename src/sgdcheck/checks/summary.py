"""A verdict as plain data, from which every table and page is written."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from sgdcheck.checks import proof
from sgdcheck.checks.claim import Claim, Statement, Verdict
from sgdcheck.checks.experiment import Context, Role
from sgdcheck.checks.families import searched_families
from sgdcheck.checks.findings import Findings
from sgdcheck.checks.judge import CaseJudgement, Judgement, Point, judge
from sgdcheck.checks.method_runs import DEFINED, wanted
from sgdcheck.checks.notation import algorithm_box
from sgdcheck.checks.observation import Evidence
from sgdcheck.checks.solve import Measured
from sgdcheck.core.formulas import formula
from sgdcheck.core.latex import latex, symbol_latex
from sgdcheck.core.numbers import steady


def verdict_on(
    entry: Claim | proof.CheckedProof, fixed: Sequence[Measured], found: Findings, context: Context
) -> dict[str, Any]:
    """Return all that is to be said of a claim or a proof, apart from its figure."""
    measured = found.beside(fixed)
    if isinstance(entry, Claim):
        return {"id": entry.id, "says": entry.says} | _summarised(
            judge(found.settled(entry), measured), found, context
        )
    return {
        "id": entry.id,
        "says": f"{entry.title}.",
        "conclusion": proof.conclusion(entry.lines, measured),
        "proof": proof.displayed(entry.lines),
        "surprises": proof.broken_steps(entry.lines, measured),
    }


def described(claim: Claim) -> dict[str, Any]:
    """Describe what the claim says, before anything is run."""
    runs, notation = claim.experiment.runs, claim.experiment.notation
    box = algorithm_box(runs, notation) if runs else None
    return {
        "source": claim.source,
        "kind": claim.kind,
        "expected": claim.expected or "",
        "method": claim.experiment.method,
        "algorithm": box,
        "statements": [_statement(claim, statement) for statement in claim.statements],
        "definitions": sorted({line for s in claim.statements for line in s.definitions()}),
        "prescribed": [
            f"{symbol_latex(name, notation)} = {latex(formula(text).tree, notation)}"
            for name, text in claim.experiment.prescribed.items()
        ],
        "symbols": [
            {
                "name": name,
                "latex": symbol_latex(name, notation),
                "meaning": meaning,
                "used": name in _used(claim)
                or (name in claim.experiment.prescribed and meaning != DEFINED)
                or bool(
                    runs
                    and name in wanted(runs.build)
                    and box
                    and (box["settings"] or name in runs.ranges)
                ),
            }
            for name, meaning in claim.experiment.symbols.items()
        ],
        "quote": claim.quote,
        "criterion": claim.is_our_criterion,
        "credit": claim.credit,
        "erratum": asdict(claim.erratum) if claim.erratum else None,
    }


def _summarised(judgement: Judgement, findings: Findings, context: Context) -> dict[str, Any]:
    judgement = replace(judgement, verdict=Verdict.HOLDS) if findings.proofs else judgement
    claim, exemplar = judgement.claim, judgement.exemplar
    counts = Counter(case.verdict for case in judgement.cases)
    families = searched_families(claim.experiment, context)
    return described(claim) | {
        "verdict": judgement.verdict,
        "evidence": Evidence.PROOF if findings.proofs else judgement.evidence or "",
        "certificates": list(findings.proofs),
        "unproved": findings.unproved,
        "tightness": _number(judgement.tightness),
        "regimes": _regimes(judgement),
        "counts_every_point": judgement.counts_every_point,
        "left_out": list(findings.left_out),
        "counts": {verdict: counts[verdict] for verdict in Verdict if counts[verdict]},
        "cases": [_case(claim, case) for case in (*judgement.cases, *judgement.controls)],
        "exemplar": _case(claim, exemplar) if exemplar else None,
        "broken_steps": list(findings.broken_steps),
        "surprises": [
            *judgement.surprises,
            *_surviving_below_tightness(claim, findings),
            *(
                f"{claim.id}: the stored certificate of '{s}' does not check"
                for s in findings.rejected
            ),
        ],
        "published": [
            _replicated(judgement, *pair)
            for pair in zip(claim.published, claim.statements, strict=False)
        ],
        "tried": sum(findings.tried.values()),
        "ranges": {
            name: {k: str(span) for k, span in f.ranges.items()}
            for name, f in families.items()
            if name in findings.tried
        },
        "reach": findings.reach,
        "searched": findings.tried,
        "unserved": findings.unserved,
        "varied": {name: str(span) for name, span in claim.experiment.varied.items()},
        "finds": [asdict(case.origin) for case in findings.cases if case.origin],
        "script": findings.script,
        "mutants": [
            {
                "kind": m.kind,
                "mutant": m.statement.text,
                "killed": bool(m.killer),
                "witness": m.witness,
                "status": m.status,
                "proof": m.proof,
                "closest": None if m.killer else m.closest,
            }
            for audit in findings.audits
            for m in audit.mutants
        ],
        "slacks": [asdict(slack) for audit in findings.audits for slack in audit.slacks],
        "free": asdict(findings.free)
        | {"grows": {t.variable: t.grows for t in findings.free.trends}}
        if findings.free
        else None,
    }


def _regimes(judgement: Judgement) -> list[dict[str, Any]]:
    """List the tightness of the whole bound, which has no name, and then of each part."""
    claim = judgement.claim
    return [
        {
            "name": name,
            "when": list(regime),
            "tightness": _number(judgement.tightness_in(regime) if name else judgement.tightness),
            "real tightness": _number(judgement.tightness_in(regime, Role.REAL)),
        }
        for name, regime in {"": claim.regime, **claim.parts}.items()
        if regime is not None and claim.regime is not None
    ]


def _statement(claim: Claim, statement: Statement) -> dict[str, Any]:
    return {
        "latex": statement.latex(claim.experiment),
        "qualifiers": statement.qualifiers(claim.experiment.notation),
        "text": f"{statement.left or statement.quantity} {statement.relation} {statement.bound}",
        "quantity": statement.quantity,
        "bound": statement.bound,
        "meaning": ""
        if statement.left
        else claim.experiment.quantities[statement.quantity].meaning,
        "when": list(statement.when),
        "assumes": [
            *(runs.of.structure if (runs := claim.experiment.runs) else ()),
            *statement.assumes,
        ],
        "failure": statement.failure,
    }


def _used(claim: Claim) -> set[str]:
    others = (formula(text).names for s in claim.statements for text in (s.left, s.failure) if text)
    prescribed = (formula(text).names for text in claim.experiment.prescribed.values())
    return {name for s in claim.statements for name in s.names}.union(*others, *prescribed)


def _case(claim: Claim, case: CaseJudgement) -> dict[str, Any]:
    point = case.witness
    wanted = _used(claim) | {claim.experiment.horizon}
    return {
        "case": case.case.name,
        "problem": str(case.case.origin or case.case.name),
        "on": case.case.problem,
        "role": case.case.role,
        "verdict": case.verdict,
        "evidence": case.evidence if point else "",
        "tightness": _number(case.tightness),
        "measured": point.measured if point else None,
        "bound": point.bound if point else None,
        "margin": round(point.margin, 3) + 0.0 if point else None,
        "at": {name: value for name, value in point.symbols.items() if name in wanted}
        if point
        else {},
        "note": case.note,
    }


def _replicated(judgement: Judgement, published: str, statement: Statement) -> dict[str, Any]:
    points = [
        Point(compared, int(index))
        for case in judgement.cases
        for compared in case.compared
        if compared.statement is statement
        for index in np.flatnonzero(compared.applicable)
    ]
    worst = max(points, key=lambda point: point.margin)
    return {
        "finding": published,
        "latex": statement.latex(judgement.claim.experiment),
        "worst": worst.measured,
        "met": worst.margin <= 0,
    }


def _surviving_below_tightness(claim: Claim, findings: Findings) -> list[str]:
    """Name the audit's failed controls, which a blind check would let through."""
    mutants = [mutant for audit in findings.audits for mutant in audit.mutants]
    return [
        f"{claim.id}: '{m.statement.text}' is below the tightness, yet survived"
        for m in mutants
        if m.doomed and not m.killer
    ] + [
        f"{claim.id}: '{bound}' is said to be proved, yet is violated"
        for audit in findings.audits
        for bound in audit.disproved
    ]


def _number(value: float) -> float | None:
    return None if np.isnan(value) else steady(value, 9)
