"""The figures of the chapter on projected SGD."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import sgdcheck

from .one_step import next_distance

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.figure import Figure
    from pandas import DataFrame

CHAPTER = "projected"


@sgdcheck.figure(
    "projected-paths",
    title="The iterates scatter along the boundary, while their mean moves smoothly",
    caption="Noise keeps the iterates of projected SGD moving along the boundary, while their "
    "running mean moves smoothly towards the minimiser. Each panel shows one run of 150 updates "
    "with the step size η, for a linear function on a disc.",
)
def paths() -> Figure:
    tilt, steps = sgdcheck.bundled_problem("tilt").with_noise(1.5), (0.3, 0.06)
    (a, b), angles = tilt.w_star, np.linspace(0, 2 * np.pi, 61)
    figure, row = sgdcheck.panels(*(f"η = {eta}" for eta in steps))
    for axes, eta in zip(row, steps, strict=True):
        for height in np.linspace(-0.8, 0.8, 9):
            chord = height * tilt.w_star + np.sqrt(1 - height**2) * np.array([[b, -a], [-b, a]])
            axes.plot(*chord.round(9).T, color="#b5b5b5", lw=0.8, label="level sets of f")
        circle = np.round([np.cos(angles), np.sin(angles)], 9)
        axes.plot(*circle, color="#555555", lw=1.2, label="boundary of the feasible set")
        iterates = sgdcheck.run(tilt, sgdcheck.sgd(eta), range(151), record=["iterate"])["iterate"][
            :, 0
        ]
        means = np.cumsum(iterates, axis=0) / np.arange(1, 152)[:, None]
        sgdcheck.plot_iterates(axes, tilt, iterates, "projected SGD", levels=False)
        sgdcheck.plot_iterates(axes, tilt, means, "running mean", levels=False)
    return figure


@sgdcheck.figure(
    "projected-step-printed",
    title="The inner 1/(2η) breaks the inequality for short step sizes",
    caption="With its extra factor 1/(2η), the printed right side drops below the left side for "
    "every step size η under 1/2. There the factor is above 1, and subtracts too much. Both sides "
    "are for one update on f(x) = x over [0, 1], from 1.",
)
def one_step_printed(table: DataFrame) -> Figure:
    ramp, eta = sgdcheck.bundled_problem("ramp"), np.arange(0.205, 1.5, 0.01)
    after = np.array([next_distance(ramp, step) for step in eta])
    start = table.query("case == 'ramp' and quantity == 'progress'").iloc[0]
    symbols = {name: start[name] for name in ("D", "G", "sigma")}
    printed = sgdcheck.bound_value("projected-step-printed", eta=eta, after=after, **symbols)
    names = {"problem": ramp.name, "series": "left side", "source": "right side, as printed"}
    rows = {"value": start["value"], "bound": printed, "violated": printed < start["value"]}
    figure, (axes,) = sgdcheck.panels("")
    sgdcheck.plot_runs(axes, {**names, **rows, "eta": eta}, "eta", log="", ylabel="the two sides")
    return figure


@sgdcheck.figure(
    "projected-sgd-any-step",
    title="At a fixed step size, the bound falls to a floor",
    caption="With a fixed step size, the bound falls like 1/T and then levels off. It is loose on "
    "the breast cancer data, and all but attained by |x| with noise. The curves show the excess "
    "loss averaged over the iterates, with bands from 10% to 90% of the runs.",
)
def any_step(table: DataFrame) -> Figure:
    runs = table.query("quantity == 'mean-excess'").assign(series="", source="the lecture's bound")
    titles = {
        "breast cancer in a ball, η = 4η*": "Breast cancer in a ball",
        "|x| far from its boundary": "|x| with Gaussian noise",
    }
    figure, row = sgdcheck.panels(*titles.values(), sharey=False)
    for axes, (name, title) in zip(row, titles.items(), strict=True):
        rows = runs[runs["case"] == name]
        sgdcheck.plot_runs(axes, rows, "T", ylabel="mean excess loss")
        axes.set_title(f"{title}, η = {rows['eta'].iloc[0]:.2g}")
    return figure


@sgdcheck.figure(
    "projected-jensen",
    title="The mean iterate is at least as good as the iterates are on average",
    caption="Averaging the iterates of a convex problem never hurts, and it helps most when they "
    "scatter on both sides of the minimiser. The curves compare the excess loss at the mean "
    "iterate with the mean of the iterates' excess losses. Both are averaged over many runs of "
    "projected SGD.",
)
def jensen(table: DataFrame) -> Figure:
    titles = {
        "diabetes in a box, η = 4η*": "Diabetes in a box",
        "|x| far from its boundary": "|x| with Gaussian noise",
    }
    sides = {"mean-excess": "mean of the losses", "average-excess": "loss at the mean iterate"}
    runs = table.assign(series=table["quantity"].map(sides), low=np.nan, high=np.nan)
    figure, row = sgdcheck.panels(*titles.values(), sharey=False)
    for axes, name in zip(row, titles, strict=True):
        rows = runs[runs["case"] == name].dropna(subset="series")
        sgdcheck.plot_runs(axes, rows, "T", ylabel="excess loss")
    return figure


@sgdcheck.figure(
    "projected-optimal-step",
    title="Each number of updates has its own best step size",
    caption="No fixed step size η is best for every number of updates T. Each solid curve is the "
    "lecture's bound at one step size, and touches the dashed bound for the best one at T = 1/η². "
    "The starting distance and the gradient bound are 1, and there is no noise.",
)
def optimal_step(table: DataFrame) -> Figure:
    T, constants = sgdcheck.log_times(1000, 40), {"D": 1, "G": 1, "sigma": 0}
    best = sgdcheck.bound_value("projected-sgd", T=T, **constants)
    figure, (axes,) = sgdcheck.panels("")
    for eta in (0.5, 0.2, 0.05):
        bound = sgdcheck.bound_value("projected-sgd-any-step", T=T, eta=eta, **constants)
        rows = {"T": T, "value": bound, "series": f"the bound at η = {eta}"}
        sgdcheck.plot_runs(axes, rows, "T", ylabel="bound on the excess loss")
    axes.plot(T, best, "--", color="#222222", label="the bound at the best step size")
    return figure


@sgdcheck.figure(
    "projected-sgd",
    title="The 1/√T bound is attained exactly, though not on real data",
    caption="Real data stays well below the bound, but the function max(x₁, …, xₙ) attains it, so "
    "it cannot be improved. The curves show the mean iterate's excess loss, scaled so that the "
    "bound is 1/√T. The diamonds are the worst case over all convex Lipschitz functions without "
    "noise, as PEPit computes it.",
)
def best_step(table: DataFrame) -> Figure:
    runs = table.query("quantity == 'average-excess'").assign(source="the lecture's bound")
    hard = runs[runs["case"].str.match("max of x, |worst case")]
    hard = hard.assign(case=np.where(hard["case"] == "worst case", "PEPit's worst case", ""))
    figure, row = sgdcheck.panels("Real data", "The largest coordinate, without noise")
    for axes, rows in zip(row, (runs.query("role == 'real'"), hard), strict=True):
        sgdcheck.plot_runs(axes, rows, "T", hue="case", per="D*sqrt(G**2 + sigma**2)")
        axes.set_ylabel(r"excess loss / $D\sqrt{G^2+\sigma^2}$")
    return figure


@sgdcheck.figure(
    "projected-sgd-printed",
    title="The final display is an inequality, not an equation",
    caption="The lecture prints an equals sign, but the mean iterate does strictly better than "
    "the formula. On the left are four iterates on f(x) = x over [0, 1], of which the last two are "
    "at the minimiser. On the right, the gap remains for longer runs.",
)
def best_step_printed(table: DataFrame) -> Figure:
    rows = table.query("case == 'ramp'")
    rows = rows.assign(series="the mean iterate", source="the lecture's formula", violated=False)
    figure, (left, right) = sgdcheck.panels("One run, with T = 4", "Longer runs", sharey=False)
    ramp, first = sgdcheck.bundled_problem("ramp"), rows.iloc[0]
    iterates = sgdcheck.run(ramp, sgdcheck.sgd(first["eta"]), range(4), record=["iterate"])[
        "iterate"
    ].ravel()
    left.plot([0, 1], [0, 1], color="#b5b5b5", label="f(x) = x")
    left.plot(iterates, iterates, "o", color="#555555", mfc="white", ms=6, label="the iterates")
    left.plot(iterates.mean(), iterates.mean(), "o", color="#0173b2", ms=6)
    left.axhline(first["bound"], color="#222222", ls="--", lw=1.2, zorder=1)
    left.text(0, first["bound"] + 0.03, f"the formula: {first['bound']:g}")
    left.text(
        iterates.mean() + 0.04, first["value"] - 0.06, f"the mean iterate: {first['value']:g}"
    )
    left.set(xlabel="$x$", ylabel="excess loss")
    sgdcheck.plot_runs(right, rows, "T", ylabel="excess loss")
    return figure
