"""How sharp a check is: which stronger variants of a true statement does it reject?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sgdcheck.checks.claim import Sharper, Statement
from sgdcheck.checks.mutants import Site, implies, sites
from sgdcheck.checks.points import Points, Status, case_statuses, compare
from sgdcheck.checks.pool import Pool
from sgdcheck.checks.search import CLEAR, Search, by_margin, first_violation
from sgdcheck.checks.solve import Measured
from sgdcheck.core.arrays import Array

_PROBE, _CLEARLY_LOWER = 0.98, 0.901
_HALF = -1 / 3  # the margin of a measurement at half its bound


@dataclass(frozen=True)
class Mutant:
    kind: str
    statement: Statement
    killer: Measured | None
    doomed: bool  # scaled to below the tightness, so that it must die
    proof: str = ""  # of a survivor: the place of a sharper bound that implies it, or a certificate
    closest: float = 0.0  # the largest measured/bound where it says clearly more than the original
    closest_case: Measured | None = None

    @property
    def witness(self) -> str:
        """The case that kills it, and when; empty if it survives."""
        if not self.killer:
            return ""
        return f"{self.killer.name} after {first_violation(self.statement, self.killer):g} updates"

    @property
    def status(self) -> str:
        return "killed" if self.killer else "proved" if self.proof else "open"


@dataclass(frozen=True)
class Slack:
    """How far a site can be pushed before some case tried refutes the statement."""

    kind: str
    place: str
    direction: str  # whether the site is multiplied or divided by the factor
    factor: float  # 1 is sharp, and 0 means that the site can be dropped


@dataclass(frozen=True)
class Audit:
    mutants: Sequence[Mutant]
    slacks: Sequence[Slack]
    disproved: Sequence[str] = ()  # the sharper bounds that a case violates
    witnesses: Sequence[tuple[str, Measured]] = ()  # the cases that it rests on, each with why
    # The sites at which a smaller factor raises the bound (-1) or does nothing (0).
    signs: Mapping[str, int] = field(default_factory=dict)


def audit(
    search: Search,
    statement: Statement,
    tightness: float,
    fixed: Sequence[Measured],
    sharper: Sequence[Sharper],
    known_signs: Mapping[str, int] | None = None,
) -> Audit:
    """Judge each mutant of a statement. The experiment's `fixed` cases may kill one too.

    A few hard cases cannot tell which way most bounds move, so they come with `known_signs`.
    """
    own = Pool(statement.quantity, fixed)
    sharper = [known for known in sharper if known.statement.quantity == statement.quantity]
    mutants, directed, signs = [], [], {}
    for site in sites(statement):
        name = f"{site.kind} in {site.place}"
        if known_signs is None:
            signs[name] = sign = _strengthening_sign(search, statement, site)
        else:
            signs[name] = sign = known_signs.get(name, 1)
        if not sign:
            continue
        directed.append((site, sign))
        for factor in _factors(site, sign, tightness):
            mutant = site.scaled(factor)
            proof = next((s.proof for s in sharper if implies(s.statement, mutant)), "")
            killer = _killer(search, own, mutant) or (
                None if proof else _hunted(search, own, mutant)
            )
            is_doomed = site.kind == "bound" and factor < tightness
            mutants.append(Mutant(site.kind, mutant, killer, is_doomed, proof))
        if site.kind == "hypothesis":
            _approach(search, statement, site.scaled(0))
    # A later mutant's search may have found what kills an earlier one.
    settled = {m.statement.text: _reconsidered(search, own, statement, m) for m in mutants}
    slacks = [_slack(site, sign, search, own) for site, sign in directed if site.kind != "exponent"]
    disproved = {s.statement.bound: _killer(search, own, s.statement) for s in sharper}
    witnesses = [
        *((f"refutes {bound}", case) for bound, case in disproved.items()),
        *((f"kills {m.statement.text}", m.killer) for m in settled.values()),
        *((f"slack of {slack.place}", case) for slack, killers in slacks for case in killers),
        *((f"closest to {m.statement.text}", m.closest_case) for m in settled.values()),
    ]
    return Audit(
        list(settled.values()),
        [slack for slack, _ in slacks],
        [bound for bound, case in disproved.items() if case],
        [(purpose, case) for purpose, case in witnesses if case],
        {name: sign for name, sign in signs.items() if sign != 1},
    )


def _reconsidered(search: Search, own: Pool, original: Statement, mutant: Mutant) -> Mutant:
    if mutant.killer:
        return mutant

    def ratios(points: Points) -> Array:
        before = replace(points, statement=original)
        says_more = ~before.applicable | (points.bound < _CLEARLY_LOWER * before.bound)
        return np.where(points.resolved & says_more & (points.bound > 0), points.ratios, 0)

    closest, closest_case = 0.0, None
    for pool in (own, search.pool(original.quantity)):
        by_case = pool.best_by_case(mutant.statement, ratios, estimates=False)
        if by_case.max(initial=0) > closest:
            closest, closest_case = float(by_case.max()), pool.cases[int(by_case.argmax())]
    killer = next(search.counterexamples(mutant.statement), None)
    return replace(mutant, killer=killer, closest=closest, closest_case=closest_case)


def _approach(search: Search, statement: Statement, unconditional: Statement) -> None:
    """Look for the violation that lies nearest to the hypotheses, which gives their slack."""

    def nearness(points: Points) -> Array:
        return np.where(
            points.clearly_violated, -replace(points, statement=statement).excess, np.nan
        )

    if any(search.counterexamples(unconditional)):
        search.climb(
            unconditional, nearness, search.context.pick(0, 150, 2000), enough=-1e-4, among=1
        )


def _strengthening_sign(search: Search, statement: Statement, site: Site) -> int:
    """1 if a factor below 1 mostly lowers the bound, -1 if it mostly raises it, else 0."""
    if site.kind == "hypothesis":
        return 1
    pool, balance = search.pool(statement.quantity), 0
    for (before, _), (after, _) in zip(
        pool.points(statement), pool.points(site.scaled(_PROBE)), strict=True
    ):
        usable = before.resolved & np.isfinite(before.bound) & np.isfinite(after.bound)
        balance += int(np.sign(before.bound[usable] - after.bound[usable]).sum())
    return int(np.sign(balance))


def _factors(site: Site, sign: int, tightness: float) -> Iterator[float]:
    if site.kind == "bound":
        yield from (0.9, 0.5)
        if tightness > 0:
            yield float(f"{0.98 * min(tightness, 1):.3g}")
    elif site.kind == "exponent":
        yield 0.8**sign
    else:
        yield 0.5**sign
        if site.kind != "constant" and sign > 0:
            yield 0.0


def _killer(search: Search, own: Pool, mutant: Statement) -> Measured | None:
    for points, owners in own.points(mutant):
        if (violated := points.clearly_violated).any():
            return own.cases[int(owners[violated][0])]
    if killer := next(search.counterexamples(mutant), None) or _sampled_killer(own.cases, mutant):
        return killer
    if (suspect := next(search.suspects(mutant, CLEAR), None)) and suspect.origin:
        search.visit(suspect.origin, is_fresh=True)
    return next(search.counterexamples(mutant), None) if suspect else None


def _sampled_killer(cases: Sequence[Measured], mutant: Statement) -> Measured | None:
    """Find a sampled case that kills the mutant, since a pool holds only exact points."""
    for case in cases:
        sampled = [p for p in compare(mutant, case) if p.observation.values.ndim == 2]
        if any(p.violated.any() for p in sampled) and any(
            Status.REFUTED in status for status in case_statuses(sampled)
        ):
            return case
    return None


def _hunted(search: Search, own: Pool, mutant: Statement) -> Measured | None:
    """Search for a case that kills this mutant. Below the thorough scale, one must be near."""
    evaluations, hopeless = search.context.pick((0, 1.0), (140, _HALF), (4000, -np.inf))
    if not (evaluations and search.positions):
        return None
    if next(search.ranked(mutant, by_margin, estimates=True))[1] <= hopeless:
        return None
    # Only its best case is kept, or every later mutant would have to meet them all.
    scout = search.copy()
    scout.climb(mutant, by_margin, evaluations, enough=2 * CLEAR, among=2)
    worst, _ = next(scout.ranked(mutant, by_margin, estimates=True))
    assert worst.origin
    search.visit(worst.origin)
    return _killer(search, own, mutant)


def _slack(site: Site, sign: int, search: Search, own: Pool) -> tuple[Slack, list[Measured]]:
    """Return the slack, and the searched case that refutes at the nearest factor, if any."""
    killers = []

    def survives(factor: float) -> bool:
        mutant = site.scaled(factor**sign)
        searched = search.pool(mutant.quantity)
        compared = [points for pool in (searched, own) for points, _ in pool.points(mutant)]
        margins = searched.best_by_case(mutant, _margin_of_violation, estimates=False)
        if margins.max(initial=0) > 0:
            killers.append(searched.cases[int(margins.argmax())])
        is_defined = not any(
            np.isnan(p.bound[p.applicable]).all()
            for p in compared
            if factor == 0 and p.applicable.any()
        )
        is_violated = any(p.clearly_violated.any() for p in compared)
        return is_defined and not is_violated and not _sampled_killer(own.cases, mutant)

    killed, alive = 0.0, 0.0 if sign > 0 and survives(0.0) else 1.0
    for _ in range(search.context.pick(3, 10, 10) if alive else 0):
        middle = (killed + alive) / 2
        killed, alive = (killed, middle) if survives(middle) else (middle, alive)
    direction = "multiplied" if sign > 0 else "divided"
    return Slack(site.kind, site.place, direction, round(alive, 3)), killers[-1:]


def _margin_of_violation(points: Points) -> Array:
    return np.where(points.clearly_violated, points.margins, 0)
