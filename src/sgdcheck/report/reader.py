"""How a notebook shows the pipeline's results."""

import os
from pathlib import Path
from typing import Any

import pandas as pd
import PIL.Image
from IPython.display import Image, Markdown, display

from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import formula
from sgdcheck.core.storage import FOLDER_VARIABLE
from sgdcheck.report import pages
from sgdcheck.report.markup import macro, markdown_table
from sgdcheck.report.overviews import overviews
from sgdcheck.report.stored import read_results

_SCREEN_PIXELS = 0.6  # for each pixel of a figure


class Results:
    """The verdicts and figures that a build or a command has written.

    Parameters
    ----------
    folder
        By default it is the nearest `figures` at or above the working directory.

    Examples
    --------
    >>> verdicts = sgdcheck.check_data([[1], [2], [4]], [1, 1, 3], out="report", budget=50)
    >>> sgdcheck.Results("report")["sgd-constant-step"]["verdict"]
    'holds'
    """

    def __init__(self, folder: str | Path | None = None) -> None:
        given = folder or os.environ.get(FOLDER_VARIABLE)
        nearby = (
            [Path(given)] if given else [p / "figures" for p in (Path.cwd(), *Path.cwd().parents)]
        )
        found = next((path for path in nearby if (path / "claims.json").exists()), None)
        if found is None:
            raise InputError("no results here: run `snakemake --cores all`, or name their folder")
        self._folder = found
        results = read_results(found)
        self._entries = results["entries"]
        self._by_id = {e["id"]: e for e in [*self._entries, *overviews(results)]}

    def __getitem__(self, claim: str) -> Any:
        """All that is known of a claim, as in `claims.json`."""
        return self._by_id[claim]

    def table(self, name: str) -> pd.DataFrame:
        """Return `verdicts`, `cases`, `audit`, `constants`, or a figure's table by its id."""
        stem = f"{self[name]['stem']}-table" if name in self._by_id else name
        return pd.read_csv(self._folder / f"{stem}.csv")

    def bound(self, claim: str, **symbols: Any) -> Any:
        """Evaluate a claim's bound, for numbers or arrays in the place of its symbols."""
        return formula(self[claim]["statements"][0]["bound"])(symbols)

    def show(self, *ids: str) -> None:
        """Display each claim's statement, verdict and figure, and its table if it has one."""
        for entry in map(self.__getitem__, ids):
            statement = macro("judged" if "verdict" in entry else "conclusion", entry)
            display(Markdown(f"{statement}\n\n{macro('caption', entry)}"))
            self._show_picture(entry)
            if entry.get("table"):
                self.show_table(self.table(entry["id"]), entry["table"])

    def show_figure(self, claim: str) -> None:
        """Display a claim's figure alone, over its caption."""
        self._show_picture(self[claim])
        display(Markdown(macro("caption", self[claim])))

    def _show_picture(self, entry: Any) -> None:
        name = f"{entry['stem']}.png"
        with PIL.Image.open(self._folder / name) as stored:
            width = round(_SCREEN_PIXELS * stored.width)
        picture = Image(self._folder / name, width=width, alt=entry["figure"]["title"])
        display(picture, metadata={"figure": name})

    def show_erratum(self, claim: str) -> None:
        display(Markdown(macro("erratum", self[claim], self._by_id)))

    def errata(self) -> list[str]:
        """Return the ids of the statements that need a repair, gravest first."""
        return [claim["id"] for claim in pages.errata(self._entries)]

    @staticmethod
    def show_table(table: pd.DataFrame, caption: str = "") -> None:
        display(Markdown(f"{caption}\n\n{markdown_table(table.fillna(''))}".strip()))
