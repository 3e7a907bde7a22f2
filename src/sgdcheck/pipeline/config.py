"""The workflow's configuration, validated on load."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from sgdcheck.core.options import Conjecture, Dataset, Strict
from sgdcheck.core.scales import Scale
from sgdcheck.pipeline import catalogue


class Config(Strict):
    seed: int = Field(0, ge=0)
    scale: Scale = "default"
    claims: tuple[str, ...] = ("all",)
    datasets: tuple[Dataset, ...] = ()
    conjecture: Conjecture | None = None
    claim_file: Path | None = None
    medium: Literal["paper", "slides"] = "paper"
    shards: int = Field(1, ge=1, le=1000)

    @field_validator("claims", mode="before")
    @classmethod
    def _split(cls, given: object) -> object:
        return [name.strip() for name in given.split(",")] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [dataset.name for dataset in self.datasets]
        if len(set(names)) < len(names):
            raise ValueError("two data sets have the same name")
        if self.conjecture and self.claim_file:
            raise ValueError("give conjecture or claim_file, not both")
        return self

    @property
    def chosen(self) -> list[catalogue.Entry]:
        """`claims` may name claims, chapters, or `all`."""
        single = {
            catalogue.entry(name).id
            for name in self.claims
            if name not in ("all", *catalogue.CHAPTERS)
        }
        return [
            e
            for e in catalogue.entries().values()
            if e.id in single or {"all", e.chapter} & set(self.claims)
        ]

    @property
    def is_complete(self) -> bool:
        return len(self.chosen) == len(catalogue.entries())

    @property
    def is_reference(self) -> bool:
        """Whether these are the settings of the committed figures."""
        return self.is_complete and (self.seed, self.scale, self.medium) == (0, "default", "paper")
