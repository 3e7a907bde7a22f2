"""The figures of the chapter on gradient descent and batch AdaGrad."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

import sgdcheck

from . import lemma_1_1, theorem_2
from ._curve_names import curve, name, ring, underlay, without_legend
from .after_theorem_2 import TARGET

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame

_ADAGRAD, _EXACT = "AdaGrad-Norm", sgdcheck.FullBatch()
_LEAST = r"$\min_{s<T}\|\nabla F(w_s)\|^2$"
_GD_AT_ITS_BEST = "GD, step size 1/L"


def _rows(table: DataFrame, case: str, quantity: str, **columns: Any) -> DataFrame:
    return table[(table["case"] == case) & (table["quantity"] == quantity)].assign(**columns)


def _last(problem: sgdcheck.Problem, method: Any, updates: int, quantity: str) -> float:
    return float(sgdcheck.run(problem, method, [updates], record=[quantity])[quantity].item())


def _descent(
    axes: Axes, problem: sgdcheck.Problem, step: float, updates: int, span: tuple[float, float]
) -> None:
    run = sgdcheck.run(problem, sgdcheck.sgd(step, _EXACT), range(updates + 1), record=["iterate"])
    sgdcheck.plot_iterates(axes, problem, run["iterate"][:, 0], "GD", span=span)


def _on_bumps(
    axes: Axes, claim: str, bumps: dict[int, sgdcheck.Problem], method: Any, **columns: str
) -> None:
    """Draw the least gradient at each T on the bump that was built for that T, with η = L = 1."""
    T, Delta = np.array([*bumps]), np.array([bump.Delta for bump in bumps.values()])
    least = [_last(bump, method, updates, "least-gradient") for updates, bump in bumps.items()]
    bound = sgdcheck.bound_value(claim, T=T, Delta=Delta, eta=1, L=1, b=1, b0=1)
    rows = {"T": T, "value": least / Delta, "bound": bound / Delta, "problem": "bump"}
    sgdcheck.plot_runs(axes, rows | columns, "T", ylabel=_LEAST + r"$/(L\Delta)$")


@sgdcheck.figure(
    "gd-fixed-step",
    title="Gradient descent beats its bound easily on real data, but not on a bump",
    caption="Lemma 1.1 is loose on the diabetes data, but no bound can fall faster than 1/T. The "
    "middle panel shows why: a bump is steep wherever an iterate lands, and flatter in between. "
    "Bumps match the worst case over all smooth functions, which PEPit computes; the step size is "
    "1/L throughout.",
)
def fixed_step(table: DataFrame) -> Figure:
    titles = "Diabetes", "The bump for T = 5", "A bump for each T"
    figure, (left, middle, right) = sgdcheck.panels(*titles, sharey=False)
    names = {"series": "GD", "source": "Lemma 1.1"}
    typical = _rows(table, "diabetes, b = 1 ηL", "least-gradient", **names)
    sgdcheck.plot_runs(left, typical, "T", per="L*Delta", ylabel=_LEAST + r"$/(L\Delta)$")

    bump, line = lemma_1_1.bump(1.0, 1.0, 5), np.linspace(0, 5, 101)[:, None]
    iterates = sgdcheck.run(bump, sgdcheck.sgd(1.0), range(5), record=["iterate"])["iterate"][:, 0]
    middle.plot(line, -bump.gradients(line).round(9), color="#555555")
    rows = {"w": iterates[:, 0], "value": -bump.gradients(iterates)[:, 0], "series": "GD"}
    sgdcheck.plot_runs(
        middle, rows, "w", log="", scatter=True, ylabel="slope $|F'(w)|$", ylim=(0, 1.25)
    )

    worst = _rows(table, "worst case", "least-gradient", series="PEPit's worst case")
    worst = worst.assign(bound=np.nan, problem="")
    bumps = {T: lemma_1_1.bump(1.0, 1.0, T) for T in worst["T"].astype(int)}
    _on_bumps(right, "gd-fixed-step", bumps, sgdcheck.sgd(1.0), **names)
    sgdcheck.plot_runs(right, worst, "T", per="L*Delta", ylabel=right.get_ylabel())

    name(left, "GD", 10, "below left")
    name(middle, "GD", 2, "above", "the iterates of GD")
    name(right, "GD", 1.6, "below left")
    name(right, "PEPit's worst case", worst["T"].median(), "below left", "PEPit's\nworst case")
    name(left, "Lemma 1.1", 20, "above right")
    name(right, "Lemma 1.1", 4, "above right")
    return figure


@sgdcheck.figure(
    "gd-diverges",
    title="On a parabola, gradient descent fails from the step size 2/L on",
    caption="Gradient descent oscillates for ever at the step size 2/L, and diverges beyond it. On "
    "the left, each update crosses the minimiser of w²/2 and lands higher up. The right panel "
    "follows the squared gradient on the same parabola for three step sizes.",
)
def diverges(table: DataFrame) -> Figure:
    figure, (left, right) = sgdcheck.panels("Step size 2.25/L", "Three step sizes", sharey=False)
    _descent(left, sgdcheck.bundled_problem("parabola"), 2.25, 4, span=(-2.6, 2.6))
    rows = table[table["case"].str.startswith("parabola, b")].query(
        "quantity == 'gradient' and T <= 12"
    )
    steps = rows.eval("eta * L / b").map("{:.3g}/L".format)
    sgdcheck.plot_runs(right, rows.assign(series=steps, bound=np.nan), "T", log="y")
    for step, side in zip(steps.unique(), ("above left", "above left", "below left"), strict=True):
        curve(right, step).set_color(curve(left, "GD").get_color())
        name(right, step, 10, side, f"step size {step}")
    return figure


@sgdcheck.figure(
    "gd-convex",
    title="Below the step size 2/L, gradient descent converges on a convex function",
    caption="Even just below the step size 2/L, the excess loss stays under Nesterov's bound, "
    "which falls like 1/T. Least squares on the diabetes data and the parabola w²/2 are both "
    "strongly convex, so in the end the runs fall much faster than that.",
)
def convex(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels("Diabetes, step size 1.9/L", "Parabola, step size 1.99/L")
    for axes, case in zip(row, ("diabetes, ηL = 1.9", "parabola, ηL = 1.99"), strict=True):
        rows = _rows(table, case, "excess", series="GD", source="Nesterov's bound")
        sgdcheck.plot_runs(axes, rows, "T", ylim=(1e-8, 10))
    for axes in row:
        name(axes, "GD", 400, "below left")
        name(axes, "Nesterov's bound", 300, "above right")
    return figure


@sgdcheck.figure(
    "gd-convex-printed",
    title="Too long a step size, or no minimiser, and the iterates do not converge",
    caption="Gradient descent can fail to converge on a smooth convex function that is bounded "
    "below. On the left the step size is too long, and each update overshoots by more than the "
    "last. On the right there is no minimiser, and the iterates drift away for ever.",
)
def convex_printed(table: DataFrame) -> Figure:
    titles = "$w^2/2$, step size 3/L", r"$\log(1+e^{-w})$, step size 1/L"
    figure, (left, right) = sgdcheck.panels(*titles, sharey=False)
    _descent(left, sgdcheck.bundled_problem("parabola"), 3.0, 3, span=(-8.4, 8.4))
    _descent(right, sgdcheck.bundled_problem("log(1 + exp(-w))"), 4.0, 25, span=(-0.5, 5.5))
    return figure


@sgdcheck.figure(
    "adagrad-batch-large-b0",
    title="From a large b₀, AdaGrad's 1/T bound is loose on real data and close on a bump",
    caption="AdaGrad-Norm leaves Theorem 2's bound far behind on the diabetes data, but the rate "
    "1/T cannot be improved. On the right, each point is the end of a run on a bump that was built "
    "to stay steep for T iterates. All runs have η = 1 and b₀ = ηL.",
)
def large_b0(table: DataFrame) -> Figure:
    figure, (left, right) = sgdcheck.panels("Diabetes", "A bump for each T")
    names = {"series": _ADAGRAD, "source": "Theorem 2, case 1"}
    typical = _rows(table, "diabetes, b₀ = 1 ηL", "least-gradient", **names)
    sgdcheck.plot_runs(left, typical, "T", per="L*Delta", ylabel=_LEAST + r"$/(L\Delta)$")
    bumps = {T: theorem_2.bump(1.0, 1e-3, T, 1.0, 1.0) for T in (2, 5, 15, 40, 120, 350, 1000)}
    _on_bumps(right, "adagrad-batch-large-b0", bumps, sgdcheck.adagrad_norm(1.0, 1.0), **names)
    for axes, x in ((left, 15), (right, 40)):
        name(axes, _ADAGRAD, x, "below left")
        name(axes, names["source"], 30, "above right")
    return figure


@sgdcheck.figure(
    "adagrad-batch-small-b0",
    title="However small b₀ is, AdaGrad converges just as fast",
    caption="A tiny b₀ does AdaGrad-Norm no harm on the diabetes data, because the first gradient "
    "swamps it. The run on the left, with η = 1, starts from a step size 10,000 times as long as "
    "1/L. On the right b₀ varies: the result stays level, and the bound grows only slowly.",
)
def small_b0(table: DataFrame) -> Figure:
    names = {"series": _ADAGRAD, "source": "Theorem 2, case 2"}
    run = _rows(table, "diabetes, b₀ = 0.0001 ηL", "least-gradient", **names).query("T <= 1000")
    diabetes, T = sgdcheck.bundled_problem("diabetes"), int(run["T"].max())
    figure, (left, right) = sgdcheck.panels("One run, from b₀ = ηL/10,000", f"After {T:,} updates")
    sgdcheck.plot_runs(left, run, "T", ylabel=_LEAST, ylim=(1e-8, 1e5))
    L = diabetes.constants.L_F
    b0 = L * np.logspace(-8, -0.1, 15)
    methods = (sgdcheck.adagrad_norm(1.0, b, _EXACT) for b in b0)
    symbols = {"b0": b0, "eta": 1.0, "L": L, "T": T, "Delta": diabetes.Delta}
    rows = {
        "value": [_last(diabetes, method, T, "least-gradient") for method in methods],
        "bound": sgdcheck.bound_value("adagrad-batch-small-b0", **symbols),
    }
    sgdcheck.plot_runs(right, {**names, **symbols, **rows}, "b0/(eta*L)", ylabel=_LEAST)
    for axes, x in ((left, 20), (right, 1e-5)):
        name(axes, _ADAGRAD, x, "above right")
        name(axes, names["source"], x, "above right")
    return figure


def _ladder(rungs: int) -> dict[str, float]:
    """Run from b0 = 2^-rungs on a ladder that ends where F is back at its starting value."""
    b0, slopes = 2.0**-rungs, np.minimum(np.sqrt(3) * 2.0 ** np.arange(-rungs, 300), 0.5)
    method, long = sgdcheck.adagrad_norm(1.0, b0), theorem_2.planned("", slopes, b0).problem
    run = sgdcheck.run(long, method, range(len(slopes)), record=["excess"])
    updates = int(np.sum(run["excess"] >= long.Delta))
    ladder = theorem_2.planned("", slopes[:updates], b0).problem
    return {"b0": b0, "Delta": ladder.Delta, "value": _last(ladder, method, updates, "b")}


@sgdcheck.figure(
    "adagrad-bmax",
    title="AdaGrad's denominator levels off, so its step size does not die away",
    caption="On the diabetes data the denominator jumps from b₀ = ηL/10,000 to nearly ηL, and "
    "stays there. Its bound grows with log(1/b₀) because of functions such as the ladder, a bump "
    "on which F climbs for as long as the step size is too long. All runs have η = 1.",
)
def largest_b(table: DataFrame) -> Figure:
    figure, (left, right) = sgdcheck.panels("Diabetes", "A ladder for each b₀", sharey=False)
    names = {"series": _ADAGRAD, "source": "Theorem 2"}
    run = _rows(table, "diabetes, b₀ = 0.0001 ηL", "b", **names).query("T <= 15")
    run = run.iloc[[0, *range(len(run))]].reset_index()
    run.loc[0, ["T", "value"]] = 0, run.loc[0, "b0"]
    sgdcheck.plot_runs(left, run, "T", per="eta*L", log="y", ylabel=r"$b_T/(\eta L)$")
    ladders = [_ladder(rungs) for rungs in range(4, 41, 6)]
    rows = {key: np.array([ladder[key] for ladder in ladders]) for key in ladders[0]}
    rows["bound"] = sgdcheck.bound_value("adagrad-bmax", eta=1, L=1, **rows)
    sgdcheck.plot_runs(
        right,
        {**names, **rows, "eta": 1, "L": 1, "problem": "bump"},
        "b0/(eta*L)",
        ylabel=r"$\max_t\,b_t/(\eta L)$",
    )
    name(left, _ADAGRAD, 10, "below")
    name(left, "Theorem 2", 10, "below")
    name(right, _ADAGRAD, 1e-7, "above right")
    name(right, "Theorem 2", 1e-7, "above right")
    return figure


@sgdcheck.figure(
    "adagrad-bmax-printed",
    title="For a large b₀, the printed bound on the denominator is below b₀ itself",
    caption="The denominator can only grow from b₀, but its printed bound falls as b₀ rises, so "
    "the two must cross. The runs are of AdaGrad-Norm on w²/2 from w = 1, with η = L = 1. The one "
    "on the left converges as it should, and yet breaks the bound.",
)
def largest_b_printed(table: DataFrame) -> Figure:
    figure, (left, right) = sgdcheck.panels(
        "The run from b₀ = 2", "The denominator after 100 updates", sharey=False
    )
    parabola, b0 = sgdcheck.bundled_problem("parabola"), np.linspace(0.2, 3, 57)
    run = sgdcheck.run(parabola, sgdcheck.adagrad_norm(1.0, 2.0), range(5), record=["iterate"])
    sgdcheck.plot_iterates(left, parabola, run["iterate"][:, 0], _ADAGRAD, span=(-0.4, 1.1))
    last = np.array([_last(parabola, sgdcheck.adagrad_norm(1.0, b), 100, "b") for b in b0])
    limit = sgdcheck.bound_value("adagrad-bmax-printed", b0=b0, eta=1, L=1, Delta=parabola.Delta)
    rows = {"b0": b0, "value": last, "bound": limit, "violated": last > limit}
    names = {"series": _ADAGRAD, "source": "Theorem 2, as printed"}
    sgdcheck.plot_runs(right, {**names, **rows}, "b0", log="", ylabel=r"$\max_t\,b_t$")
    name(right, names["source"], 0.35, "above right")
    return figure


@sgdcheck.figure(
    "adagrad-matches-gd",
    title="AdaGrad matches gradient descent if b₀ is large beside the gradients",
    caption="On the diabetes data, AdaGrad-Norm with η = 1 is as fast as gradient descent with the "
    "step size η/b₀. On the log wells, large early gradients shorten its step size, so it catches "
    "up only at a larger b₀. The hitting time counts the updates until the squared gradient norm "
    "is 10⁻⁶.",
)
def matches_gd(table: DataFrame) -> Figure:
    figure, (left, right) = sgdcheck.panels(*(cases := ("diabetes", "log wells")), sharey=False)
    for axes, case in zip((left, right), cases, strict=True):
        rows = _rows(table, case, "race").query("b0 >= 0.999 * eta * L and value < inf")
        sgdcheck.plot_runs(axes, rows, "b0/(eta*L)", ylabel="hitting time")
    underlay(left, "GD")
    for axes in (left, right):
        name(axes, _ADAGRAD, 7, "above left")
        name(axes, "GD", 7, "below right")
    return figure


@sgdcheck.figure(
    "adagrad-log-factor",
    title="Once b₀ is small, making it smaller costs nothing",
    caption="Well below b₀ = ηL, AdaGrad-Norm's hitting time no longer depends on b₀. It then "
    "beats gradient descent on the diabetes data, but is far slower on the log wells, which the "
    "step size 1/L solves almost at once. The hitting time counts the updates until the squared "
    "gradient norm is 10⁻⁶.",
)
def log_factor(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels("Diabetes, η = 1", "Log wells, η = F(w₀)")
    for axes, case in zip(row, ("diabetes", "log wells, η = F(w₀)"), strict=True):
        rows = _rows(table, case, "steps", bound=np.nan, violated=False)
        rows = rows.query("b0 <= 1.001 * eta * L")
        guides = {_GD_AT_ITS_BEST: "tuned"}
        sgdcheck.plot_runs(axes, rows, "b0/(eta*L)", log="x", guides=guides, ylabel="hitting time")
    for axes in row:
        name(axes, _ADAGRAD, 1e-4, "below")
        name(axes, _GD_AT_ITS_BEST, 1e-4, "above")
    return figure


@sgdcheck.figure(
    "adagrad-beats-tuned-gd",
    title="AdaGrad can beat the step size 1/L, where L overstates the curvature",
    caption="AdaGrad-Norm clearly beats gradient descent at 1/L on the breast cancer data, whose "
    "loss is much flatter near its minimiser than L says. It gains a little on the diabetes data, "
    "and loses badly on the log wells. The numbers count the updates until the squared gradient "
    "norm is 10⁻⁶, with η = 1 and b₀ = ηL/10.",
)
def beats_tuned_gd(table: DataFrame) -> Figure:
    problems = [
        sgdcheck.bundled_problem("breast cancer", ridge=0.01),
        *map(sgdcheck.bundled_problem, ("diabetes", "log wells")),
    ]
    figure, row = sgdcheck.panels(*(problem.name for problem in problems))
    for axes, problem in zip(row, problems, strict=True):
        L, times = problem.constants.L_F, range(1000)
        methods = {
            "GD": sgdcheck.sgd(1 / L, _EXACT),
            _ADAGRAD: sgdcheck.adagrad_norm(1.0, L / 10, _EXACT),
        }
        for height, (series, method) in zip((0.93, 0.84), methods.items(), strict=True):
            run = sgdcheck.run(problem, method, times, record=["gradient"], stop_at=TARGET)
            updates = int(run["steps"][-1, 0])
            gradients = run["gradient"][: updates + 1, 0].clip(min=TARGET)
            rows: dict[str, Any] = {"t": times[: updates + 1], "value": gradients}
            rows |= {"series": series, "problem": problem.name}
            sgdcheck.plot_runs(axes, rows, "t", log="y", ylim=(TARGET, 1000))
            style = {"color": curve(axes, series).get_color(), "ha": "right", "size": "small"}
            axes.text(1, height, f"{series}: {updates}", style, transform=axes.transAxes)
        axes.set_ylabel(r"$\|\nabla F(w_t)\|^2$")
    return without_legend(figure)


@sgdcheck.figure(
    "adagrad-limiting-step",
    title="AdaGrad's step size can settle above 1/L, or far below it",
    caption="AdaGrad-Norm's step size settles somewhat above 1/L on both data sets. On the log "
    "wells with η = 1, large early gradients drive it far below 1/L, and it cannot grow again. "
    "Each run starts from b₀ = ηL/10, and stops at a squared gradient norm of 10⁻⁶.",
)
def limiting_step(table: DataFrame) -> Figure:
    figure, (left, right) = sgdcheck.panels("η = 1", "η = F(w₀), as in Ward, Wu and Bottou")
    problems = "breast cancer", "diabetes", "log wells"
    for (axes, suffix), problem in product(((left, ""), (right, ", η = F(w₀)")), problems):
        rows = _rows(table, problem + suffix, "step", series=problem)
        sgdcheck.plot_runs(axes, rows, "t", per="1/L", log="x")
    green = curve(left, "diabetes").get_color()
    for axes, problem in product((left, right), problems):
        line = curve(axes, problem)
        line.set_color(green)
        t, step = np.asarray(line.get_xydata())[-1]
        side = "above right" if (axes, problem) == (right, "breast cancer") else "right"
        name(axes, problem, t, side, f"{problem}, {step:.2g}/L")
    for axes in (left, right):
        axes.axhline(1, color=".15", linestyle=":")
        axes.set(xlim=(0.8, 3e4), ylim=(-0.15, 3.3), ylabel=r"step size $\eta/b_t$, times $L$")
    return figure


@sgdcheck.figure(
    "adagrad-settles-quickly",
    title="On real data the step size settles at once; after large gradients it takes longer",
    caption="AdaGrad-Norm's step size settles within the first few updates on both data sets, but "
    "only after a good part of the run on the log wells. A ring marks the first update at which "
    "the denominator has reached 90% of its last value. The runs have η = 1 and b₀ = ηL/10.",
)
def settles_quickly(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels(*(problems := ("breast cancer", "diabetes", "log wells")))
    for axes, problem in zip(row, problems, strict=True):
        rows = _rows(table, problem, "step", series=_ADAGRAD)
        sgdcheck.plot_runs(axes, rows, "t", per="limit", log="x", ylabel="step size / its limit")
        settled = _rows(table, problem, "settling").iloc[0]
        at = rows[rows["t"] == settled["value"]].eval("value / limit").item()
        ring(axes, settled["value"], at, "update {value:.0f}\nof {steps:.0f}".format(**settled))
    return without_legend(figure)
