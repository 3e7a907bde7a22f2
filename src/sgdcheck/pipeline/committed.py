"""What should be committed: the rebuilt results, except where the committed ones are as good.

Processors differ in their last digits. So a claim keeps its committed numbers while the rebuilt
ones agree with them, and the tables, pages and notebooks are made from the numbers that are kept.
"""

import shutil
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from math import isclose
from pathlib import Path
from typing import Any, TextIO

from sgdcheck.claims.claim import Claim
from sgdcheck.claims.judge import CaseJudgement, judge_case
from sgdcheck.claims.search import Search, without_estimates
from sgdcheck.core.storage import DamagedFileError
from sgdcheck.evidence.observation import Evidence
from sgdcheck.experiments.experiment import Role
from sgdcheck.experiments.solve import Origin
from sgdcheck.pipeline.ownership import Ownership
from sgdcheck.pipeline.stages.notebook import execute
from sgdcheck.pipeline.study import Study
from sgdcheck.report.differences import differences
from sgdcheck.report.likeness import same_picture
from sgdcheck.report.notebook_comparison import differing_notebook
from sgdcheck.report.pages import readme_results
from sgdcheck.report.readme import README, with_results
from sgdcheck.report.site import write_site
from sgdcheck.report.stored import read_results
from sgdcheck.report.tables import Entry, files_of

FIGURES = Path("figures")


@dataclass
class Update:
    """The committed files to replace, each by a new one or by none, and the reasons why."""

    ownership: Ownership = field(default_factory=Ownership)
    files: dict[Path, Path | None] = field(default_factory=dict)
    same: list[Path] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)

    def apply(self, terminal: TextIO) -> None:
        self.ownership.replace(self.files, self.same, terminal)


def committed_entries() -> dict[str, Entry]:
    try:
        return {entry["id"]: entry for entry in read_results(FIGURES)["entries"]}
    except (FileNotFoundError, DamagedFileError, KeyError, TypeError):  # it is not ours
        return {}


def outdated(study: Study, before: Entry | None, now: Entry) -> list[str]:
    """Why a claim's committed entry and files cannot stay."""
    reasons = list(differences(before, now, FIGURES, study.site / FIGURES, study.config.medium))
    if before and not reasons and _found(before) != _found(now):
        return list(_remeasured(study, before))
    return reasons


def update(
    study: Study,
    notebooks: Sequence[tuple[Path, Path]],
    scratch: Path,
    changed: Collection[str] = (),
) -> Update:
    """`notebooks` pairs sources with their rebuilt twins. The claims `changed` are never kept."""
    results, before, made = read_results(study.site / FIGURES), committed_entries(), Update()
    for k, now in enumerate(results["entries"]):
        made.reasons += (reasons := outdated(study, before.get(now["id"]), now))
        is_kept = not reasons and now["id"] not in changed
        results["entries"][k] = before[now["id"]] if is_kept else now
        for name in files_of(now):
            (scratch / FIGURES / name).parent.mkdir(parents=True, exist_ok=True)
            home = FIGURES if is_kept else study.site / FIGURES
            shutil.copyfile(home / name, scratch / FIGURES / name)
    is_explained = bool(made.reasons)
    write_site(scratch, results, study.pages, study.config.medium)
    shutil.rmtree(scratch / "print", ignore_errors=True)
    if study.is_complete and Path(README).is_file():
        text = readme_results(results, study.catalogue.folder)
        (scratch / README).write_bytes(with_results(Path(README), text))
    written = sorted(path.relative_to(scratch) for path in scratch.rglob("*") if path.is_file())
    wanted = [*written, *(Path("notebooks", rebuilt.name) for _, rebuilt in notebooks)]
    if before:
        made.ownership.inherit(FIGURES / name for e in before.values() for name in files_of(e))
        made.ownership.inherit(path for path in wanted if not _is_of_a_claim(path))
    for path in written:
        if _is_same(path, scratch / path):
            made.same.append(path)
            continue
        made.files[path] = scratch / path
        if not (is_explained and _is_of_a_claim(path)):
            why = "differs from what the results give" if path.exists() else "missing"
            made.reasons.append(f"{path}: {why}")
    for path in made.ownership.left_over(wanted):
        made.files[path] = None
        made.reasons.append(f"{path}: the pipeline no longer makes it")
    is_as_built = results == read_results(study.site / FIGURES)
    for source, rebuilt in notebooks:
        path = Path("notebooks", rebuilt.name)
        if differing_notebook(path, rebuilt, scratch / FIGURES) and not is_as_built:
            execute(source, scratch / FIGURES, rebuilt := scratch / path)
        if reason := differing_notebook(path, rebuilt, scratch / FIGURES):
            made.files[path] = rebuilt
            made.reasons.append(f"{path}: {reason}")
        else:
            made.same.append(path)
    return made


def _is_of_a_claim(path: Path) -> bool:
    return path.is_relative_to(FIGURES) and len(path.parts) > 2


def _is_same(old: Path, new: Path) -> bool:
    if not old.is_file():
        return False
    is_overview = old.suffix == ".png" and old.parent == FIGURES
    return old.read_bytes() == new.read_bytes() or (is_overview and same_picture(old, new))


def _found(entry: Entry) -> Any:
    return entry.get("finds"), [
        case for case in entry.get("cases", ()) if case["role"] == Role.FOUND
    ]


def _remeasured(study: Study, entry: Entry) -> Iterator[str]:
    """A search may end elsewhere on another processor, so committed finds are measured again."""
    claim = study.claim(entry["id"])
    assert isinstance(claim, Claim)
    search = Search(claim.experiment, study.context)
    for origin, case in zip(*_found(entry), strict=True):
        again = (search.measure(Origin(**origin), is_fresh=fresh) for fresh in (False, True))
        try:
            is_alike = any(_is_alike(judge_case(claim, without_estimates(m)), case) for m in again)
        except KeyError:  # its family, or a parameter of it, is no more
            is_alike = False
        if not is_alike:
            yield f"figures/claims.json: {claim.id}'s find, {case['problem']}, measures differently"


def _is_alike(judged: CaseJudgement | None, case: dict[str, Any]) -> bool:
    """Sampled runs on a nonconvex function may magnify rounding."""
    tolerance = 0.05 if case["evidence"] == Evidence.SAMPLED else 1e-4
    return bool(
        judged
        and judged.witness
        and judged.verdict == case["verdict"]
        and isclose(judged.witness.measured, case["measured"], rel_tol=tolerance)
        and (
            case["tightness"] is None
            or isclose(judged.tightness, case["tightness"], rel_tol=0.05, abs_tol=1e-15)
        )
    )
