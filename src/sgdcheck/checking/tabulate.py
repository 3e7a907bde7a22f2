"""Picks the numbers that a figure shows. Drawing needs nothing but these and the panels' labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.checking.claim import Claim, Exhibit, Statement, Verdict
from sgdcheck.checking.figure import Counterexample, Curves, Image, Margins, Panel, Plane, Table
from sgdcheck.checking.judge import CaseJudgement, Judgement
from sgdcheck.checking.points import Points
from sgdcheck.checking.setting import Role
from sgdcheck.checking.solve import Measured
from sgdcheck.core.arrays import Array, Real
from sgdcheck.core.formulas import conditions, formula
from sgdcheck.core.numbers import COLUMNS, Axes, Check, Mark
from sgdcheck.evidence.observation import WARM_UP, Observation

_BAND = (0.1, 0.9)
_MOST_POINTS = 70
_HORIZONS = {
    "b0/(eta*L)": r"$b_0/(\eta L)$",
    "L/mu": r"$L/\mu$",
    "K": "stages $K$",
    "width": "hidden units",
    "t": "updates $t$",
    "T": "updates $T$",
    "sigma": r"noise $\sigma$",
    "eta": r"step $\eta$",
}


@dataclass
class Sheet:
    """What one panel draws from, and the rows that it has gathered."""

    entry: Exhibit
    measured: Sequence[Measured]
    judgement: Judgement | None
    rows: list[pd.DataFrame] = field(default_factory=list)

    def add(self, series: str, mark: str, check: Check, **columns: Real) -> None:
        arrays = np.broadcast_arrays(*(np.atleast_1d(c).astype(float) for c in columns.values()))
        if len(arrays[0]):
            labels = {"series": series, "mark": str(mark), "check": str(check)}
            self.rows.append(pd.DataFrame(dict(zip(columns, arrays, strict=True)) | labels))

    def select(
        self, cases: str | tuple[str, ...], quantity: str, series: str = "*"
    ) -> Iterator[tuple[Measured, Observation]]:
        for pattern in (cases,) if isinstance(cases, str) else cases:
            for case in self.measured:
                for seen in case.observations if fnmatchcase(case.name, pattern) else ():
                    if seen.quantity == quantity and len(seen) and fnmatchcase(seen.series, series):
                        yield case, seen

    def comparisons(self, case: Measured, seen: Observation) -> list[Points]:
        statements = self.entry.statements if isinstance(self.entry, Claim) else ()
        return [Points(s, case, seen) for s in statements if s.quantity == seen.quantity]

    def centre(self, case: Measured, seen: Observation) -> Array:
        """What is judged; else the mean where the quantity is an expectation, or the median."""
        if compared := self.comparisons(case, seen):
            return compared[0].measured
        is_mean = seen.quantity == "trajectory" or "mathbb{E}" in self.label(seen.quantity)
        return Points(
            Statement(seen.quantity, "<=", "0", failure=None if is_mean else "1/2"), case, seen
        ).measured

    def label(self, quantity: str) -> str:
        described = self.entry.setting.quantities.get(quantity)
        return f"${described.latex}$" if described else quantity


def tabulate(
    entry: Exhibit, measured: Sequence[Measured], judgement: Judgement | None
) -> tuple[pd.DataFrame, list[Axes]]:
    tables = []
    panels: list[Axes] = []
    for panel in entry.figure.panels:
        sheet = Sheet(entry, measured, judgement)
        axes = _fill(panel, sheet)
        if sheet.rows:
            tables.append(pd.concat(sheet.rows).assign(panel=len(panels)))
            panels.append(axes)
    return pd.concat(tables or [pd.DataFrame()], ignore_index=True).reindex(columns=COLUMNS), panels


def summary_table(entry: Exhibit, table: Table, measured: Sequence[Measured]) -> pd.DataFrame:
    sheet = Sheet(entry, measured, None)
    cells: dict[tuple[Any, ...], dict[str, float]] = defaultdict(dict)
    for case, seen in sheet.select(table.cases, table.quantity):
        keys = [seen.column(formula(text)(seen.symbols)) for text in table.rows]
        for point, value in enumerate(sheet.centre(case, seen)):
            if table.at and not np.isclose(keys[0][point], table.at, atol=0).any():
                continue
            cells[_problem(case), *(float(f"{key[point]:.4g}") for key in keys)][seen.series] = (
                value
            )
    index = pd.MultiIndex.from_tuples(list(cells), names=["problem", *table.rows])
    return pd.DataFrame([cells[key] for key in index], index=index).reset_index()


@singledispatch
def _fill(panel: Panel, sheet: Sheet) -> Axes:
    raise TypeError(f"{panel!r} is not a panel")


@_fill.register
def _curves(panel: Curves, sheet: Sheet) -> Axes:
    entry = sheet.entry
    quantity = panel.quantity or (entry.statement.quantity if isinstance(entry, Claim) else "")
    x = panel.x or entry.setting.horizon
    pieces: dict[tuple[str, str], list[dict[str, Array]]] = defaultdict(list)
    checks: dict[str, Check] = {}
    for name in filter(None, (quantity, panel.also)):
        for case, seen in sheet.select(panel.cases, name, panel.series):
            label = case.name if panel.by_case or not seen.series else seen.series
            check = _check(case, seen)
            checks[label] = check if check != Check.STABLE else checks.get(label, check)
            for key, columns in _curve_pieces(panel, sheet, case, seen, x, label):
                pieces[key].append(columns)
    merged = {key: _sorted(parts) for key, parts in pieces.items()}
    shared = Check.SEARCHED if Check.SEARCHED in checks.values() else Check.STABLE
    for (label, mark), columns in _without_repeated_bounds(merged).items():
        check = checks.get(label, shared)
        if panel.rates and mark == Mark.LINE:
            columns["z"] = np.polyfit(np.log(columns["x"]), np.log(columns["y"]), 1)[0]
        sheet.add(label, mark, check, **columns)
    return Axes(
        panel.title,
        "curves",
        panel.x_label or _x_label(x),
        panel.y_label or sheet.label(quantity),
        panel.log,
        panel.y_limits,
        dashes_label=_dashes_label(entry),
        is_ours=isinstance(entry, Claim) and entry.is_our_criterion,
    )


def _dashes_label(entry: Exhibit) -> str:
    if isinstance(entry, Claim) and entry.is_our_criterion:
        return "our criterion"
    return "formula" if isinstance(entry, Claim) and entry.statement.relation == "==" else "bound"


def _curve_pieces(
    panel: Curves, sheet: Sheet, case: Measured, seen: Observation, x: str, label: str
) -> Iterator[tuple[tuple[str, str], dict[str, Array]]]:
    def at_points(text: str) -> Array:
        return seen.column(formula(text)(seen.symbols))

    shown = np.ones(len(seen), bool)
    for condition in conditions(*panel.only):
        shown &= condition.excess(seen.symbols) <= 0
    xs, unit, centre = at_points(x), at_points(panel.per or "1"), sheet.centre(case, seen)
    if len(seen) > 4 * _MOST_POINTS:
        grid = (np.geomspace if "x" in panel.log else np.linspace)(xs[0], xs[-1], 2 * _MOST_POINTS)
        shown &= np.isin(np.arange(len(seen)), np.searchsorted(xs, grid * (1 - 1e-9)))

    def piece(where: Array, **columns: Array) -> dict[str, Array]:
        with np.errstate(all="ignore"):
            return {"x": xs[where], **{name: (y / unit)[where] for name, y in columns.items()}}

    # Values within rounding of 0 differ between processors, and are shown as the floor itself.
    floor = seen.column(seen.floor)
    lifted = np.where(np.abs(centre) <= floor, floor if "y" in panel.log else 0.0, centre)
    band = {}
    if seen.values.ndim == 2:
        limits = np.maximum(np.quantile(seen.values, _BAND, axis=1, method="nearest"), floor)
        band = {"low": limits[0], "high": limits[1]}
    mark = Mark.POINTS if panel.scatter or case.role == Role.WORST_CASE else Mark.LINE
    is_ceiling = np.all(seen.overestimate) and np.ndim(seen.updates) == 0 and seen.updates > 0
    yield (
        (label, Mark.AT_MOST if is_ceiling else mark),
        piece(shown, y=lifted, **({} if is_ceiling else band)),
    )
    for points in sheet.comparisons(case, seen) if panel.bound else ():
        if (where := shown & points.applicable & np.isfinite(points.bound)).any():
            yield (label, Mark.BOUND), piece(where, y=points.bound)
            break
    for name, text in panel.guides.items():
        yield (name, Mark.GUIDE), piece(shown, y=at_points(text))


def _sorted(parts: Sequence[dict[str, Array]]) -> dict[str, Array]:
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    _, order = np.unique(np.array([float(f"{x:.9g}") for x in columns["x"]]), return_index=True)
    return {name: column[order] for name, column in columns.items()}


def _without_repeated_bounds(
    pieces: dict[tuple[str, str], dict[str, Array]],
) -> dict[tuple[str, str], dict[str, Array]]:
    """Where the series' bounds all lie on one curve, that curve is drawn once."""
    bounds = [columns for (_, mark), columns in pieces.items() if mark == Mark.BOUND]
    if not bounds:
        return pieces
    union = _sorted(bounds)
    if not all(
        np.allclose(np.interp(b["x"], union["x"], union["y"]), b["y"], rtol=1e-6, atol=0)
        for b in bounds
    ):
        return pieces
    if len(bounds) > 1 and len(union["x"]) == sum(len(b["x"]) for b in bounds):
        flat_or_diagonal = np.ptp(union["y"]) <= 1e-9 * np.abs(union["y"]).max() or np.allclose(
            union["x"], union["y"]
        )
        if not flat_or_diagonal:
            return pieces
    return {key: columns for key, columns in pieces.items() if key[1] != Mark.BOUND} | {
        ("", Mark.BOUND): union
    }


@_fill.register
def _margins(panel: Margins, sheet: Sheet) -> Axes:
    assert sheet.judgement
    claim, judged = sheet.judgement.claim, [*sheet.judgement.cases, *sheet.judgement.controls]
    for case in judged:
        is_control = case.case.role == Role.CONTROL
        row = _problem(case.case) if panel.grouped else case.case.name
        is_ranked = claim.regime is not None and case.verdict != Verdict.REFUTED
        ratio = _largest_ratio(claim, case) if is_ranked else _ratio(case)
        if np.isnan(ratio) and case.witness:
            continue
        check = _check(case.case, case.witness.points.observation) if case.witness else Check.STABLE
        sheet.add(row, Mark.CONTROL if is_control else case.verdict, check, x=ratio)
    if claim.is_our_criterion:
        title = "Every case against our criterion"
        return Axes(title, "margins", "measured / our criterion", "", "x", is_ours=True)
    title = panel.title + f" from update {WARM_UP} on" * (claim.regime is not None)
    return Axes(title, "margins", "measured / bound", "", "x")


def _largest_ratio(claim: Claim, case: CaseJudgement) -> float:
    """Over the later part of its run, whether or not that is in the regime of tightness."""
    ratios = [
        (points.measured / points.bound)[points.resolved & (points.observation.updates >= WARM_UP)]
        for points in case.compared
        if points.statement is claim.statement and np.ndim(points.observation.updates)
    ]
    return float(max((r.max() for r in ratios if r.size), default=np.nan))


def _ratio(case: CaseJudgement) -> float:
    if case.witness is None:
        return np.nan
    if abs(case.witness.measured) <= case.witness.floor:
        return 0.0
    return case.witness.measured / case.witness.bound if case.witness.bound > 0 else np.inf


@_fill.register
def _counterexample(panel: Counterexample, sheet: Sheet) -> Axes:
    exemplar = sheet.judgement.exemplar if sheet.judgement else None
    if exemplar is None or exemplar.witness is None:
        return Axes("", "curves")
    witness, points = exemplar.witness, exemplar.witness.points
    check, x = _check(exemplar.case, points.observation), panel.x or sheet.entry.setting.horizon
    if panel.x is None and x not in points.observation.symbols:
        varying = (name for name, value in points.observation.symbols.items() if np.ndim(value))
        x = next(varying, "")
    is_refuted = exemplar.verdict == Verdict.REFUTED
    near = points.applicable & np.isfinite(points.measured) & np.isfinite(points.bound)
    near &= (np.arange(len(near)) <= witness.index + 3) if is_refuted else points.resolved
    sheet.add(str(exemplar.case.origin or exemplar.case.name), Mark.NOTE, check, x=np.nan)
    title = "The smallest counterexample" if is_refuted else "The closest case"
    label = "left side" if points.statement.left else sheet.label(points.observation.quantity)
    is_ours = isinstance(sheet.entry, Claim) and sheet.entry.is_our_criterion
    right = "our criterion" if is_ours else "bound"
    if near.sum() < 2 or not x:
        sheet.add(
            "left side" if points.statement.left else "measured",
            Mark.BAR,
            check,
            y=witness.measured,
        )
        sheet.add(
            "right side" if points.statement.left else right, Mark.BAR, check, y=witness.bound
        )
        return Axes(title, "bars", "", "" if points.statement.left else label)
    xs, measured, bound = points.evaluate(x), points.measured[near], points.bound[near]
    sheet.add("measured", Mark.LINE, check, x=xs[near], y=measured)
    sheet.add("", Mark.BOUND, check, x=xs[near], y=bound)
    sheet.add("", Mark.WITNESS, check, x=xs[witness.index], y=witness.measured, z=witness.bound)
    log = "".join(
        axis
        for axis, v in (("x", xs[near]), ("y", np.append(measured, bound)))
        if v.min() > 0 and v.max() > 100 * v.min()
    )
    return Axes(title, "curves", _x_label(x), label, log, dashes_label=right, is_ours=is_ours)


@_fill.register
def _plane(panel: Plane, sheet: Sheet) -> Axes:
    for _, seen in sheet.select(panel.cases, panel.quantity, panel.series):
        sheet.add(seen.series, Mark.PATH, Check.STABLE, x=seen.symbols["x"], y=seen.values)
    return Axes(panel.title, "plane")


@_fill.register
def _image(panel: Image, sheet: Sheet) -> Axes:
    for _, seen in sheet.select(panel.cases, panel.quantity, panel.series):
        symbols = {
            **seen.symbols,
            "value": np.where(np.abs(seen.values) <= seen.floor, 0.0, seen.values),
        }
        x, y, z = (formula(text)(symbols) for text in (panel.x, panel.y, panel.value))
        sheet.add("", Mark.CELL, Check.STABLE, x=x, y=y, z=z if panel.ratio else z.round(3))
    if panel.ratio is None:
        return Axes(panel.title, "picture")
    return Axes(
        panel.title, "map", _x_label(panel.x), _x_label(panel.y), "xy", colour_label=panel.ratio
    )


def _check(case: Measured, seen: Observation) -> Check:
    if case.role == Role.FOUND:
        return Check.SEARCHED
    return Check.UNSTABLE if seen.unstable else Check.STABLE


def _problem(case: Measured) -> str:
    return (
        "the search's best" if case.role == Role.FOUND else case.name.split(", ")[0].split(": ")[-1]
    )


def _x_label(text: str) -> str:
    return _HORIZONS.get(text, f"${formula(text).latex}$".replace(r"\frac", r"\dfrac"))
