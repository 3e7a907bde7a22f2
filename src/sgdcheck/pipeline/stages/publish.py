"""Copies the site's figures, generated pages and notebooks to where they are committed."""

import shutil
from pathlib import Path
from typing import Any

from sgdcheck.core.storage import atomic, write_text
from sgdcheck.publish.pages import README, with_results
from sgdcheck.publish.stored import read_results


def run(order: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    site = Path(order["site"])
    with atomic(Path("figures")) as figures:
        shutil.copytree(site / "figures", figures)
    notebooks = [path for path in inputs if path.suffix == ".ipynb"]
    for path in (*site.glob("docs/*"), *notebooks):
        with atomic(Path(path.parent.name, path.name)) as copy:
            shutil.copyfile(path, copy)
    if (readme := Path(README)).exists():
        text = with_results(readme.read_text(encoding="utf-8"), read_results(site / "figures"))
        write_text(readme, text)
    write_text(outputs[0], "")
