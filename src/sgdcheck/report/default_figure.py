"""The figure of a claim that has none of its own: a typical case beside the hardest one."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sgdcheck.checks.claim import Claim, Verdict
from sgdcheck.checks.experiment import Role
from sgdcheck.checks.pictures import IN_A_PLANE, ON_A_LINE
from sgdcheck.core.formulas import formula
from sgdcheck.core.latex import in_greek
from sgdcheck.core.numbers import LABELS, VALUES, number, steady
from sgdcheck.problems.classes import NOISE
from sgdcheck.report.plots import HUGE, evaluated, panels, plot_outline, plot_runs
from sgdcheck.report.style import plain, typeset

Case: TypeAlias = Mapping[str, Any]  # as in `claims.json`
_ORDINARY = (Role.USER, Role.REAL, Role.SYNTHETIC)
_OF_THE_START = {"eps0", "Delta", "first", "D"}  # a run from the minimiser is all about the noise
_GONE = 1e-12  # a curve ends once both of its sides have fallen to this share of their height
_ROUNDING = 1e-14
_BATCH = ("B", "b", "batch")


class Curve(NamedTuple):
    """The rows to draw of one case, and the formula for their x axis."""

    case: Case
    rows: pd.DataFrame
    x: str


class DefaultFigure:
    """Chooses the cases to show. `draw` makes the figure, and `caption` says what is in it."""

    def __init__(self, claim: Claim, verdict: Mapping[str, Any], table: pd.DataFrame) -> None:
        self._claim, self._verdict, self._table = claim, verdict, table
        self._cases = [case for case in verdict["cases"] if case["role"] != Role.CONTROL]
        self._picture = table[table["case"].isin([ON_A_LINE, IN_A_PLANE])]
        curves = list(filter(None, map(self._curve, self._cases)))
        self._is_one_problem = {case["role"] for case in self._cases} == {Role.USER}
        self._shown = self._chosen(curves)

    @property
    def title(self) -> str:
        source = self._claim.source if self._claim.expected else "Your bound"
        if self._is_one_problem:
            return f"{source}, on your data"
        if self._verdict["verdict"] == Verdict.REFUTED:
            return self._claim.title or f"{source}: a counterexample"
        return self._claim.title or f"{source}, on a typical case and a hard one"

    @property
    def caption(self) -> str:
        """Give the claim's own words, and then one sentence about what is drawn."""
        claim = self._claim
        point = claim.says if self._is_one_problem else claim.caption or claim.says
        return f"{point} {self._what_is_drawn()}".strip()

    def _what_is_drawn(self) -> str:
        if not self._shown:
            return "Each point sets the two sides of the statement against each other, on one case."
        claim, rows = self._claim, pd.concat(curve.rows for curve in self._shown.values())
        described = claim.experiment.quantities.get(rows["quantity"].iloc[0])
        measured = described.meaning if described and not claim.statement.left else "the left side"
        line = "the dashed formula" if claim.statement.relation == "==" else "the dashed bound"
        line = "our dotted threshold" if claim.is_our_criterion else line
        names = [_particulars(curve, claim.experiment.varied) for curve in self._shown.values()]
        place = "your data" if self._is_one_problem else " and on ".join(names)
        return (
            f"The markers show {measured}, beside {line}, on {place}"
            + ", with a band from 10% to 90% of the runs" * int(rows["low"].notna().any())
            + ("." if self._picture.empty else f"; on the right is one run on {self._pictured()}.")
        )

    def _pictured(self) -> str:
        smallest = self._verdict["exemplar"]
        is_shown = any(curve.case["case"] == smallest["case"] for curve in self._shown.values())
        return "that problem" if is_shown else str(smallest["problem"])

    def draw(self) -> Figure:
        titles = [
            *(self._shown or ["Every case"]),
            *["The function and one run"] * bool(len(self._picture)),
        ]
        figure, row = panels(*map(plain, titles), sharey=False)
        for axes, (_, rows, x) in zip(row, self._shown.values(), strict=False):
            if rows["series"].nunique() == 1:
                rows = rows.assign(series="")
            sides = np.append(rows["value"], rows["bound"])
            log = "x" * _spans_decades(evaluated(x, rows)) + "y" * _spans_decades(sides)
            plot_runs(axes, rows, x, log=log, scatter=self._claim.statement.relation == "==")
            if x in (notation := self._claim.experiment.notation):
                axes.set_xlabel(typeset(notation[x]))
        if not self._shown:
            self._every_case(row[0])
        for (case, mark, name), rows in self._picture.groupby(
            ["case", "quantity", "series"], sort=False
        ):
            x, y = rows["x"].to_numpy(), rows["value"].to_numpy()
            plot_outline(
                row[-1], mark, name, x, y, 1 + (case == IN_A_PLANE), self._claim.experiment.label
            )
        return figure

    def _chosen(self, curves: list[Curve]) -> dict[str, Curve]:
        """Return the panels by their titles. There are none if no case has a curve to show."""
        curves = [curve for curve in curves if curve.case["evidence"]] or curves
        if self._is_one_problem and curves:
            rows = pd.concat(curve.rows for curve in curves if curve.x == curves[0].x)
            return {
                "": curves[0]._replace(
                    rows=rows.assign(
                        series=rows["series"].where(rows["series"] != "", rows["case"])
                    )
                )
            }
        failed = [curve for curve in curves if curve.rows["violated"].any()]
        passed = [curve for curve in curves if not curve.rows["violated"].any()]
        if self._verdict["verdict"] == Verdict.REFUTED:
            smallest = self._verdict["exemplar"]["case"]
            failed.sort(key=lambda curve: curve.case["case"] != smallest)
            return {_titled(c, "a counterexample"): _until_far_off(c) for c in failed[:1]}
        if failed and passed:
            met, missed = (max(side, key=self._typicality) for side in (passed, failed))
            return {_titled(met, "true here"): met, _titled(missed, "not true here"): missed}
        if not curves:
            return {}
        hardest = max(curves, key=self._hardness)
        others = [c for c in curves if _name(c.case) != _name(hardest.case)]
        ordinary = [c for c in others or curves if c.case["role"] in _ORDINARY and c is not hardest]
        typical = sorted(ordinary, key=self._typicality, reverse=True)[:1]
        shown = {_titled(curve, "a typical case"): curve for curve in typical}
        is_exact = self._claim.statement.relation == "=="  # no case is harder than another
        return shown | {_titled(hardest, "another case" if is_exact else "a hard case"): hardest}

    def _substance(self, curve: Curve) -> int:
        """Count down for each symbol that makes the statement trivial, as noise of 0 does."""
        first, names = curve.rows.iloc[-1], self._claim.statement.names - _OF_THE_START
        absent = sum(abs(first[name]) < _ROUNDING for name in names if name in first)
        return -int(absent + sum(first[name] == 1 for name in names & {*_BATCH} if name in first))

    def _hardness(self, curve: Curve) -> tuple[Any, ...]:
        case = curve.case
        # A case that was found for one term of the bound may lie outside the regime of the whole.
        late = curve.rows.iloc[len(curve.rows) // 2 :]
        ratio = (late["value"] / late["bound"]).max() if case["role"] == Role.FOUND else 0.0
        tightness = case["tightness"] or (ratio if 0 < ratio <= 1 else 0.0)
        closeness = round(tightness, 3), case["margin"] if case["measured"] else -1
        return self._substance(curve), *closeness, len(curve.rows), case["role"] not in _ORDINARY

    def _typicality(self, curve: Curve) -> tuple[Any, ...]:
        """Prefer an ordinary problem with noise, on which the run gets somewhere."""
        case, values = curve.case, curve.rows["value"].abs().to_numpy()
        has_noise = any(
            curve.rows[name].iloc[0] > _ROUNDING for name in NOISE if name in curve.rows
        )
        progress = sum(values[0] > factor * values[-1] for factor in (2, 10))
        return (
            case["role"] in _ORDINARY,
            case["role"] == Role.USER,
            self._substance(curve),
            has_noise,
            case["verdict"] != Verdict.VACUOUS,
            progress,
            case["on"].startswith("diabetes"),
        )

    def _curve(self, case: Case) -> Curve | None:
        """Find a case's curve. Cases of one point each make one if they differ in the horizon."""
        table, horizon = self._table, self._claim.experiment.horizon
        own = table[table["case"] == case["case"]]
        quantity = next(iter(own["quantity"][own["violated"]]), self._claim.statement.quantity)
        table = table[table["quantity"] == quantity]
        rows = table[table["case"] == case["case"]]
        if "delta" in rows and rows["delta"].nunique() > 1:
            wanted = case["at"].get("delta", 0.5) if case["verdict"] == Verdict.REFUTED else 0.5
            rows = rows[rows["delta"] == rows["delta"][(rows["delta"] - wanted).abs().idxmin()]]
        symbols = [name for name in table.columns.drop([*LABELS, *VALUES]) if name.isidentifier()]
        if len(rows) == 1 and rows["series"].iloc[0]:
            same = ["problem", "role", "series"]
            rows, symbols = table[(table[same] == rows[same].iloc[0]).all(axis=1)], []
        if horizon not in ("t", "T") and rows["bound"].notna().any():
            rows = rows[rows["bound"].notna()]  # a run is shown whole, but a sweep where it counts
        sizes = rows[["value", "bound"]].abs().max(axis=1)
        if (is_gone := sizes < _GONE * sizes.where(sizes < HUGE).cummax()).any():
            rows = rows[~is_gone | (rows["violated"] & (rows["violated"].cumsum() == 1))]
        for x in (horizon, *symbols):
            if set(formula(x).names) <= set(rows) and pd.Series(evaluated(x, rows)).nunique() > 1:
                return Curve(case, rows, x)
        return None

    def _every_case(self, axes: Axes) -> None:
        rows = pd.DataFrame(self._cases, columns=["role", "verdict", "measured", "bound"])
        rows = rows[(rows[["measured", "bound"]].astype(float).abs() < HUGE).all(axis=1)]
        series = np.where(rows["verdict"] == Verdict.REFUTED, "counterexample", "a case")
        rows = rows.assign(
            value=rows["measured"], series=series, method=self._claim.experiment.label
        )
        log = "xy" * _spans_decades(np.append(rows["value"], rows["bound"]))
        labels: dict[str, Any] = {"xlabel": "right side", "ylabel": "left side"}
        plot_runs(axes, rows.assign(source="equality"), "bound", log=log, scatter=True, **labels)


def _name(case: Case) -> str:
    """Return a case's name without its parameters."""
    return str(case["on"] if case["role"] == Role.FOUND else case["case"].split(",")[0])


def _titled(curve: Curve, role: str) -> str:
    name = _name(curve.case)
    return f"{name if len(name) < 28 else name[:26] + '…'}: {role}"


def _particulars(curve: Curve, parameters: Iterable[str]) -> str:
    """Name the case, with those of the method's parameters that are fixed along its curve."""
    rows, name = curve.rows, f"“{_name(curve.case)}”"
    values = [
        f"{in_greek(symbol)} = {number(rows[symbol].iloc[0], 2)}"
        for symbol in parameters
        if symbol in rows and rows[symbol].nunique() == rows["case"].nunique() == 1
    ]
    return f"{name} ({', '.join(values)})" if values else name


def _until_far_off(curve: Curve) -> Curve:
    """Cut a run that blows up or a bound that plunges, so that their crossing can be seen."""
    values, first = curve.rows["value"].abs().to_numpy(), curve.rows["violated"].argmax()
    is_near = (values <= 1e4 * values[first]) | (np.arange(len(values)) <= first + 1)
    near = curve.rows[is_near & ~(curve.rows["bound"] < -20 * values)]
    return curve._replace(rows=near) if near["violated"].any() and len(near) > 1 else curve


def _spans_decades(values: Any) -> bool:
    sizes = (known := values[np.abs(values) < HUGE])[known > 0]
    return bool(sizes.size and known.min() >= 0 and steady(sizes.max() / sizes.min()) > 30)
