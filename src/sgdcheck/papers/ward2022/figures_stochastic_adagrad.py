"""The figures of the chapter on stochastic AdaGrad, and on Ghadimi and Lan's step size."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

import sgdcheck

from ._curve_names import curve, name, ring, underlay, without_legend
from .ghadimi_lan import GHADIMI_LAN
from .theorem_3 import ADAGRAD_STOCHASTIC, ADAGRAD_STOCHASTIC_JMLR, first_informative, in_words

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame

_ADAGRAD, _THEIR_BOUND, _START = "AdaGrad-Norm", "Ghadimi and Lan's bound", "value at the start"
_LEAST = r"$\min_{s<T}\|\nabla F(w_s)\|^2$"
_SHARE_LEFT = _LEAST + r"$/\|\nabla F(w_0)\|^2$"
_REAL, _RUNS = "diabetes Cauchy", 64


def _at_every_update(rows: DataFrame, method_for: Callable[[Any], Any]) -> DataFrame:
    """Measure the least gradient on real data again, in median runs that look at every update.

    The check looks only at some, which is enough to confirm a bound but overstates the minimum.
    """
    problem, least = sgdcheck.bundled_problem(_REAL), []
    for row in rows.itertuples():
        method, T, seed = method_for(row), int(row.T), int(row.seed)
        records = sgdcheck.run(
            problem, method, [T], record=["least-gradient"], replicates=_RUNS, seed=seed
        )
        least.append(records["least-gradient"][0])
    low, median, high = np.quantile(least, [0.1, 0.5, 0.9], axis=1)
    return rows.assign(value=median, low=low, high=high)


@sgdcheck.figure(
    "ghadimi-lan",
    title="With Ghadimi and Lan's step size, the squared gradient falls like 1/√T",
    caption="The least squared gradient norm falls at least as fast as its bound, which is like "
    "1/√T. The proof really bounds the mean over the run; in few dimensions the minimum falls "
    "faster, since noise often carries a run close to the minimiser. Each point is a median run, "
    "and the bound is for the failure probability δ = 1/2.",
)
def ghadimi_lan(table: DataFrame) -> Figure:
    medians = table.query("delta == 0.5").assign(source=_THEIR_BOUND)
    titles = "Diabetes Cauchy", "Log wells, 50 dimensions", "Log wells, 2 dimensions"
    figure, row = sgdcheck.panels(*titles, sharey=False)
    for axes, case in zip(row, (_REAL, "d = 50", "d = 2"), strict=True):
        for series, quantity in (("mean", "mean-gradient"), ("Ghadimi-Lan", "least-gradient")):
            rows = medians[(medians["case"] == case) & (medians["quantity"] == quantity)]
            rows = rows.assign(series=series)
            if case == _REAL and len(rows):
                rows = _at_every_update(rows, lambda row: sgdcheck.sgd(row.eta))
            sgdcheck.plot_runs(axes, rows, "T", ylabel="squared gradient norm")
    name(row[0], _THEIR_BOUND, 700, "below left", "Ghadimi and\nLan's bound")
    name(row[0], "Ghadimi-Lan", 600, "below left", "minimum")
    for axes in row[1:]:
        name(axes, "Ghadimi-Lan", 1000, "above right", "minimum")
        name(axes, "mean", 1000, "below left")
    return without_legend(figure)


@sgdcheck.figure(
    "ghadimi-lan-printed",
    title="The minimum in Ghadimi and Lan's bound must include the start",
    caption="Without the start in its minimum, the bound would be false. On the left, one exact "
    "update of step size 1/L lands where the ledge is steepest. On the right, the squared gradient "
    "there exceeds the bound for T = 2 once the failure probability δ is above 7/8.",
)
def ghadimi_lan_printed(table: DataFrame) -> Figure:
    titles = "One update on the ledge", "The squared gradient after it"
    figure, (left, right) = sgdcheck.panels(*titles, sharey=False)
    ledge, delta = sgdcheck.bundled_problem("ledge"), np.linspace(0.5, 0.99, 50)
    run = sgdcheck.run(ledge, sgdcheck.sgd(1.0), [0, 1], record=["iterate", "gradient"])
    sgdcheck.plot_iterates(left, ledge, run["iterate"][:, 0], "Ghadimi-Lan", span=(-3.2, 1.8))
    bound = sgdcheck.bound_value(
        "ghadimi-lan-printed", L=1, Delta=ledge.Delta, sigma=0, T=2, delta=delta
    )
    gradient = run["gradient"][1, 0]
    rows = {"delta": delta, "value": gradient, "bound": bound, "violated": gradient > bound}
    rows |= {"series": "Ghadimi-Lan", "source": _THEIR_BOUND}
    sgdcheck.plot_runs(right, rows, "delta", log="")
    right.set(xlabel=r"failure probability $\delta$", ylabel=r"$\|\nabla F(w_1)\|^2$")
    name(right, _THEIR_BOUND, 0.55, "above right")
    return figure


def _run_and_bounds(axes: Axes, table: DataFrame, case: str, bounds: dict[str, str]) -> DataFrame:
    """Draw the median run, and its bounds far beyond its end. Return the run's rows."""
    import pandas as pd

    # From T = 10,000 on, a row may only repeat the last value of a shorter run.
    run = table[table["case"] == case].query("delta == 0.5 and T < 1e4")
    if case == _REAL:
        run = _at_every_update(run, lambda row: sgdcheck.adagrad_norm(row.eta, row.b0))
    later = run.iloc[[0] * 13].assign(T=np.logspace(4, 10, 13), value=np.nan, high=np.nan)
    rows = pd.concat([run, later]).assign(series=_ADAGRAD, bound=np.nan)
    settings: dict[str, Any] = {"guides": {_START: "first"}, "ylabel": _SHARE_LEFT}
    sgdcheck.plot_runs(axes, rows, "T", per="first", bounds=bounds, **settings)
    curve(axes, next(iter(bounds))).set_linestyle("--")
    return run


@sgdcheck.figure(
    "adagrad-stochastic",
    title="Theorem 3 holds, but for a long time it says nothing",
    caption="The bound says nothing until the ring, where it falls below the squared gradient norm "
    "at the start. AdaGrad-Norm is far below that level long before. The curve is its median run "
    "with η = b₀ = 1, the band holds 80% of the runs, and the bound is for the failure probability "
    "δ = 1/2.",
)
def theorem_3(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels("Diabetes Cauchy", "Log wells, σ = 1")
    bounds = {"Theorem 3": ADAGRAD_STOCHASTIC.statement.bound}
    for axes, case in zip(row, (_REAL, "log wells"), strict=True):
        T = first_informative(_run_and_bounds(axes, table, case, bounds).iloc[0])
        ring(axes, T, 1, f"{in_words(T)}\nupdates")
    for axes in row:
        name(axes, _ADAGRAD, 5000, "right")
        name(axes, "Theorem 3", 30, "above right")
    name(row[0], _START, 1000, "above")
    return without_legend(figure)


@sgdcheck.figure(
    "adagrad-stochastic-jmlr",
    title="The journal's two bounds are as far from the runs as Theorem 3",
    caption="Both bounds of Ward, Wu and Bottou say nothing until long after AdaGrad-Norm has made "
    "the gradient small. On the log wells, the second bound becomes the smaller in long "
    "runs. The curve is the median run with η = b₀ = 1, and the bounds' failure probability is "
    "δ = 1/2.",
)
def journal(table: DataFrame) -> Figure:
    figure, row = sgdcheck.panels("Diabetes Cauchy", "Log wells, σ = 1")
    first, second = (statement.bound for statement in ADAGRAD_STOCHASTIC_JMLR.statements)
    for axes, case in zip(row, (_REAL, "log wells"), strict=True):
        _run_and_bounds(axes, table, case, {"first bound": first, "second bound": second})
    for axes in row:
        name(axes, _ADAGRAD, 5000, "right")
        name(axes, "second bound", 30, "above right")
    name(row[0], "first bound", 1000, "below left")
    name(row[1], _START, 1e8, "above")
    row[0].set_ylim(3e-5, 1e6)
    return without_legend(figure)


@sgdcheck.figure(
    "adagrad-step-decay",
    title="The step size falls like 1/√T only if noise remains at the minimiser",
    caption="AdaGrad-Norm finds the step size 1/(σ√T) by itself, if the noise near the "
    "minimiser has the size σ. A consistent linear system has no noise there, so its step size "
    "stops falling; its dotted line uses the noise at the start. The curve is the median run, with "
    "η = b₀ = 1.",
)
def step_decay(table: DataFrame) -> Figure:
    runs = table.query("quantity == 'ratio'")  # of b to sigma sqrt(T)
    steps = {key: runs.eval(f"1 / ({key} * sigma * sqrt(T))") for key in ("value", "low", "high")}
    runs = runs.assign(value=steps["value"], low=steps["high"], high=steps["low"])
    figure, row = sgdcheck.panels("Diabetes", "Soft norm, σ = 1", "Gaussian consistent")
    for axes, case in zip(row, ("diabetes", "additive noise", "Gaussian consistent"), strict=True):
        sgdcheck.plot_runs(
            axes, runs[runs["case"] == case], "T", guides={"1/(σ√T)": "1/(sigma*sqrt(T))"}
        )
        axes.set_ylabel(r"step size $\eta/b_T$")
    name(row[0], _ADAGRAD, 2000, "below left")
    name(row[0], "1/(σ√T)", 10, "above right")
    name(row[2], _ADAGRAD, 3000, "above")
    name(row[2], "1/(σ√T)", 1000, "below left")
    return without_legend(figure)


@sgdcheck.figure(
    "adagrad-affine-variance",
    title="AdaGrad keeps its rate on least squares, where the noise is unbounded",
    caption="AdaGrad-Norm converges at least at Theorem 3's rate on least squares, which the "
    "theorem does not cover because its noise grows with the gradient. The dotted line shows that "
    "rate, log T/√T, with a constant that we chose. The curve is the median run with η = b₀ = 1, "
    "and the band holds 80% of the runs.",
)
def affine_variance(table: DataFrame) -> Figure:
    runs = table.query("quantity == 'least-gradient'").assign(bound=np.nan)
    figure, row = sgdcheck.panels(*(cases := ("diabetes", "Gaussian")))
    T = np.geomspace(10, runs["T"].max(), 20)
    for axes, case in zip(row, cases, strict=True):
        sgdcheck.plot_runs(axes, runs[runs["case"] == case], "T", per="first", ylabel=_SHARE_LEFT)
        axes.plot(T, np.log(T) / np.sqrt(T), ":", color=".15", label="log T/√T")
        name(axes, "log T/√T", 2000, "above right")
        name(axes, _ADAGRAD, 3000, "above right")
    return figure


@sgdcheck.figure(
    "adagrad-noise-scaling",
    title="Theorem 3's bound comes to grow like σ², but AdaGrad's runs grow like σ",
    caption="More noise hurts AdaGrad-Norm no more than it hurts SGD with Ghadimi and Lan's step "
    "size: their median runs almost coincide. Only the bounds differ, since Theorem 3's steepens "
    "towards σ² once the noise outweighs the gradients. All runs have the same length, and the "
    "bounds are for the failure probability δ = 1/2.",
)
def noise_scaling(table: DataFrame) -> Figure:
    runs = table.query("quantity == 'least-gradient'").drop(columns=["low", "high"])
    bounds = {
        "Theorem 3": ADAGRAD_STOCHASTIC.statement.bound,
        _THEIR_BOUND: GHADIMI_LAN.statement.bound,
    }
    figure, row = sgdcheck.panels(*(cases := ("log wells", "soft norm")))
    for axes, case in zip(row, cases, strict=True):
        sgdcheck.plot_runs(axes, runs[runs["case"] == case], "sigma", bounds=bounds)
    for axes in row:
        underlay(axes, "Ghadimi-Lan")
        for bound, method in zip(bounds, (_ADAGRAD, "Ghadimi-Lan"), strict=True):
            curve(axes, bound).set(color=curve(axes, method).get_color(), linestyle="--")
    name(row[0], "Theorem 3", 1, "above left")
    name(row[0], _THEIR_BOUND, 0.5, "below right")
    name(row[0], "Ghadimi-Lan", 0.5, "above left")
    name(row[0], _ADAGRAD, 1, "below right")
    return without_legend(figure)


@sgdcheck.figure(
    "ward-wu-bottou-regression",
    title="AdaGrad-Norm converges from every small b₀, where SGD diverges",
    caption="From a small b₀, AdaGrad-Norm converges, coordinate AdaGrad lags far behind, and both "
    "kinds of SGD diverge. From a large b₀, both AdaGrads are just SGD with the step size η/b₀. "
    "Each point is the end of one run on Ward, Wu and Bottou's least-squares problem, with "
    "η = F(w₀).",
)
def regression(table: DataFrame) -> Figure:
    runs = table.query("quantity == 'left'")
    runs = runs.assign(value=runs["value"].clip(lower=1e-15))
    titles = "Batches of 20, after 5,000 updates", "Full batches, after 200 updates"
    figure, row = sgdcheck.panels(*titles)
    for axes, design in zip(row, ("batch 20", "full batch"), strict=True):
        rows = runs[runs["case"].str.startswith(design)].query("t == t.max()")
        sgdcheck.plot_runs(axes, rows, "b0", ylim=(5e-16, 1e5))
        axes.set_ylabel(r"$\|\nabla F(w_T)\|^2/\|\nabla F(w_0)\|^2$")
    for axes, side in zip(row, ("above", "below"), strict=True):
        underlay(axes, "SGD, η/b₀")
        curve(axes, "SGD, η/b₀").set_label("SGD, step size η/b₀")
        curve(axes, "SGD, η/(b₀√j)").set_label("SGD, step size η/(b₀√t) at update t")
        name(axes, _ADAGRAD, 5, "above")
        name(axes, "coordinate AdaGrad", 1, side)
    return figure


@sgdcheck.figure(
    "adaptive-robustness",
    title="The AdaGrads work for far more step sizes than SGD, but only if the noise vanishes",
    caption="On the noisy diabetes data, each adaptive method works over about as narrow a range "
    "of η as SGD, though it fails more gently. On a consistent system, both AdaGrads work for "
    "every large η tried. Each point is the median share of the excess loss left after 2,000 "
    "updates, cut off at 10⁻⁴.",
)
def robustness(table: DataFrame) -> Figure:
    runs = table.query("quantity == 'left'").drop(columns=["low", "high"])
    runs = runs.assign(value=runs["value"].clip(lower=1e-4))
    methods = _ADAGRAD, "coordinate AdaGrad", "RMSprop", "Adam"
    problems = {"diabetes": "Diabetes", "Gaussian consistent": "Gaussian consistent"}
    figure, grid = sgdcheck.panels(*methods, *[""] * len(methods), columns=len(methods))
    figure.set_figheight(0.8 * figure.get_figheight())
    for axes, (problem, method) in zip(grid, product(problems, methods), strict=True):
        rows = runs[(runs["problem"] == problem) & runs["series"].isin(["SGD", method])]
        sgdcheck.plot_runs(
            axes,
            rows,
            "eta",
            guides={"our threshold for a step size that works": "goal"},
            ylim=(5e-5, 1e3),
            xlabel=r"$\eta$",
            ylabel=f"{problems[problem]}\n" + r"$(F(w_T)-F^*)/\Delta$",
        )
    for axes, method in zip(grid, methods * 2, strict=True):
        underlay(axes, "SGD")
        curve(axes, method).set_label("")
        axes.tick_params(axis="x", labelsize="x-small")
        for line in axes.lines:
            line.set_markersize(0.75 * line.get_markersize())
        axes.label_outer()
    return figure
