"""The figures of the chapter on constant and piecewise-constant step sizes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

import sgdcheck

from .budgets import PIECEWISE_BEATS_CONSTANT
from .theorem_1 import FLOOR

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.figure import Figure
    from pandas import DataFrame

CHAPTER = "steps"
_ERROR = r"$\mathbb{E}\|w_t-w^*\|^2$"


def _exact_sgd(problem: sgdcheck.Problem, eta: float, times: Any) -> dict[str, Any]:
    """Return the exact expected squared error of SGD with uniform draws, and Theorem 1's bound."""
    known = problem.constants
    symbols = {"eta": eta, "t": np.asarray(times, int), "eps0": problem.eps0}
    bound = sgdcheck.bound_value(
        "sgd-constant-step", L=known.L_max, mu=known.mu, sigma2=known.sigma2, **symbols
    )
    errors = sgdcheck.ExactSGD(problem).errors(eta, times)
    return symbols | {
        "problem": problem.name,
        "value": errors,
        "bound": bound,
        "source": "Theorem 1",
    }


@sgdcheck.figure(
    "region-of-confusion",
    title="A shorter step size takes longer, and settles closer",
    caption="One run of 900 updates of SGD at each of three step sizes. The run does not stop at "
    "the minimiser, but wanders in a region whose radius grows like √η.",
)
def region_of_confusion() -> Figure:
    plane, steps = sgdcheck.bundled_problem("Gaussian plane"), (0.16, 0.04, 0.01)
    plane = replace(plane, start=plane.w_star + np.array([-2.0, 1.5]))
    figure, row = sgdcheck.panels(*(f"η = {eta}" for eta in steps))
    for axes, eta in zip(row, steps, strict=True):
        run = sgdcheck.run(plane, sgdcheck.sgd(eta), range(901), record=["iterate"])
        sgdcheck.plot_iterates(axes, plane, run["iterate"][:, 0], "SGD")
    return figure


@sgdcheck.figure(
    "sgd-constant-step",
    title="A shorter step size converges more slowly, to a lower noise floor",
    caption="The exact expected squared error of SGD at three step sizes, each under its own "
    "bound. On the diabetes data the floor lies far below the bound's. Rare curvature follows the "
    "bound's rate.",
)
def constant_step(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels("Diabetes, a typical problem", "Rare curvature, a hard one")
    for axes, name in zip(row, ("diabetes", "rare curvature"), strict=True):
        sgdcheck.plot_runs(axes, table[table["case"].str.startswith(f"{name}, η")], "t")
    return figure


@sgdcheck.figure(
    "sgd-sharp-floor",
    title="In simulation, the cones come close to the sharper floor at five step sizes",
    caption="The noise floors of Theorem 1 and of our bound, which touch at ηL = 1/2, and the "
    "expected squared error that three problems reach. That of the cones is a lower confidence "
    "limit from simulated runs. That of the two hinges is exact, after 20 updates. The quadratics "
    "are rare curvature, which settles at exactly 1/(2 − ηL).",
)
def sharp_floor(table: DataFrame) -> Figure:
    figure, (axes,) = sgdcheck.panels("")
    rare = sgdcheck.bundled_problem("rare curvature", kappa=10, sigma=1)
    exact, known, steps = sgdcheck.ExactSGD(rare), rare.constants, np.linspace(0.02, 1.56, 78)
    symbols = {"eta": steps, "L": known.L_max, "mu": known.mu, "sigma2": known.sigma2}
    quadratics = {
        "problem": rare.name,
        "series": "quadratics",
        "value": np.ravel([exact.errors(eta, [10**6]) for eta in steps]),
        "source": "our floor",
        "bound": sgdcheck.bound_value("sgd-sharp-floor", eps0=0, t=0, **symbols),
    }
    scales: dict[str, Any] = {"x": "eta*L", "per": "eta*sigma2/mu", "log": "y", "ylim": (0.4, 45)}
    sgdcheck.plot_runs(axes, quadratics | symbols, bounds={"Theorem 1's floor": FLOOR}, **scales)
    ends = table[table["role"] == "tight"].sort_values("t").drop_duplicates("case", keep="last")
    for name, series in {"two hinges": "two hinges", "cones": "cones, simulated"}.items():
        rows = ends[ends["problem"] == name].assign(series=series, bound=np.nan)
        sgdcheck.plot_runs(axes, rows, scatter=name == "cones", **scales)
    axes.set(xlabel=r"step size $\eta L$", ylabel=_ERROR + r" in units of $\eta\sigma^2/\mu$")
    return figure


@sgdcheck.figure(
    "sgd-constant-step-printed",
    title="A step size between 1/L and 1/μ breaks the printed bound",
    caption="The exact expected squared error after one update from the minimiser, on the mean of "
    "w² + w and −w, which has L = 2 and μ = 1. The bound has a pole at η = 1/L, and is negative "
    "beyond it.",
)
def constant_step_printed(table: DataFrame) -> Figure:
    problem = sgdcheck.bundled_problem("two parabolas", h1=2, h2=0, s=1, w0=0)
    eta = np.linspace(0.0125, 0.9875, 40)
    errors = np.ravel([sgdcheck.ExactSGD(problem).errors(step, [1]) for step in eta])
    bound = sgdcheck.bound_value(
        "sgd-constant-step-printed", eta=eta, t=1, L=2, mu=1, sigma2=1, eps0=0
    )
    rows = {"problem": problem.name, "series": "SGD", "source": "Theorem 1, as printed", "eta": eta}
    rows |= {"value": errors, "bound": bound, "violated": errors > bound}
    figure, (axes,) = sgdcheck.panels("Two parabolas")
    sgdcheck.plot_runs(axes, rows, "eta", log="", ylabel=_ERROR, ylim=(-4, 4))
    return figure


@sgdcheck.figure(
    "sgd-tuned-step",
    title="The Corollary's step size meets its target within the budget",
    caption="The exact expected squared error along the budget T, in units of the target ε, for "
    "three targets. Every curve must end below 1.",
)
def tuned_step(table: DataFrame) -> Figure:
    hard = sgdcheck.bundled_problem("rare curvature", kappa=1000, sigma=0)
    figure, row = sgdcheck.panels("Diabetes", "Rare curvature")
    for axes, problem in zip(row, (sgdcheck.bundled_problem("diabetes"), hard), strict=True):
        for name, share in {"ε₀/2": 2**-1, "ε₀/2⁴": 2**-4, "ε₀/2¹⁰": 2**-10}.items():
            T = sgdcheck.constant_budget(problem, eps := share * problem.eps0)
            times = np.union1d(sgdcheck.log_times(T, 8), np.linspace(1, T, 40).astype(int))
            rows = _exact_sgd(problem, sgdcheck.constant_step(problem, eps), times)
            rows |= {"series": f"ε = {name}", "T": T, "eps": eps, "bound": np.nan}
            sgdcheck.plot_runs(axes, rows, "t/T", per="eps", log="y")
        axes.axhline(1, color="#222222", ls="--", lw=1.2, label="Corollary 1.1, at t = T")
        axes.set(xlabel="share of the budget $t/T$", ylabel=_ERROR + r"$/\epsilon$")
    return figure


@sgdcheck.figure(
    "sgd-tuned-step-proof",
    title="For ε above ε₀/e, Theorem 1 as printed need not imply Corollary 1.1",
    caption="Theorem 1's bound at the Corollary's step size and budget, in units of the target, on "
    "rare curvature with L/μ = 1000. It must stay below 1 for the derivation to work. The less "
    "noise there is, the sooner it fails.",
)
def tuned_step_proof(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels("Noise σ = 1", "Noise σ = 0.01")
    for axes, sigma in zip(row, (1, 0.01), strict=True):
        problem = sgdcheck.bundled_problem("rare curvature", kappa=1000, sigma=sigma)
        targets = np.linspace(0.05, 0.95, 19) * problem.eps0
        runs = (
            (sgdcheck.constant_step(problem, eps), [sgdcheck.constant_budget(problem, eps)])
            for eps in targets
        )
        ratios = np.ravel([_exact_sgd(problem, *run)["bound"] for run in runs]) / targets
        names = {"problem": problem.name, "series": "Theorem 1 at t = T", "source": "the target ε"}
        rows = {"eps": targets / problem.eps0, "value": ratios, "bound": 1, "violated": ratios > 1}
        sgdcheck.plot_runs(axes, {**names, **rows}, "eps", log="")
        axes.set(xlabel=r"target $\epsilon/\epsilon_0$", ylabel=r"bound / $\epsilon$")
    return figure


@sgdcheck.figure(
    "sgd-piecewise",
    title="Every level of the schedule ends below its target",
    caption="Above: the exact expected squared error under Proposition 1.1's schedule, with the "
    "target that each level must meet at its end. The error comes to fall like 1/t, since each "
    "level takes twice as long as the one before. Below: the step sizes.",
)
def piecewise(table: DataFrame) -> Figure:
    hard = sgdcheck.bundled_problem("rare curvature", kappa=10, sigma=0.1)
    problems = sgdcheck.bundled_problem("Gaussian"), sgdcheck.bundled_problem("diabetes"), hard
    figure, grid = sgdcheck.panels(*(problem.name for problem in problems), "", "", "")
    for upper, lower, problem in zip(grid[:3], grid[3:], problems, strict=True):
        schedule = sgdcheck.piecewise_schedule(problem, 10)
        ends = np.cumsum(schedule.lengths)
        times = np.unique([*sgdcheck.log_times(ends[-1], 60), *ends, *(ends[:-1] + 1)])
        levels, errors = (
            np.searchsorted(ends, times),
            sgdcheck.ExactSGD(problem).errors(schedule, times.tolist()),
        )
        targets = sgdcheck.bound_value("sgd-piecewise", eps0=1, K=levels + 1)
        rows = {
            "problem": problem.name,
            "series": "piecewise",
            "source": "Proposition 1.1",
            "t": times,
        }
        shares = {
            "value": errors / problem.eps0,
            "bound": np.where(np.isin(times, ends), targets, np.nan),
        }
        sgdcheck.plot_runs(upper, rows | shares, "t", xlabel="", ylabel=_ERROR + r"$/\epsilon_0$")
        steps = {"value": np.take(schedule.steps, levels) * problem.constants.L_max}
        sgdcheck.plot_runs(lower, rows | steps, "t", ylabel=r"step size $\eta_t L$")
    return figure


@sgdcheck.figure(
    "fixed-step-unimprovable",
    title="A tuned constant step size gains little on the hardest problems, and much on real data",
    caption="The updates that the best constant step size needs. The Corollary must allow for the "
    "worst problem with the given constants, and real data is far from that.",
)
def best_constant(table: DataFrame) -> Figure:
    names = "unit constants", "diabetes"
    figure, row = sgdcheck.panels(*names, sharey=False)
    for axes, name in zip(row, names, strict=True):
        rows = table[(table["quantity"] == "best") & (table["series"] == name)]
        sgdcheck.plot_runs(axes, rows.assign(series="best constant"), "K", log="y")
    return figure


@sgdcheck.figure(
    "piecewise-beats-constant",
    title="From three levels on, the piecewise budget is the smaller",
    caption="The paper's two budgets for the error ε₀/2ᴷ, as a ratio. Where noise dominates, it is "
    "2/K.",
)
def budgets(table: DataFrame) -> Figure:
    rows = table.query(
        "quantity == 'stages' and series in ('unit constants', 'Gaussian', 'diabetes')"
    )
    figure, (axes,) = sgdcheck.panels("")
    constant = PIECEWISE_BEATS_CONSTANT.statement.bound
    sgdcheck.plot_runs(axes, rows.assign(source="equal budgets"), "K", per=constant, log="")
    axes.set_ylabel("ratio of budgets, $T/T'$")
    return figure


@sgdcheck.figure(
    "piecewise-is-faster",
    title="The piecewise schedule wins where noise dominates",
    caption="Updates of Proposition 1.1's schedule over those of a constant step size, for the "
    "error ε₀/2⁶ on rare curvature. In orange cells the schedule is the faster, and in blue cells "
    "the constant step size. On the left, the schedule loses only what it gives away by taking ln "
    "2 as 1.",
)
def piecewise_is_faster(table: DataFrame) -> Figure:
    from matplotlib.colors import LinearSegmentedColormap, LogNorm

    cells = table[table["case"].str.startswith("map ")]
    cells = cells.assign(
        x=cells.eval("L / mu").round(), y=cells.eval("sigma2 / (mu**2 * eps0)").round(6)
    )
    budgets = cells.query("quantity == 'stages'").eval("ratio = value / T")
    times = cells.query("quantity == 'race' and series == 'piecewise'").eval("ratio = value / best")
    colours = LinearSegmentedColormap.from_list("ratio", ["#de8f05", "white", "#0173b2"])
    figure, row = sgdcheck.panels(
        "Its budget / the Corollary's", "Its hitting time / the best constant's", sharey=False
    )
    for axes, rows in zip(row, (budgets, times), strict=True):
        grid = rows.pivot_table("ratio", "y", "x")
        axes.imshow(grid, colours, LogNorm(1 / 6, 6), origin="lower", aspect="auto")
        for (y, x), ratio in np.ndenumerate(grid):
            axes.text(x, y, f"{round(ratio, 6):.2g}", ha="center", va="center", size="small")
        axes.set_xticks(range(grid.shape[1]), map("{:.4g}".format, grid.columns))
        axes.set_yticks(range(grid.shape[0]), map("{:.4g}".format, grid.index))
        axes.set(xlabel=r"$L/\mu$", ylabel=r"noise $\sigma^2/(\mu^2\epsilon_0)$")
        axes.grid(visible=False)
    return figure


@sgdcheck.figure(
    "importance-sampling",
    title="Importance sampling allows a step size set by the mean smoothness",
    caption="The exact expected squared error with importance sampling at η = 1/(4 L̄), where L̄ "
    "is the components' mean smoothness, and with uniform sampling at η = 1/(2L). Each has its own "
    "bound, in its colour. The gain is large only where a few rows are much longer than the rest.",
)
def importance_sampling(table: DataFrame) -> Figure:
    errors = table.query("quantity == 'distance'").assign(
        series="SGD, importance", source="Theorem 1"
    )
    figure, row = sgdcheck.panels(*(names := ("uneven rows", "diabetes")), sharey=False)
    for axes, name in zip(row, names, strict=True):
        rows = errors[errors["case"] == name]
        problem = sgdcheck.bundled_problem(name, seed=rows["seed"].iloc[0].item())
        uniform = _exact_sgd(problem, 1 / (2 * problem.constants.L_max), rows["t"])
        sgdcheck.plot_runs(axes, _beside(rows, uniform), "t")
    return figure


@sgdcheck.figure(
    "random-reshuffling",
    title="Reshuffling is outside the theorem, and settles lower than independent draws",
    caption="The mean squared error at the end of each pass over the data, at ηL = 0.1. The band "
    "covers 10% to 90% of the reshuffled runs. With independent draws the mean is exact, and "
    "Theorem 1 bounds it.",
)
def reshuffling(table: DataFrame) -> Figure:
    errors = table.query("quantity == 'distance'").assign(
        series="SGD, reshuffled", source="Theorem 1"
    )
    figure, row = sgdcheck.panels(*(names := ("Gaussian", "diabetes")))
    for axes, name in zip(row, names, strict=True):
        rows = errors[errors["case"] == name]
        problem = sgdcheck.bundled_problem(name, seed=rows["seed"].iloc[0].item())
        sgdcheck.plot_runs(
            axes, _beside(rows, _exact_sgd(problem, rows["eta"].iloc[0], rows["t"])), "t"
        )
    return figure


def _beside(rows: DataFrame, uniform: dict[str, Any]) -> DataFrame:
    import pandas as pd

    return pd.concat([rows, rows.assign(**uniform, series="SGD, uniform", low=np.nan, high=np.nan)])
