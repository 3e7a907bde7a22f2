"""The figures of the chapter on the Kaczmarz method."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

import sgdcheck

if TYPE_CHECKING:  # both are slow to import, and every job reads this file
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame

CHAPTER = "kaczmarz"
_ORDERS = {
    "cyclic": "cyclic Kaczmarz",
    "uniform": "uniform Kaczmarz",
    "squared norm": "randomized Kaczmarz",
}


def _projections(
    axes: Axes, problem: sgdcheck.Problem, order: str, count: int, behind: float
) -> None:
    """Draw a run on lines through 0, which reach this share of their length beyond it."""
    for a, b in 1.1 * np.linalg.norm(problem.start) * problem.rows:
        axes.plot([b, -behind * b], [-a, behind * a], color="#b5b5b5", lw=0.8, label="hyperplanes")
    method = sgdcheck.kaczmarz(sgdcheck.Cyclic() if order == "cyclic" else sgdcheck.Uniform())
    # With the seed 0, the first line drawn leads straight to the solution, and shows nothing.
    run = sgdcheck.run(problem, method, range(count + 1), record=["iterate"], seed=1)
    sgdcheck.plot_iterates(axes, problem, run["iterate"][:, 0], f"{order} Kaczmarz", levels=False)


@sgdcheck.figure(
    "kaczmarz-projections",
    title="Random order avoids the short projections of cyclic order",
    caption="A projection gains little when the previous line was nearly the same, and random "
    "order makes that rare. Each panel shows twelve projections onto twelve lines through the "
    "solution.",
)
def projections() -> Figure:
    figure, row = sgdcheck.panels("Cyclic order", "Random order")
    for axes, order in zip(row, ("cyclic", "randomized"), strict=True):
        _projections(axes, sgdcheck.bundled_problem("fan", n=12), order, 12, behind=1)
    return figure


@sgdcheck.figure(
    "two-hyperplanes",
    title="The angle between two hyperplanes fixes the rate",
    caption="Each projection shortens the error by the cosine of the angle θ between two "
    "hyperplanes, so a narrow angle is slow. On the left is one run. On the right, the error from "
    "the worst start lies exactly on Aronszajn's rate; a round is one projection onto each "
    "hyperplane.",
)
def two_hyperplanes(table: DataFrame) -> Figure:
    figure, (left, right) = sgdcheck.panels("θ = 25°", "Three angles", sharey=False)
    angles = np.radians([77.5, 102.5])
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    pair = sgdcheck.bundled_problem("least squares", rows=normals, targets=[0, 0], start=[1, 0.55])
    _projections(left, replace(pair, name="two hyperplanes"), "cyclic", 16, behind=0.15)
    rows = table[table["case"].str.startswith("θ")].assign(source="Aronszajn's rate")
    sgdcheck.plot_runs(right, rows, "k", hue="case", log="y", scatter=True, xlabel="rounds $k$")
    right.set_ylabel("error / error at the start")
    return figure


@sgdcheck.figure(
    "kaczmarz-cyclic",
    title="Cyclic projections converge if the system has a solution",
    caption="Cyclic projections converge when some point lies on every hyperplane, as in the "
    "first two panels. With the real targets of the diabetes data there is no such point, and the "
    "error stays near its start. The curves show the squared error, relative to the start, against "
    "sweeps through the rows.",
)
def cyclic(table: DataFrame) -> Figure:
    errors = table.query("quantity == 'distance'").assign(series="cyclic Kaczmarz", bound=np.nan)
    titles = {
        "fan": "A fan of 50 lines",
        "diabetes consistent": "Diabetes, made consistent",
        "diabetes": "Diabetes, real targets",
    }
    figure, row = sgdcheck.panels(*titles.values())
    for axes, name in zip(row, titles, strict=True):
        rows = errors[errors["case"] == name]
        sgdcheck.plot_runs(axes, rows, "t/n", per="eps0", xlabel="sweeps $t/n$", ylim=(1e-8, 30))
    return figure


@sgdcheck.figure(
    "kaczmarz-randomized",
    title="Randomized Kaczmarz converges linearly, down to a noise floor",
    caption="The expected squared error falls at least as fast as the dashed bound, and exactly "
    "as fast when the matrix is the identity. On the diabetes features it falls much faster. A "
    "system with no solution, on the right, leaves a noise floor.",
)
def randomized(table: DataFrame) -> Figure:
    table = table.assign(source="Strohmer and Vershynin's bound, with a noise floor")
    titles = {
        "diabetes consistent": "Diabetes, made consistent",
        "identity": "Identity, the worst case",
        "Gaussian": "Gaussian, inconsistent",
    }
    figure, row = sgdcheck.panels(*titles.values())
    for axes, name in zip(row, titles, strict=True):
        rows = table[table["case"] == name]
        sgdcheck.plot_runs(axes, rows, "t", per="eps0", log="y", ylim=(1e-6, 3))
    return figure


@sgdcheck.figure(
    "kaczmarz-is-sgd",
    title="Randomized Kaczmarz and importance-sampled SGD are one method",
    caption="Given the same random rows, randomized Kaczmarz and SGD with importance sampling "
    "make the same iterates. The line is the squared error of one Kaczmarz run, and the markers "
    "are that of SGD at every fifth update. They agree whether or not the system has a solution.",
)
def kaczmarz_is_sgd(table: DataFrame) -> Figure:
    titles = {
        "diabetes consistent": "Diabetes, made consistent",
        "diabetes": "Diabetes, real targets",
    }
    figure, row = sgdcheck.panels(*titles.values(), sharey=False)
    for axes, name in zip(row, titles, strict=True):
        both = table[table["case"] == name].query("quantity == 'both' and t <= 120")
        kaczmarz = both.query("series == 'Kaczmarz'").assign(series="randomized Kaczmarz")
        sgd = both.query("series == 'SGD' and t % 5 == 0").assign(series="SGD, importance")
        sgdcheck.plot_runs(axes, kaczmarz, "t", log="y")
        axes.lines[0].set_markersize(0)
        sgdcheck.plot_runs(axes, sgd, "t", log="y", scatter=True)
    return figure


@sgdcheck.figure(
    "random-beats-cyclic",
    title="Random order wins where neighbouring rows are alike",
    caption="Random order wins when neighbouring rows are nearly parallel, as a scanner's rays "
    "and the fan's lines are. Above are a test image and its reconstructions after one sweep, and "
    "below is the squared error during a sweep. The diabetes rows are in no such order, and there "
    "cyclic order wins.",
)
def random_beats_cyclic(table: DataFrame) -> Figure:
    images = {
        "phantom": "The test image",
        "cyclic": "One cyclic sweep",
        "squared norm": "One random sweep",
    }
    names = ("tomography", "fan", "diabetes consistent")
    figure, grid = sgdcheck.panels(*images.values(), *names)
    pixels, errors = table.query("quantity == 'image'"), table.query("quantity == 'left'")
    for upper, lower, image, name in zip(grid[:3], grid[3:], images, names, strict=True):
        densities = pixels[pixels["series"] == image].pivot_table("value", "y", "x").round(3)
        upper.imshow(densities, origin="lower", cmap="gray", vmin=0, vmax=0.6)
        upper.set_axis_off()
        rows = errors[errors["problem"] == name].replace({"series": _ORDERS})
        sgdcheck.plot_runs(lower, rows, "sweeps", log="y", xlabel="sweeps $t/n$", ylim=(1e-4, 2))
    return figure


def _hitting_times(table: DataFrame) -> DataFrame:
    steps = table.query("quantity == 'steps'")
    return steps.pivot_table("value", ["problem", "set"], "series", sort=False).reset_index()


@sgdcheck.figure(
    "bandlimited-sampling",
    title="Sampling by squared norm beats uniform sampling, which beats cyclic order",
    caption="Drawing rows by their squared norm, as randomized Kaczmarz does, wastes the fewest "
    "updates on sample points that crowd together. The task is to recover a bandlimited function "
    "from 700 random samples. The curves show the error of the median run, with bands from 10% to "
    "90% of the runs.",
    table=_hitting_times,
    table_caption="Updates until the error is 1e-4, in the median run, for each random set of "
    "sample points. The figure shows set 1.",
)
def bandlimited(table: DataFrame) -> Figure:
    rows = table.query("case == 'node set 1' and quantity == 'error'").replace({"series": _ORDERS})
    figure, (axes,) = sgdcheck.panels("")
    sgdcheck.plot_runs(axes, rows, "t", guides={"our target": "target"}, ylim=(1e-5, 30))
    return figure
