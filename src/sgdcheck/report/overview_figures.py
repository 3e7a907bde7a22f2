"""Draws the two figures that are made from other results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from sgdcheck.core.numbers import Check, Mark, read_numbers, rounded
from sgdcheck.report.overviews import headlines, overview_of
from sgdcheck.report.plots import notes, panels, plot_runs
from sgdcheck.report.style import FAINT, INK, looks, plain
from sgdcheck.report.tables import audited


def overview(results: Mapping[str, Any], folder: Path) -> Figure:
    """Draw the curves of the panels that `paper.toml` names, from those figures' numbers."""
    by_id, own = {entry["id"]: entry for entry in results["entries"]}, overview_of(results)
    titles = [plain(title) for _, title in own["panels"].values()]
    figure, row = panels(*titles, columns=len(titles), sharey=False)
    for axes, (name, (k, _)) in zip(row, own["panels"].items(), strict=True):
        rows, panel = (
            read_numbers(folder / f"{by_id[name]['stem']}.csv"),
            by_id[name]["figure"]["panels"][k],
        )
        rows = rows[(rows["panel"] == k) & rows["mark"].isin([Mark.LINE, Mark.POINTS])]
        rows = rows.assign(value=rows["y"], series=rows["series"].map(own["series"]))
        labels = {"xlabel": panel["x_label"], "ylabel": panel["y_label"]}
        plot_runs(axes, rows.dropna(subset="series"), "x", log=panel["log"], **labels)
    return figure


def tightness(results: Mapping[str, Any]) -> Figure:
    """Give each headline's bound a row, or each audited bound if the papers have no headlines."""
    claims = {claim["id"]: claim for claim in audited(results["entries"])}
    titles = {name: row["title"] for name, row in headlines(results).items() if name in claims}
    titles = titles or {name: claim["source"] for name, claim in claims.items()}
    marks = {
        "worst problem found": ("tightness", "o", INK),
        "real data": ("real tightness", "s", looks([""], "")[""].colour),
    }
    figure, (axes,) = panels("")
    width, font = mpl.rcParams["figure.figsize"][0], mpl.rcParams["font.size"]
    figure.set_size_inches(width, font / 72 * (4 + 1.8 * len(titles)))
    size = 1.4 * mpl.rcParams["lines.markersize"]
    for row, (name, title) in enumerate(titles.items()):
        whole = claims[name]["regimes"][0]
        for label, (key, marker, colour) in marks.items():
            if ratio := whole[key]:
                (line,) = axes.plot(ratio, row, marker, color=colour, ms=size, label=label)
                notes(line).update(series=title, mark=label, x=[ratio], check=Check.SEARCHED)
        if worst := whole["tightness"]:
            axes.hlines(row, 0, worst, FAINT, zorder=1)
            axes.text(worst, row, f"   {rounded(worst)}", va="center", size="small")
    axes.axvline(1, color=INK, linestyle="--", linewidth=1.1, zorder=1, label="the bound")
    axes.set(xlabel="largest measurement / bound", ylim=(len(titles) - 0.5, -0.6))
    axes.set_xlim(-0.02, 1.1 * max(axes.dataLim.x1, 1))
    axes.set_xticks(np.linspace(0, 1, 5))
    axes.set_yticks(range(len(titles)), map(plain, titles.values()))
    axes.grid(visible=False, axis="y")
    return figure
