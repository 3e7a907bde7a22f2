"""The figures of `sgdcheck data`, apart from those of the theorems."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sgdcheck.checks import comparisons
from sgdcheck.checks.budget import affordable_passes
from sgdcheck.checks.distances import is_covered
from sgdcheck.checks.paper import DeclaredFigure, figure
from sgdcheck.core.arrays import log_times
from sgdcheck.problems.regression import noise_at_start
from sgdcheck.report.plots import panels, plot_runs
from sgdcheck.solvers.running import run
from sgdcheck.solvers.samplers import Uniform
from sgdcheck.userdata.advice import Advice
from sgdcheck.userdata.ranking import Ranking
from sgdcheck.userdata.trials import DIVERGED

_RATIOS, _BATCHES, _REPLICATES = np.logspace(-6, 2, 9), (4, 16), 6
# A panel spans ten decades at most, and a run that has converged must stay in sight.
_FLOOR = 1e-8


def figures_of(advice: Advice | None) -> list[DeclaredFigure]:
    """Return them ready to be drawn. Without a ranking, a figure is empty."""
    given, other = (advice.given, advice.other) if advice else (None, None)
    pairs = [(each, given) for each in (noisy_methods, schedules, batch_methods, candidates)]
    rescaled = replace(candidates, id="rescaled", title="The candidates with the further options")
    return [
        replace(each, draw=partial(each.draw, ranking) if ranking else lambda: panels("")[0])
        for each, ranking in [*pairs, (rescaled, other)]
    ]


@figure(
    "candidates",
    title="The candidates on the data as given",
    caption="The median run of each candidate, with the band from 10% to 90%.",
)
def candidates(ranking: Ranking) -> Figure:
    drawn, row = panels("Drawing with replacement", "Reshuffling")
    Delta, curves = ranking.problem.Delta, []
    for result in sorted(ranking.results, key=lambda result: result.candidate.family):
        band = np.quantile(result.values / Delta, (0.1, 0.5, 0.9), axis=1, method="nearest")
        curve = pd.DataFrame(band.T, columns=["low", "value", "high"]).assign(epochs=result.epochs)
        curves.append(
            curve.assign(series=result.candidate.family, k=result.candidate.is_reshuffled)
        )
    table = pd.concat(curves).assign(method="a user's steps", target=ranking.target / Delta)
    for k, axes in enumerate(row):
        plot_runs(
            axes, table[table["k"] == k], "epochs", guides={"target": "target"}, ylim=(None, 10)
        )
        axes.set(xlabel="epochs", ylabel="excess loss / its start")
    return drawn


@figure(
    "constant-against-piecewise",
    title="Constant against piecewise steps",
    caption="The two prescribed schedules, as far as they can be followed: exactly on small "
    "least-squares problems, and otherwise within the budget.",
)
def schedules(ranking: Ranking) -> Figure:
    drawn, (axes,) = panels("")
    problem, context = ranking.problem, ranking.context
    if is_covered(problem):
        prescribed = comparisons.prescribed_schedules(problem, context.eps)
        table = comparisons.errors_along(problem, prescribed, ranking.budget, context.seed)
        rows = _curves(table, table["error"]).assign(target=context.eps)
        label = r"$\mathbb{E}\|w_t-w^*\|^2/\varepsilon_0$"
        plot_runs(axes, rows, "t", guides={"target": "target"}, ylabel=label)
    return drawn


@figure(
    "gd-against-adagrad",
    title="A fixed step against AdaGrad",
    caption="The excess loss left by the same number of full gradients. A cross marks a run that "
    "ended above its start, and shares below 10⁻⁸ are drawn at 10⁻⁸.",
)
def batch_methods(ranking: Ranking) -> Figure:
    problem = ranking.problem
    # With this numerator the first update is as long as that of the step 1/L, whatever the units.
    eta = np.sqrt(problem.start_gradient) / problem.constants.L_F
    table = comparisons.b0_sweep(problem, _RATIOS, [affordable_passes(problem)], "excess", eta)
    shares = np.maximum(table["excess"] / problem.Delta, _FLOOR)
    rows = _curves(table, shares, 1).assign(ratio=table["b0/(eta*L)"])
    drawn, (axes,) = panels("")
    plot_runs(axes, rows, "ratio", xlabel=r"$b_0/(\eta L)$", ylabel=r"$(F(w_T)-F^*)/\Delta$")
    return drawn


@figure(
    "tuned-against-adaptive",
    title="Ghadimi and Lan's step size against SGD and AdaGrad",
    caption="The squared gradient over its start, averaged over four times of the median run. "
    "Their step size takes the noise at the start for σ, which batches of 4 and 16 reduce. "
    "AdaGrad has η = b₀ = 1, and a cross marks a run that diverged.",
)
def noisy_methods(ranking: Ranking) -> Figure:
    problem, budget, noise = ranking.problem, ranking.budget, noise_at_start(ranking.problem)
    horizons = log_times(budget, 4, first=max(budget // 100, 10)).tolist()
    middle, found = horizons[1 % len(horizons)], []
    measured = partial(run, record="gradient", replicates=_REPLICATES, seed=ranking.context.seed)
    for T, B in [*((T, 1) for T in horizons), *((middle, B) for B in _BATCHES)]:
        times, sigma = np.unique(np.linspace(0, T, 5)[1:].astype(int)).tolist(), noise / np.sqrt(B)
        for name, setting in comparisons.noisy_settings(problem, sigma, T, b0=1.0).items():
            runs = measured(problem, comparisons.method_of(setting, Uniform(B)), times)["gradient"]
            found.append((name, T, B, sigma, np.median(runs.mean(axis=0))))
    table = pd.DataFrame(found, columns=["method", "T", "B", "sigma", "gradient"])
    rows = _curves(table, table["gradient"] / problem.start_gradient)
    drawn, (left, right) = panels("Across the horizon", "Across the noise")
    plot_runs(left, rows[rows["B"] == 1], "T", ylabel=r"$\|\nabla F\|^2/\|\nabla F(w_0)\|^2$")
    plot_runs(right, rows[rows["T"] == middle], "sigma")
    return drawn


def _curves(table: pd.DataFrame, shares: pd.Series, highest: float = DIVERGED) -> pd.DataFrame:
    """Rounding is cut off below, and a run that ends too high is drawn as a cross."""
    values = np.where(shares <= highest, np.maximum(shares, 1e-14), np.inf)
    return table.assign(series=table["method"], value=values)
