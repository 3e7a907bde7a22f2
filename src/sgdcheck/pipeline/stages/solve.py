"""Runs the solvers: one shard of their replicates, or all that no shard has done."""

from pathlib import Path
from textwrap import shorten
from typing import Any

from sgdcheck.checking.setting import Context, Role
from sgdcheck.checking.solve import measure, shard
from sgdcheck.core.progress import report
from sgdcheck.core.storage import load, save
from sgdcheck.pipeline.loading import load_setting


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    settings = {name: load_setting(name) for name in order["settings"]}
    context = Context(**order["context"])
    data, *shards = map(load, inputs)
    if order["adopt"]:
        context = context.on(data.problem)
    results: dict[str, object] = {}
    for name, setting in settings.items():
        cases = (
            list(setting.adopt(data.problem, Role.USER, context))
            if setting.adopt and order["adopt"]
            else data
        )
        if order["shard"]:
            results[name] = shard(setting, cases, context, *order["shard"])
        else:
            report(f"running {shorten(setting.method, 80, placeholder=' ...')}")
            done = {key: records for part in shards for key, records in part[name].items()}
            results[name] = [measure(setting, case, context, done) for case in cases]
    save(outputs[0], results)
