"""The claims and experiments that a configuration asks for. The workflow and its jobs share it."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import create_model

from sgdcheck.claims.claim import Claim, Exhibit, Verdict
from sgdcheck.claims.conjecture import conjectured
from sgdcheck.core.options import Strict, validated
from sgdcheck.experiments.experiment import Context, Experiment
from sgdcheck.experiments.grid import Grid
from sgdcheck.pipeline.catalogue import Entry, built_in, catalogue
from sgdcheck.pipeline.config import Config
from sgdcheck.pipeline.user_code import claim_in

_REFERENCE = (0, "default", "paper")
# A table, all the results handed on, or one of them by an id that is not spelt out.
_ANY_RESULT = re.compile(
    r"""\.table\(|errata[\[(]|, result\)|\bresults?(\[|\.(?!show_table)\w+\()(?!\s*["'])"""
    r"""|["'](tightness|comparisons)["']"""
)


class Study:
    def __init__(self, given: Mapping[str, Any]) -> None:
        self.config = config = validated(Config, dict(given))
        self.catalogue = found = catalogue(config.papers)
        usual = {e.experiment.name: e.grid for e in _declared(found.entries) if e.grid}
        fields: Any = {name: (type(grid), grid) for name, grid in usual.items()}
        model = create_model("Grids", __base__=Strict, **fields)
        self.grids: dict[str, Grid] = dict(validated(model, config.model_extra))
        self.entries = {
            name: replace(entry, declared=self._on_its_grid(entry.declared))
            for name, entry in found.entries.items()
        }
        groups = {"all", *found.chapters} & set(config.claims)
        single = {found.entry(name).id for name in config.claims if name not in groups}
        self.chosen = [
            e for e in self.entries.values() if e.id in single or {"all", e.chapter} & groups
        ]
        self.has_usual_grids = self.grids == usual
        self.is_complete = len(self.chosen) == len(self.entries) and self.has_usual_grids
        self.own = own_claim(config)
        self.context = Context(seed=config.seed, scale=config.scale)

    @property
    def is_reference(self) -> bool:
        """Whether these are the settings of the committed figures."""
        config = self.config
        return self.is_complete and (config.seed, config.scale, config.medium) == _REFERENCE

    @property
    def site(self) -> Path:
        """The folder for the figures and pages. A choice of claims gets one of its own."""
        choice = hashlib.sha256(" ".join(e.id for e in self.chosen).encode()).hexdigest()[:8]
        is_choice = 0 < len(self.chosen) < len(self.entries)
        return self.config.results / (f"claims-{choice}" * is_choice) / self.config.medium

    @property
    def pages(self) -> dict[str, Path | None]:
        """The generated pages of the manual, each with its template if a paper brings that."""
        papers = self.catalogue.papers
        claims = [claim for claim in _declared(self.entries) if isinstance(claim, Claim)]
        wanted = {
            "problems.md": True,
            "errata.md": any(c.erratum or c.expected == Verdict.DEPENDS for c in claims)
            or any(paper.slips for paper in papers),
            "coverage.md": any(paper.coverage for paper in papers),
            "experiments.md": any(claim.published for claim in claims),
        }
        own = {path.stem: path for path in sorted(self.catalogue.folder.glob("*/[a-z]*.md.j2"))}
        return dict.fromkeys(filter(wanted.get, wanted)) | own if self.is_complete else {}

    def source_of(self, entry: Entry) -> str:
        """Its module, as seen from the top of the project."""
        folder = self.config.papers
        return f"{os.path.relpath(folder) if folder else 'src/sgdcheck/papers'}/{entry.module}"

    def quoted_in(self, notebook: Path) -> list[Entry]:
        """The claims whose ids it spells out; or all, if it may reach others."""
        text = notebook.read_text("utf-8")
        return self.chosen if _ANY_RESULT.search(text) else [e for e in self.chosen if e.id in text]

    def claim(self, claim_id: str) -> Exhibit:
        return self.entries[self.catalogue.entry(claim_id).id].declared

    def experiment(self, name: str, problem: str | None = None) -> Experiment:
        """Of a comparison, a single problem may be asked for."""
        exhibit = {exhibit.experiment.name: exhibit for exhibit in _declared(self.entries)}[name]
        return (self._on_its_grid(exhibit, problem) if problem else exhibit).experiment

    def dataset(self, name: str) -> Config:
        """The config with this one of its data sets, and no other."""
        chosen = tuple(dataset for dataset in self.config.datasets if dataset.name == name)
        return self.config.model_copy(update={"datasets": chosen})

    def settings(self, name: str = "", problem: str | None = None, *more: str) -> list[str]:
        """What a job on this experiment needs of the config, and the keys `more`, as KEY=VALUE."""
        config = self.config
        given: dict[str, Any] = {"seed": config.seed, "scale": config.scale}
        given |= config.model_dump(mode="json", include={"papers", *more}, exclude_defaults=True)
        for key, grid in self.grids.items():
            changed = grid.model_dump(mode="json", exclude_defaults=key != name)
            if changed and name in (key, ""):
                given[key] = changed | ({"problems": [problem]} if problem else {})
        return [f"{key}={_written(value)}" for key, value in given.items()]

    def _on_its_grid(self, exhibit: Exhibit, problem: str | None = None) -> Exhibit:
        if not exhibit.on_grid:
            return exhibit
        only = {"problems": (problem,)} if problem else {}
        return exhibit.on_grid(self.grids[exhibit.experiment.name].model_copy(update=only))


def own_claim(config: Config) -> Claim | None:
    """That of the config's `claim_file` or `conjecture`."""
    if config.claim_file:
        return claim_in(config.claim_file)
    given = config.conjecture
    return conjectured(built_in(given.like), given) if given else None


def parsed(settings: list[str]) -> dict[str, Any]:
    """The reverse of `Study.settings`."""
    pairs = (setting.partition("=") for setting in settings)
    return {key: json.loads(text) if text[:1] in '[{"' else text for key, _, text in pairs}


def _written(value: object) -> str:
    is_plain = isinstance(value, str) and value[:1] not in '[{"'
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def _declared(entries: Mapping[str, Entry]) -> list[Exhibit]:
    return [entry.declared for entry in entries.values()]
