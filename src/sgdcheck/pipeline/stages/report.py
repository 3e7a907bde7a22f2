"""Writes the verdicts and the report on a user's data, bound or claim."""

from pathlib import Path
from typing import Any

from sgdcheck.core.storage import atomic, load
from sgdcheck.pipeline.provenance import write_provenance
from sgdcheck.publish import user_report


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    judged, drawn, *on_data = inputs
    with atomic(outputs[0]) as folder:
        entries = user_report.write_results(folder, judged, drawn)
        if on_data:
            data, runs = map(load, on_data)
            advice = [
                seen for cases in runs.values() for case in cases for seen in case.observations
            ]
            dataset = next(d for d in order["config"]["datasets"] if d["name"] == on_data[0].stem)
            user_report.write_data_report(folder, entries, data, advice, dataset)
        else:
            user_report.write_bound_summary(folder, entries[0])
        write_provenance(folder / "provenance.json", order, on_data[:1])
