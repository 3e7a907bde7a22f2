"""What judging a claim from Python gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd

from sgdcheck.report.markup import macro, render

if TYPE_CHECKING:
    from sgdcheck.report.page import Page


@dataclass(frozen=True, repr=False)
class Outcome:
    summary: Mapping[str, Any]  # as in claims.json
    page: "Page"
    script: str | None  # reproduces the counterexample with NumPy alone
    proof: str | None  # a script that checks the proof with SymPy alone

    @property
    def verdict(self) -> str:
        return str(self.summary["verdict"])

    @property
    def evidence(self) -> str:
        return str(self.summary["evidence"])

    @property
    def tightness(self) -> float | None:
        return None if self.summary["tightness"] is None else float(self.summary["tightness"])

    @property
    def cases(self) -> pd.DataFrame:
        return pd.DataFrame(self.summary["cases"])

    @property
    def numbers(self) -> pd.DataFrame:
        """The numbers that the figure draws."""
        return self.page.numbers

    def save_figure(self, path: str | Path) -> None:
        self.page.save(Path(path))

    def __repr__(self) -> str:
        return render("outcome.txt", claim=self.summary)

    def _ipython_display_(self) -> None:
        from IPython.display import Image, Markdown, display

        tag = {"verdict": self.verdict}
        display(Markdown(macro("judged", self.summary)), metadata=tag)
        with TemporaryDirectory() as folder:
            self.save_figure(path := Path(folder, "figure.png"))
            display(Image(path.read_bytes()), metadata=tag)
