"""Picks the numbers of a claim's figure, and draws it from them alone."""

from pathlib import Path
from typing import Any

from sgdcheck.claims.tabulate import tabulate
from sgdcheck.core.numbers import read_numbers
from sgdcheck.core.storage import write_json
from sgdcheck.pipeline.evidence import evidence
from sgdcheck.plots import page


def run(study: Any, job: Any) -> None:
    claim, (picture,) = study.claim(job.claim), job.picture
    plot = tabulate(claim, *evidence(claim, study.context, job), stem := picture.with_suffix(""))
    numbers = picture.with_suffix(".csv")
    page.save(plot["figure"], read_numbers(numbers), study.config.medium, picture, *job.pdf)
    write_json(job.out, plot)
    job.written += [numbers, Path(f"{stem}-table.csv")]
