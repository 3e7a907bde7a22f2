"""One row a problem, with each of its cases' ratio of measurement to bound."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes as Canvas

from sgdcheck.core.numbers import OF_A_CRITERION, Axes
from sgdcheck.plots.style import FAINT, INK, VERDICTS, plain

# Ratios beyond these are drawn at the edge.
_LEAST, _MOST = 1e-8, 1e8


def draw_margins(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    names = list(dict.fromkeys(rows["series"]))
    heights = rows["series"].map(names.index)
    within = rows["x"][rows["x"].between(_LEAST, _MOST)]
    low, high = (
        min(within.min(), 1 / 3) if len(within) else 1 / 3,
        max(within.max(), 1.5) if len(within) else 1.5,
    )
    pad = (high / low) ** 0.08
    ratios = rows["x"].clip(low / pad, high * pad)
    for verdict, look in VERDICTS.items():
        if (chosen := rows["mark"] == verdict).any():
            canvas.plot(
                ratios[chosen],
                heights[chosen],
                look.marker,
                color=look.colour,
                label=OF_A_CRITERION.get(verdict, verdict) if axes.is_ours else verdict,
                markersize=5.5,
                alpha=0.85,
            )
    for height, name in enumerate(names):
        own = rows["x"][rows["series"] == name]
        if own.isna().all():
            canvas.text(
                0.02,
                height,
                "not applicable",
                transform=canvas.get_yaxis_transform(),
                va="center",
                color="grey",
                fontsize="small",
            )
        elif (beyond := own[(own < low / pad) | (own > high * pad)]).size:
            arrow, edge = ("→", high * pad**1.6) if beyond.iloc[0] > 1 else ("←", low / pad**1.6)
            canvas.text(edge, height, arrow, ha="center", va="center", fontsize="small")
    canvas.axvline(1, color=INK, linestyle=":" if axes.is_ours else "--", linewidth=1.1)
    canvas.set(xscale="log", xlim=(low / pad**2, high * pad**2), ylim=(len(names) - 0.5, -0.6))
    canvas.set_yticks(np.arange(len(names)), [plain(name) for name in names])
    if rows["x"].notna().any():
        canvas.legend(
            loc="lower right",
            bbox_to_anchor=(1, 0.985),
            ncols=5,
            handletextpad=0,
            columnspacing=0.6,
            borderaxespad=0,
            borderpad=0.1,
        )


def draw_tightness(canvas: Canvas, axes: Axes, rows: pd.DataFrame) -> None:
    """A row a bound or a term: its ratio at the worst problem found, and on real data."""
    names = list(dict.fromkeys(rows["series"]))
    ratios = {
        mark: part.set_index("series")["x"][names]
        for mark, part in rows.groupby("mark", sort=False)
    }
    heights, (worst, real, *_) = np.arange(len(names)), ratios.values()
    canvas.hlines(heights, real, worst, color=FAINT, linewidth=1)
    found, data = VERDICTS["refuted"].colour, VERDICTS["not-refuted"].colour
    styles: list[dict[str, Any]] = [
        {"marker": "o", "color": found, "zorder": 4},
        {"marker": "s", "color": data, "zorder": 3},
        {"marker": "s", "color": data, "markerfacecolor": "white"},
    ]
    for (label, values), style in zip(ratios.items(), styles, strict=False):
        canvas.plot(values, heights, linestyle="", label=label, markersize=5.5, **style)
    for height, ratio in enumerate(worst):
        text = "" if np.isnan(ratio) else f"{ratio:.3f}"
        canvas.text(1.3, height, text, va="center", fontsize="small")
    canvas.axvline(1, color=INK, linestyle="--", linewidth=1.1, zorder=1)
    canvas.set(xscale="log", ylim=(len(names) - 0.5, -0.6))
    canvas.set_xlim(right=4)
    canvas.set_yticks(heights, names)
    canvas.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, columnspacing=1)
