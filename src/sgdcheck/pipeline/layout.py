"""The jobs that a configuration asks for, the files between them, and what each depends on.

Snakemake sees no import, and its shared cache hashes neither wildcards nor the config. So each job
gets one parameter, its order, which holds all that decides its result, with a digest of its code.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote
from uuid import uuid4

from sgdcheck.core.options import Dataset, Source, validated
from sgdcheck.core.storage import GENERATED_DOCS, exclusive, sha256
from sgdcheck.pipeline import catalogue
from sgdcheck.pipeline.config import Config

RESULTS = "results"
OWN = "own"  # the group of a user's bound or claim
# What a user's data is put through, in batches of similar cost.
_ON_DATA = {
    "theorems": ("constant_step", "tuned_step", "piecewise", "importance", "kaczmarz_random"),
    "gradients": (
        "gradient_descent",
        "batch_adagrad",
        "stochastic_adagrad",
        "ghadimi_lan",
        "projected_tuned",
    ),
    "advice": ("advice",),
    "comparisons": ("comparisons",),
}


@dataclass(frozen=True)
class Unit:
    """What one solver job runs: settings, under one context."""

    settings: tuple[str, ...]  # modules, or the path of a user's file
    context: Mapping[str, Any]
    group: str
    claims: tuple[Any, ...]  # modules, or a user's bound or file
    modules: tuple[str, ...]  # the built-in code behind those claims
    dataset: Dataset | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)


class Layout:
    def __init__(self, given: Mapping[str, Any], workflow: Path) -> None:
        self.config = config = validated(Config, dict(given))
        self.chosen = config.chosen
        self.workflow = workflow
        self.base = f"{RESULTS}/{config.scale}-{config.seed}"
        selection = hashlib.sha256(" ".join(e.id for e in self.chosen).encode()).hexdigest()[:8]
        self.view = (
            self.base
            if config.is_complete or not self.chosen
            else f"{self.base}/claims-{selection}"
        )
        self.site = f"{self.view}/{config.medium}"
        self.units = {**self._paper_units(), **self._own_unit(), **self._data_units()}
        self._lock: IO[str] | None = None

    # What the target rules ask for.

    @property
    def chapters(self) -> list[str]:
        return list(dict.fromkeys(entry.chapter for entry in self.chosen))

    @property
    def reports(self) -> list[str]:
        """The groups that belong to the user."""
        return list(
            dict.fromkeys(u.group for u in self.units.values() if u.group not in catalogue.CHAPTERS)
        )

    @cached_property
    def notebooks(self) -> list[str]:
        config = self.config
        is_wanted = config.is_complete and config.medium == "paper" and config.scale != "quick"
        return (
            sorted(path.stem for path in self.workflow.glob("notebooks/*.py")) if is_wanted else []
        )

    @property
    def published(self) -> list[str]:
        files = [
            f"figures/{e.chapter}/{e.id}.{suffix}" for e in self.chosen for suffix in ("png", "csv")
        ]
        files += ["figures/verdicts.csv", "figures/audit.csv", "figures/README.md"]
        files += [f"docs/{name}" for name in GENERATED_DOCS]
        return files + [f"notebooks/{name}.ipynb" for name in self.notebooks]

    # Inputs.

    def data(self, unit: str) -> str:
        dataset = self.units[unit].dataset
        return (
            f"{self.base}/problems/{dataset.name}.pkl"
            if dataset
            else f"{self.base}/data/{unit}.pkl"
        )

    @property
    def paper_data(self) -> list[str]:
        return [self.data(name) for chapter in self.chapters for name in self._members(chapter)]

    def shards(self, unit: str) -> list[str]:
        count = self.config.shards
        return (
            [f"{self.base}/shards/{unit}/{k}-of-{count}.pkl" for k in range(count)]
            if count > 1
            else []
        )

    def runs(self, group: str) -> list[str]:
        return [f"{self.base}/runs/{name}.pkl" for name in self._members(group)]

    def searches(self, group: str) -> list[str]:
        return [
            f"{self.view}/searches/{name}.pkl"
            for name in self._members(group)
            if self._is_searched(name)
        ]

    def judged(self, group: str) -> str:
        return f"{self.view}/judged/{group}"

    def drawn(self, group: str) -> str:
        return f"{self.view}/drawn-{self.config.medium}/{group}"

    def problems(self, group: str) -> list[str]:
        """For a data set's report: its problem, and the runs of the candidate schedules."""
        advice = f"{group}/advice"
        return [self.data(advice), f"{self.base}/runs/{advice}.pkl"] if advice in self.units else []

    # Orders.

    def data_order(self, unit: str) -> str:
        return _order("data", self._settings(unit), **self._run(unit))

    def read_order(self, name: str) -> str:
        dataset = next(dataset for dataset in self.config.datasets if dataset.name == name)
        source = dataset.model_dump(mode="json", include=set(Source.model_fields))
        files = catalogue.checksum(filter(None, (dataset.path, dataset.rhs)))
        return _order("read", (), source=source, seed=self.config.seed, checksum=files)

    def solve_order(self, unit: str, shard: str | None = None) -> str:
        share = None if shard is None else [int(shard), self.config.shards]
        return _order(
            "solve",
            self._settings(unit),
            **self._run(unit),
            shard=share,
            adopt=bool(self.units[unit].dataset),
        )

    def search_order(self, unit: str) -> str:
        own = self.units[unit]
        return _order("search", own.modules, claims=own.claims, context=own.context, **own.extra)

    def judge_order(self, group: str) -> str:
        members = [self.units[name] for name in self._members(group)]
        claims = list({json.dumps(c): c for unit in members for c in unit.claims}.values())
        modules = tuple(module for unit in members for module in unit.modules)
        on_data = bool(members[0].dataset)
        return _order(
            "judge",
            modules,
            claims=claims,
            context=members[0].context,
            on_data=on_data,
            **members[0].extra,
        )

    def plot_order(self, group: str) -> str:
        pdf = group in catalogue.CHAPTERS and self.config.scale != "quick"
        return _order("plot", (), medium=self.config.medium, pdf=pdf)

    def assemble_order(self) -> str:
        return _order(
            "assemble",
            (),
            ids=[e.id for e in self.chosen],
            complete=self.config.is_complete,
            writes=[self.site],
            **self._provenance(),
        )

    def report_order(self) -> str:
        return _order("report", (), **self._provenance())

    def notebook_order(self, name: str) -> str:
        """Its source is no input, since Snakemake takes braces in a path for wildcards."""
        source = self.workflow / "notebooks" / f"{name}.py"
        return _order(
            "notebook",
            ("sgdcheck.api", "sgdcheck.publish.reader"),
            site=self.site,
            source=os.path.relpath(source),
            checksum=sha256(source),
        )

    def publish_order(self) -> str:
        return _order("publish", (), site=self.site, writes=["figures"])

    def site_order(self, stage: str) -> str:
        return _order(
            stage,
            (),
            site=self.site,
            medium=self.config.medium,
            context=self._context(),
            notebooks=os.path.relpath(self.workflow / "notebooks"),
        )

    def lock(self) -> None:
        """Keeps the folder to this run, until its process ends."""
        Path(RESULTS).mkdir(exist_ok=True)
        self._lock = exclusive(Path(RESULTS, ".lock"))

    def _context(self, **more: Any) -> dict[str, Any]:
        return {"seed": self.config.seed, "scale": self.config.scale, **more}

    def _provenance(self) -> dict[str, Any]:
        templates = catalogue.checksum(sorted(catalogue.PACKAGE.glob("publish/templates/*")))
        config = self.config.model_dump(mode="json", exclude={"shards"})
        return {"config": config, "source": catalogue.source_digest(), "templates": templates}

    def _members(self, group: str) -> list[str]:
        return [name for name, unit in self.units.items() if unit.group == group]

    def _settings(self, unit: str) -> tuple[str, ...]:
        own = self.units[unit]
        return own.modules if self.config.claim_file and own.group == OWN else own.settings

    def _run(self, unit: str) -> dict[str, Any]:
        own = self.units[unit]
        return {"settings": own.settings, "context": own.context, **own.extra}

    def _is_searched(self, name: str) -> bool:
        unit = self.units[name]
        return not unit.dataset and (unit.group == OWN or catalogue.has_families(unit.settings[0]))

    def _paper_units(self) -> dict[str, Unit]:
        members: dict[tuple[str, str], list[str]] = {}
        for entry in self.chosen:
            members.setdefault((entry.chapter, entry.setting), []).append(entry.module)
        return {
            f"{chapter}/{setting.rpartition('.')[2]}": Unit(
                (setting,), self._context(), chapter, tuple(modules), tuple(modules)
            )
            for (chapter, setting), modules in members.items()
        }

    def _own_unit(self) -> dict[str, Unit]:
        if path := self.config.claim_file:
            # A program may read any module, file or variable, so no earlier result can serve.
            fresh = {"run": uuid4().hex}
            file = str(path.resolve())
            return {
                OWN: Unit((file,), self._context(), OWN, (file,), ("sgdcheck.api",), extra=fresh)
            }
        if conjecture := self.config.conjecture:
            like = catalogue.entry(conjecture.like)
            context = self._context(**conjecture.changes)
            return {
                OWN: Unit((like.setting,), context, OWN, (conjecture.model_dump(),), (like.module,))
            }
        return {}

    def _data_units(self) -> dict[str, Unit]:
        units = {}
        for dataset in self.config.datasets:
            group = f"data-{dataset.name}"
            trial = dataset.model_dump(include={"eps", "budget", "batch"})
            for batch, names in _ON_DATA.items():
                settings = tuple(f"sgdcheck.settings.{name}" for name in names)
                modules = tuple(
                    e.module for e in catalogue.entries().values() if e.setting in settings
                )
                modules = modules or (f"sgdcheck.claims.on_data.{batch}",)
                own_step = {"step": dataset.step} if batch == "advice" else {}
                context = self._context(**trial, **own_step, is_paper=False)
                units[f"{group}/{batch}"] = Unit(
                    settings, context, group, modules, modules, dataset
                )
        return units


def _order(stage: str, modules: tuple[str, ...], **details: Any) -> str:
    code = catalogue.digest("sgdcheck.pipeline.job", f"sgdcheck.pipeline.stages.{stage}", *modules)
    # Percent-encoded, so that no brace or quote in a user's text means anything to a shell.
    return quote(
        json.dumps(
            {"stage": stage, "code": code, **details}, sort_keys=True, separators=(",", ":")
        ),
        safe=":,",
    )
