"""Keeps the hardest cases that a claim's searches have found, so that a build need not search.

A file holds problems and parameters, and names the statement that they were searched for. Every
build measures them afresh. It also holds the claim's certificates, which every build checks.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from sgdcheck.checks.claim import Claim, Statement
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.families import searched_families
from sgdcheck.checks.findings import CLIMBED, SURVEYED, Findings, Known, examined, search_claim
from sgdcheck.checks.search import HardCase
from sgdcheck.checks.solve import Measured
from sgdcheck.checks.summary import verdict_on
from sgdcheck.core.errors import InputError
from sgdcheck.core.storage import FORMAT_VERSION, DamagedFileError, read_json, write_text
from sgdcheck.problems.family import Family
from sgdcheck.solvers import pep

# A search on another processor ends a little apart, which is no reason to keep its cases.
_LEAST_GAIN = 1.001


@dataclass(frozen=True)
class HardCases(Known):
    searched_for: Mapping[str, Any] = field(default_factory=dict)
    extent: Mapping[str, Any] = field(default_factory=dict)  # of that search, as `Findings` has it

    def findings(self, claim: Claim, context: Context, fixed: Sequence[Measured]) -> Findings:
        """Measure the cases, and judge and audit the claim on them."""
        families = searched_families(claim.experiment, context)
        for case in self.cases:
            if not _is_member(case, claim, families):
                raise InputError(f"{claim.id} has no family for its stored case {case.origin}")
        return replace(search_claim(claim, context, fixed, known=self), **self.extent)


def question(claim: Claim, context: Context, source: str = "") -> dict[str, Any]:
    """Describe a search. `source` is the code of a method that only its author has tested."""
    experiment, families = claim.experiment, searched_families(claim.experiment, context)
    statements = [*claim.statements, *(known.statement for known in claim.sharper)]
    terms = [claim.expected, claim.regime, dict(claim.parts), dict(experiment.prescribed), source]
    terms += claim.hint
    return {
        "statement": [statement.text for statement in claim.statements],
        "terms": digest([*map(_meaning, statements), *terms]),
        "families": digest(
            {name: {k: asdict(r) for k, r in f.ranges.items()} for name, f in families.items()}
        ),
        "surveyed": context.pick(*SURVEYED),
        "climbed": context.pick(*CLIMBED),
    }


def searched(
    claim: Claim, context: Context, source: str, stored: HardCases, report: Callable[[str], None]
) -> tuple[HardCases, list[str]]:
    """Search the claim, and add to the stored cases. Also say what has become harder."""
    fixed, found = examined(claim, context, report)
    asked = question(claim, context, source)
    families = searched_families(claim.experiment, context)
    earlier = [case for case in stored.cases if _is_member(case, claim, families)]
    is_new = stored.searched_for != question(claim, Context(), source)
    signs = found.known.signs if is_new else stored.signs
    kept = None if is_new else stored.findings(claim, context, fixed)
    certificates = {**found.known.certificates, **(kept.known.certificates if kept else {})}
    known = Known([*earlier, *found.known.cases], signs, certificates)
    together = search_claim(claim, context, fixed, known=known)
    if not kept:
        extent = {name: dict(getattr(found, name)) for name in ("tried", "reach", "unserved")}
        hard = HardCases(together.known.cases, signs, together.known.certificates, asked, extent)
        return hard, ["its statement is new or has changed"]
    before, after = (
        dict(_hardness(verdict_on(claim, fixed, findings, context)))
        for findings in (kept, together)
    )
    gains = [
        f"{name} rises from {before[name]:.4g} to {value:.4g}"
        for name, value in after.items()
        if value > _LEAST_GAIN * before.get(name, value)
    ]
    added = [case for case in together.known.cases if gains and case not in stored.cases]
    gains += [
        f"'{text}' is proved" for text in certificates.keys() - kept.known.certificates.keys()
    ]
    return replace(stored, cases=[*stored.cases, *added], certificates=certificates), gains


def read(path: Path) -> HardCases:
    """A file that does not exist holds no case."""
    try:
        content = read_json(path) if path.exists() else {"cases": []}
        return HardCases([HardCase(**case) for case in content.pop("cases")], **content)
    except (DamagedFileError, KeyError, TypeError):
        raise InputError(
            f"{path} cannot be read. Restore it, or delete it to search anew"
        ) from None


def write(path: Path, hard: HardCases) -> None:
    """Give each case one line, so that a change shows which cases were added."""
    content: dict[str, Any] = {"format_version": FORMAT_VERSION} | asdict(hard)
    cases = ",\n".join(f"  {json.dumps(case, ensure_ascii=False)}" for case in content.pop("cases"))
    if not content["certificates"]:
        del content["certificates"]
    lines = [
        f' "{key}": {json.dumps(value, ensure_ascii=False)},' for key, value in content.items()
    ]
    write_text(path, "\n".join(["{", *lines, ' "cases": [', cases, " ]", "}\n"]))


def _is_member(case: HardCase, claim: Claim, families: Mapping[str, Family]) -> bool:
    """Say whether a family still holds the case."""
    given = case.parameters
    if case.family == pep.NAME:
        given = {name: x for name, x in given.items() if not name.startswith("its ")}
        ranges = claim.experiment.varied
    elif family := families.get(case.family):
        ranges = family.ranges
    else:
        return False
    return given.keys() == ranges.keys() and all(
        min(span.low, span.at(0)) <= given[name] <= max(span.high, span.at(1))
        for name, span in ranges.items()
    )


def _hardness(verdict: Mapping[str, Any]) -> Iterator[tuple[str, float]]:
    yield "the number of counterexamples", verdict["counts"].get("refuted", 0)
    yield "the number of killed mutants", sum(mutant["killed"] for mutant in verdict["mutants"])
    for regime in verdict["regimes"]:
        yield f"tightness {regime['name']}".strip(), regime["tightness"] or 0
    for slack in verdict["slacks"]:
        yield f"the factor of the {slack['kind']} in {slack['place']}", slack["factor"]


def _meaning(statement: Statement) -> list[Any]:
    return [statement.text, sorted(statement.assumes), statement.failure]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
