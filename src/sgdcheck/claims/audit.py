"""How sharp a check is: which stronger variants of a true statement does it reject?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sgdcheck.claims.claim import Sharper, Statement
from sgdcheck.claims.mutants import Site, implies, sites
from sgdcheck.claims.points import Points, Status, case_statuses, compare
from sgdcheck.claims.pool import Pool
from sgdcheck.claims.search import CLEAR, Search, by_margin, first_violation
from sgdcheck.core.arrays import Array
from sgdcheck.experiments.solve import Measured

_PROBE, _CLEARLY_LOWER = 0.98, 0.901
_HALF = -1 / 3  # the margin of a measurement at half its bound


@dataclass(frozen=True)
class Mutant:
    kind: str
    statement: Statement
    witness: str  # the case that kills it, and when; empty if it survives
    doomed: bool  # scaled to below the tightness, so that it must die
    proof: str = ""  # of a survivor that a sharper bound implies
    closest: float = 0.0  # the largest measured/bound where it says clearly more than the original

    @property
    def status(self) -> str:
        return "killed" if self.witness else "proved" if self.proof else "open"

    @property
    def text(self) -> str:
        when = f" if {' and '.join(self.statement.when)}" if self.statement.when else ""
        return f"{self.statement.quantity} <= {self.statement.bound}{when}"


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


def audit(
    search: Search,
    statement: Statement,
    tightness: float,
    fixed: Sequence[Measured],
    sharper: Sequence[Sharper],
) -> Audit:
    """`fixed` holds the experiment's own cases, which may kill a mutant too."""
    own = Pool(statement.quantity, fixed)
    sharper = [known for known in sharper if known.statement.quantity == statement.quantity]
    mutants, directed = [], []
    for site in sites(statement):
        if (sign := _strengthening_sign(search, statement, site)) is None:
            continue
        directed.append((site, sign))
        for factor in _factors(site, sign, tightness):
            mutant = site.scaled(factor)
            proof = next((s.proof for s in sharper if implies(s.statement, mutant)), "")
            witness = _killer(search, own, mutant) or (
                None if proof else _hunted(search, own, mutant)
            )
            is_doomed = site.kind == "bound" and factor < tightness
            mutants.append(Mutant(site.kind, mutant, _named(witness, mutant), is_doomed, proof))
        if site.kind == "hypothesis":
            _approach(search, statement, site.scaled(0))
    # A later mutant's search may have found what kills an earlier one.
    settled = {m.text: _reconsidered(search, own, statement, m) for m in mutants}
    slacks = [_slack(site, sign, search, own) for site, sign in directed if site.kind != "exponent"]
    disproved = [s.statement.bound for s in sharper if _killer(search, own, s.statement)]
    return Audit(list(settled.values()), slacks, disproved)


def _named(killer: Measured | None, mutant: Statement) -> str:
    return f"{killer.name} after {first_violation(mutant, killer):g} updates" if killer else ""


def _reconsidered(search: Search, own: Pool, original: Statement, mutant: Mutant) -> Mutant:
    if mutant.witness:
        return mutant
    pools = search.pool(mutant.statement.quantity), own
    compared = [points for pool in pools for points, _ in pool.points(mutant.statement)]
    ratios = [
        np.max(p.measured[where] / p.bound[where], initial=0)
        for p in compared
        for before in [replace(p, statement=original)]
        for says_more in [~before.applicable | (p.bound < _CLEARLY_LOWER * before.bound)]
        for where in [p.resolved & (p.bound > 0) & says_more]
    ]
    witness = _named(next(search.counterexamples(mutant.statement), None), mutant.statement)
    return replace(mutant, witness=witness, closest=float(max(ratios, default=0)))


def _approach(search: Search, statement: Statement, unconditional: Statement) -> None:
    """Looks for the violation that lies nearest to the hypotheses, which gives their slack."""

    def nearness(points: Points) -> Array:
        return np.where(
            points.clearly_violated, -replace(points, statement=statement).excess, np.nan
        )

    if any(search.counterexamples(unconditional)):
        search.climb(
            unconditional, nearness, search.context.pick(0, 150, 2000), enough=-1e-4, among=1
        )


def _strengthening_sign(search: Search, statement: Statement, site: Site) -> int | None:
    """1 if a factor below 1 mostly lowers the bound, -1 if it mostly raises it, else None."""
    if site.kind == "hypothesis":
        return 1
    pool, balance = search.pool(statement.quantity), 0
    for (before, _), (after, _) in zip(
        pool.points(statement), pool.points(site.scaled(_PROBE)), strict=True
    ):
        usable = before.resolved & np.isfinite(before.bound) & np.isfinite(after.bound)
        balance += int(np.sign(before.bound[usable] - after.bound[usable]).sum())
    return int(np.sign(balance)) or None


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
    """A pool holds exact points only, and long noisy runs are sampled."""
    for case in cases:
        sampled = [p for p in compare(mutant, case) if p.observation.values.ndim == 2]
        if any(p.violated.any() for p in sampled) and any(
            Status.REFUTED in status for status in case_statuses(sampled)
        ):
            return case
    return None


def _hunted(search: Search, own: Pool, mutant: Statement) -> Measured | None:
    """A search of the mutant's own. Only the thorough scale tries where no case comes near it."""
    evaluations, hopeless = search.context.pick((0, 1.0), (140, _HALF), (4000, -np.inf))
    if not evaluations or next(search.ranked(mutant, by_margin, estimates=True))[1] <= hopeless:
        return None
    # Only its best case is kept, or every later mutant would have to meet them all.
    scout = search.copy()
    scout.climb(mutant, by_margin, evaluations, enough=2 * CLEAR, among=2)
    worst, _ = next(scout.ranked(mutant, by_margin, estimates=True))
    assert worst.origin
    search.visit(worst.origin)
    return _killer(search, own, mutant)


def _slack(site: Site, sign: int, search: Search, own: Pool) -> Slack:
    def survives(factor: float) -> bool:
        mutant = site.scaled(factor**sign)
        pools = search.pool(mutant.quantity), own
        compared = [points for pool in pools for points, _ in pool.points(mutant)]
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
    return Slack(site.kind, site.place, "multiplied" if sign > 0 else "divided", round(alive, 3))
