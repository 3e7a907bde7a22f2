"""The advice on a user's data, as tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from sgdcheck.datasets.prepared import Prepared
from sgdcheck.evidence.observation import Observation


def advice_tables(data: Prepared, seen: Sequence[Observation]) -> dict[str, pd.DataFrame]:
    """Empty if the start is already the minimiser."""

    def of(quantity: str) -> dict[str, Observation]:
        return {
            observation.series: observation
            for observation in seen
            if observation.quantity == quantity
        }

    if not seen:
        return {}
    schedules, shuffled = of("schedule"), of("reshuffled")
    rows = [
        {
            "candidate": name,
            "step": schedules[name].note,
            "excess loss": _last(run),
            "epochs to target": _hitting_time(run),
            "excess, reshuffled": _last(shuffled[name]),
            "epochs, reshuffled": _hitting_time(shuffled[name]),
            "guarantee": run.note or "none",
        }
        for name, run in of("excess").items()
    ]
    ranking = pd.DataFrame(rows).sort_values(["excess loss", "epochs to target"], kind="stable")
    winner = ranking["candidate"].iloc[0]
    weights = {"winner": data.in_original_units(of("weights")[winner].values)}
    if data.problem.minimiser is not None:
        weights["minimiser"] = data.in_original_units(data.problem.minimiser)
    schedule = {
        "from_update": schedules[winner].symbols["x"].astype(int),
        "step": schedules[winner].values,
    }
    tables = {
        "ranking": ranking,
        "schedule": pd.DataFrame(schedule).assign(method=winner),
        "weights": pd.DataFrame(weights).rename_axis("feature").reset_index(),
    }
    if prescribed := of("budget"):
        tables["prescriptions"] = pd.DataFrame(
            {
                "theorem": name,
                "first step": p.symbols["step"],
                "prescribed updates": p.values[0],
                "really arrives after": p.symbols["hitting time"],
            }
            for name, p in prescribed.items()
        )
        (stages,) = of("stages").values()
        tables["stages"] = pd.DataFrame(
            {
                "stage": np.arange(len(stages)) + 1,
                "step": stages.values,
                "updates": stages.symbols["x"],
            }
        )
    return tables


def gains(data: Prepared, tables: dict[str, pd.DataFrame]) -> list[str]:
    """What importance sampling and standardising would change."""
    constants, lines = data.problem.constants, []
    if "prescriptions" in tables:
        plain, _, weighted, *_ = tables["prescriptions"]["prescribed updates"]
        lines.append(
            f"Importance sampling would multiply Corollary 1.1's budget by {weighted / plain:.2g}."
        )
    else:
        lines.append(
            f"Importance sampling would take L from {constants.L_max:.3g} to at most "
            f"{min(2 * constants.L_mean, constants.L_max):.3g}."
        )
    if data.standardised_condition and constants.mu:
        lines.append(
            f"Standardising would take L/mu from {constants.L_max / constants.mu:.3g} to "
            f"{data.standardised_condition:.3g}."
        )
    return lines


def _last(run: Observation) -> float:
    return float(run.values[-1].mean())


def _hitting_time(run: Observation) -> Any:
    """The first recorded time at which the mean excess loss is below the target."""
    reached = run.values.mean(axis=1) <= run.symbols["target"]
    return run.symbols["epochs"][reached.argmax()] if reached.any() else np.nan
