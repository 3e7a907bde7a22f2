"""The figures of the chapter on constant and piecewise-constant step sizes."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

import sgdcheck

from .budgets import CONSTANT
from .theorem_1 import FLOOR

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.figure import Figure
    from pandas import DataFrame

CHAPTER = "steps"
_ERROR = r"$\mathbb{E}\|w_t-w^*\|^2$"
_RELATIVE_ERROR = _ERROR + r"$/\epsilon_0$"
_INK = "#222222"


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
    caption="With a constant step size η, SGD never stops at the minimiser, but wanders in a "
    "region whose radius grows like √η. Each panel shows one run of 900 updates on a least-squares "
    "problem with two weights.",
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
    caption="The error of SGD falls and then levels off, and a shorter step size η trades speed "
    "for a lower floor. Each solid curve is the exact expected squared error, under Theorem 1's "
    "dashed bound in the same shade. The bound is loose on the diabetes data, and close on the "
    "hard problem.",
)
def constant_step(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels("Diabetes, a typical problem", "Rare curvature, a hard one")
    for axes, name in zip(row, ("diabetes", "rare curvature"), strict=True):
        sgdcheck.plot_runs(axes, table[table["case"].str.startswith(f"{name}, η")], "t")
    return figure


@sgdcheck.figure(
    "sgd-sharp-floor",
    title="Our noise floor is sharper, and covers longer step sizes",
    caption="Theorem 1's noise floor blows up at the step size η = 1/L, while ours stays finite "
    "up to 2/L. The markers show the expected squared error that three hard problems reach. The "
    "cones come close to our floor, though their values are lower confidence limits from "
    "simulation, and not exact.",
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
    caption="As printed, Theorem 1 allows step sizes η above 1/L, where its bound is negative and "
    "so cannot hold. The solid curve is the exact expected squared error after one update from the "
    "minimiser. The problem is the mean of w² + w and −w, which has L = 2 and μ = 1.",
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
    caption="With Corollary 1.1's step size, SGD reaches the target ε before its budget of T "
    "updates is spent. The curves show the exact expected squared error in units of ε, so each "
    "must end below 1. The three targets are fractions of the starting error ε₀.",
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
        axes.axhline(1, color=_INK, ls="--", lw=1.2, label="Corollary 1.1, at t = T")
        axes.set(xlabel="share of the budget $t/T$", ylabel=_ERROR + r"$/\epsilon$")
    return figure


@sgdcheck.figure(
    "sgd-tuned-step-proof",
    title="For ε above ε₀/e, Theorem 1 as printed need not imply Corollary 1.1",
    caption="For a target ε near the starting error ε₀, Theorem 1 is too weak to give Corollary "
    "1.1. The curve is the theorem's bound at the Corollary's step size and budget, and it exceeds "
    "the target in the shaded range. The problem is rare curvature with L/μ = 1000, at two levels "
    "of noise.",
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
    title="Step sizes that fall in levels halve the bound at each level",
    caption="Under Proposition 1.1's schedule the error keeps falling, and each level ends below "
    "a bound that is half the one before. Above is the exact expected squared error, relative to "
    "the start, and below is the step size. Once noise dominates, each level has half the step "
    "size and lasts twice as long.",
)
def piecewise(table: DataFrame) -> Figure:
    hard = sgdcheck.bundled_problem("rare curvature", kappa=10, sigma=0.1)
    titles = "Diabetes, a typical problem", "Rare curvature, a hard one"
    figure, grid = sgdcheck.panels(*titles, "", "", columns=2, sharey=False)
    figure.set_figheight(0.75 * figure.get_figheight())
    grid[0].get_gridspec().set_height_ratios([3, 2])  # type: ignore[union-attr]
    problems = sgdcheck.bundled_problem("diabetes"), hard
    for upper, lower, problem in zip(grid[:2], grid[2:], problems, strict=True):
        schedule = sgdcheck.piecewise_schedule(problem, 10)
        ends = np.cumsum(schedule.lengths)
        along = sgdcheck.log_times(ends[-1], 200, first=ends[0] // 10)
        times = np.unique([*along, *ends, *(ends[:-1] + 1)])
        levels = np.searchsorted(ends, times)
        rows = {"problem": problem.name, "series": "piecewise", "t": times}
        errors = sgdcheck.ExactSGD(problem).errors(schedule, times.tolist()) / problem.eps0
        steps = np.take(schedule.steps, levels)
        sgdcheck.plot_runs(upper, rows | {"value": errors}, "t", xlabel="", ylabel=_RELATIVE_ERROR)
        sgdcheck.plot_runs(lower, rows | {"value": steps}, "t", ylabel=r"step size $\eta_t$")
        for axes in (upper, lower):
            axes.lines[0].set_markersize(0)
        bounds = sgdcheck.bound_value("sgd-piecewise", eps0=1, K=np.arange(1, len(ends) + 1))
        label = "Proposition 1.1's bound, at the end of each level"
        upper.plot(ends, bounds, "o--", color=_INK, lw=1, label=label)
        upper.tick_params(labelbottom=False)
    return figure


@sgdcheck.figure(
    "fixed-step-unimprovable",
    title="Tuning a constant step size gains much on real data, and less on a hard problem",
    caption="On the diabetes data, the best constant step size reaches the target long before "
    "Corollary 1.1's budget is spent. It gains far less on a hard problem, for which the Corollary "
    "must also allow. The curves show the exact expected squared error, and the target is 1/1024 "
    "of its start.",
)
def best_constant(table: DataFrame) -> Figure:
    titles = {
        "diabetes": "Diabetes, a typical problem",
        "unit constants": "Unit constants, a hard one",
    }
    names = {"constant": "constant, Corollary 1.1", "best constant": "constant, tuned"}
    errors = table[(table["quantity"] == "distance") & table["series"].isin(names)]
    figure, row = sgdcheck.panels(*titles.values())
    for axes, name in zip(row, titles, strict=True):
        rows = errors[errors["problem"] == name].query("t > best / 300").replace({"series": names})
        sgdcheck.plot_runs(axes, rows, "t", per="eps0", guides={"the target": "eps"})
        best, budget, target = rows.eval("target = eps / eps0")[["best", "T", "target"]].iloc[0]
        axes.axvline(budget, color=_INK, ls="--", lw=1.2, label="Corollary 1.1's budget")
        axes.vlines(best, target, 2, "#b5b5b5", lw=0.8)
        axes.annotate("", (best, 2), (budget, 2), arrowprops={"arrowstyle": "<->", "color": _INK})
        gain = f"× {sgdcheck.span([budget / best])}"
        axes.text(np.sqrt(best * budget), 2.6, gain, ha="center", va="bottom")
        axes.set(ylabel=_RELATIVE_ERROR, ylim=(1e-4, 10))
    return figure


@sgdcheck.figure(
    "piecewise-beats-constant",
    title="From three levels on, the piecewise budget is the smaller",
    caption="The more often the error must be halved, the more the piecewise schedule saves. The "
    "curves divide the updates that the paper allows the schedule by those that it allows a "
    "constant step size, on three problems. Where noise dominates, the ratio for K halvings is "
    "2/K.",
)
def budgets(table: DataFrame) -> Figure:
    rows = table.query(
        "quantity == 'stages' and series in ('unit constants', 'Gaussian', 'diabetes')"
    )
    figure, (axes,) = sgdcheck.panels("")
    guides = {"equal budgets": CONSTANT}
    sgdcheck.plot_runs(axes, rows.assign(bound=np.nan), "K", per=CONSTANT, log="", guides=guides)
    axes.set(ylabel="piecewise / constant budget", ylim=(0, None))
    return figure


@sgdcheck.figure(
    "piecewise-beats-constant-printed",
    title="With one or two levels the piecewise budget is no smaller",
    caption="The piecewise schedule's budget is the smaller only if the error is to be halved at "
    "least three times. The curves are the paper's two budgets, on a problem whose constants are "
    "all 1. They are equal for two halvings.",
)
def budgets_printed(table: DataFrame) -> Figure:
    rows = table.query("quantity == 'stages' and series == 'unit constants' and K <= 6")
    rows = rows.assign(series="piecewise budget T", source="constant budget T′")
    figure, (axes,) = sgdcheck.panels("")
    sgdcheck.plot_runs(axes, rows, "K", log="y", ylabel="updates")
    return figure


@sgdcheck.figure(
    "piecewise-is-faster",
    title="The piecewise schedule wins where noise dominates",
    caption="The piecewise schedule beats even the best constant step size when the noise is "
    "large, and loses when it is small. The first two panels show the exact expected squared error "
    "on rare curvature, with a target of 1/64 of its start. The third compares the hitting times "
    "over many noise levels and condition numbers.",
)
def piecewise_is_faster(table: DataFrame) -> Figure:
    times = table.query("role == 'illustration' and quantity == 'race' and series == 'piecewise'")
    K = int(times["K"].iloc[0])
    figure, (*row, right) = sgdcheck.panels(
        "Little noise", "Much noise", "Ratio of hitting times", sharey=False
    )
    for axes, sigma in zip(row, (0.1, 10), strict=True):
        problem = sgdcheck.bundled_problem("rare curvature", kappa=100, L=100, sigma=sigma)
        exact, eps = sgdcheck.ExactSGD(problem), problem.eps0 / 2**K
        schedule = sgdcheck.piecewise_schedule(problem, K)
        steps: dict[str, Any] = {"constant, tuned": exact.best_step(eps), "piecewise": schedule}
        slower = max(exact.hitting_times(step, [eps])[0] for step in steps.values())
        t = np.linspace(0, 1.15 * slower, 100).astype(int)
        for name, step in steps.items():
            errors = exact.errors(step, t.tolist()) / problem.eps0
            rows = {"problem": problem.name, "series": name, "t": t, "value": errors}
            sgdcheck.plot_runs(axes, rows, "t", log="y", ylabel=_RELATIVE_ERROR, ylim=(5e-3, 1.4))
        axes.axhline(2**-K, color=_INK, ls=":", lw=1.2, label="the target ε")
    noise, ratios = times.eval("sigma2 / (mu * L * eps)"), times["value"] / times["best"]
    right.loglog(noise, ratios, "o", color="#555555", mfc="none", label="one problem")
    right.axhline(1, color="#b5b5b5", zorder=1)
    right.set(
        xlabel=r"noise $\sigma^2/(\mu L\epsilon)$", ylabel="piecewise / constant", ylim=(0.45, 5)
    )
    return figure


@sgdcheck.figure(
    "importance-sampling",
    title="Importance sampling allows a longer step size",
    caption="When a few rows are far longer than the rest, drawing them more often allows a "
    "longer step size: the error falls sooner, to a higher floor. Each panel shows the exact "
    "expected squared error on one such least-squares problem. L is the largest smoothness of a "
    "component, and L̄ the mean.",
)
def importance_sampling(table: DataFrame) -> Figure:
    measured = table.query("quantity == 'distance' and case == 'uneven rows'").iloc[0]
    problem = sgdcheck.bundled_problem("uneven rows", seed=int(measured["seed"]))
    known = problem.constants
    t, target = sgdcheck.log_times(round(20 * known.L_max / known.mu), 60), problem.eps0 / 1000
    symbols = {name: measured[name] for name in ("L", "L_mean", "mu", "sigma2", "eps0")}
    methods = {
        "SGD, uniform": (sgdcheck.Uniform(), 1 / (2 * known.L_max), "sgd-constant-step"),
        "SGD, importance": (
            sgdcheck.by_smoothness(problem.smoothness),
            measured["eta"],
            "importance-sampling",
        ),
    }
    figure, row = sgdcheck.panels(
        r"Uniform sampling, $\eta=1/(2L)$", r"Importance sampling, $\eta=1/(4\bar L)$"
    )
    for axes, (name, (sampler, eta, claim)) in zip(row, methods.items(), strict=True):
        exact = sgdcheck.ExactSGD(problem, sampler)
        rows = {
            "problem": problem.name,
            "series": name,
            "source": "its bound, by Theorem 1",
            "t": t,
        }
        rows["value"] = exact.errors(eta, t.tolist())
        rows["bound"] = sgdcheck.bound_value(claim, eta=eta, t=t, **symbols)
        sgdcheck.plot_runs(axes, rows, "t", ylabel=_ERROR)
        axes.axhline(target, color=_INK, ls=":", lw=1.2, label="1/1000 of the start")
        (updates,) = exact.hitting_times(eta, [target])
        axes.text(1, target / 1.5, f"after {updates:,.0f} updates", va="top")
    return figure


@sgdcheck.figure(
    "random-reshuffling",
    title="Reshuffling settles lower than independent draws",
    caption="Visiting the rows in a fresh random order on each pass gives a lower noise floor "
    "than independent draws, though Theorem 1 covers only those. The curves show the mean squared "
    "error after each pass, at the step size 0.1/L. The band covers 10% to 90% of the reshuffled "
    "runs.",
)
def reshuffling(table: DataFrame) -> Figure:
    errors = table.query("quantity == 'distance'").assign(series="SGD, reshuffled", bound=np.nan)
    figure, row = sgdcheck.panels(*(names := ("Gaussian", "diabetes")))
    for axes, name in zip(row, names, strict=True):
        rows = errors[errors["case"] == name]
        problem = sgdcheck.bundled_problem(name, seed=rows["seed"].iloc[0].item())
        uniform = _exact_sgd(problem, rows["eta"].iloc[0], rows["t"])
        sgdcheck.plot_runs(axes, uniform | {"series": "SGD, uniform"}, "t")
        sgdcheck.plot_runs(axes, rows, "t")
    return figure
