"""Gathers the chapters into one site: figures, tables, pages, and what is needed for print."""

import shutil
from pathlib import Path
from typing import Any

from sgdcheck.core.storage import atomic, read_json, write_json
from sgdcheck.pipeline import catalogue
from sgdcheck.pipeline.provenance import write_provenance
from sgdcheck.publish import pages, printed, tables


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    folders = [path for path in inputs if path.is_dir()]
    with atomic(outputs[0].parent) as site:
        for folder in folders:
            for path in folder.glob("[!.]*"):
                if path.suffix != ".json":
                    home = site / ("print" if path.suffix == ".pdf" else "figures") / folder.name
                    home.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, home / path.name)
        judged = {
            path.stem: (folder.name, read_json(path))
            for folder in folders
            for path in folder.glob("*.json")
        }
        entries = [
            summary | {"chapter": chapter, "stem": f"{chapter}/{summary['id']}"}
            for chapter, summary in (judged[claim_id] for claim_id in order["ids"])
        ]
        results = {
            "chapters": catalogue.CHAPTERS,
            "complete": order["complete"],
            "entries": entries,
        }
        write_json(site / "figures" / "claims.json", results)
        tables.write_tables(site / "figures", entries)
        pages.write_pages(site, results)
        printed.write_for_print(site, results, order["config"]["medium"])
        write_provenance(site / outputs[0].name, order, [path for path in inputs if path.is_file()])
