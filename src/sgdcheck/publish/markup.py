"""The templates' environment, and how numbers and statements are written for people."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from sgdcheck.checking.erratum import Fault
from sgdcheck.core.numbers import OF_A_CRITERION, number
from sgdcheck.evidence.observation import WARM_UP

_TEMPLATES = Path(__file__).parent / "templates"


def symbols(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {number(value, 4)}" for name, value in values.items())


def counts(claim: Mapping[str, Any]) -> str:
    words = {} if claim["kind"] == "theorem" else OF_A_CRITERION
    return ", ".join(f"{n} {words.get(verdict, verdict)}" for verdict, n in claim["counts"].items())


def kind(claim: Mapping[str, Any]) -> str:
    """Of an erratum: false, gap or slip."""
    return Fault(claim["erratum"]["fault"]).kind


def tightness(claim: Mapping[str, Any]) -> str:
    """Of the whole bound, and of each of its parts."""
    parts = [
        f"{regime['name']} {_ratio(regime['tightness'])}"
        for regime in claim["regimes"]
        if regime["name"] and regime["tightness"] is not None
    ]
    return _ratio(claim["tightness"]) + (f" ({', '.join(parts)})" if parts else "")


def _ratio(value: float | None) -> str:
    return number(value, 2) if value is None or value < 0.1 else f"{value:.2f}"


def remarks(claim: Mapping[str, Any]) -> str:
    """What the hardest case left out. A broken hypothesis matters only if no case met them all."""
    applies = claim["verdict"] != "not-applicable"
    notes = [case["note"] for case in claim["cases"]]
    return next((n for n in reversed(notes) if n and not (applies and n.startswith("needs"))), "")


def problems(claim: Mapping[str, Any]) -> list[str]:
    """Those of the fixed cases that met the hypotheses."""
    cases = (c for c in claim["cases"] if c["role"] != "found" and c["verdict"] != "not-applicable")
    return list(dict.fromkeys(case["case"].split(", ")[0] for case in cases)) or ["none"]


def explained(problem: str) -> str:
    """What a small problem is, from its name and its parameters; empty for any other."""
    known = texts()["problems"].items()
    named = ((n, text) for n, text in known if re.match(rf"{re.escape(n)}($|, | \()", problem))
    return next((f"`{name}` is {text}" for name, text in named), "")


@cache
def texts() -> dict[str, Any]:
    return tomllib.loads((_TEMPLATES / "texts.toml").read_text("utf-8"))


def math(text: str) -> str:
    """LaTeX in which Markdown finds no emphasis, tag or table, and GitHub no stray space."""
    for sign, name in ((r"\|", r"\Vert "), ("^*", r"^\ast "), ("<", r"\lt "), (">", r"\gt ")):
        text = text.replace(sign, name)
    return text.strip()


def cell(text: str) -> str:
    """Text for a cell of a Markdown table."""
    return text.replace(r"\|", r"\Vert ").replace("|", r"\|")


def markdown_table(table: pd.DataFrame) -> str:
    def written(value: object) -> str:
        return number(value) if isinstance(value, int | float) else cell(str(value))

    lines = [table.columns, ["---"] * table.shape[1], *table.astype(object).to_numpy()]
    return "\n".join(f"| {' | '.join(map(written, line))} |" for line in lines)


def text_table(table: pd.DataFrame) -> str:
    return str(table.to_string(index=False, float_format=number, na_rep="-", justify="right"))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["WARM_UP"] = WARM_UP
    environment.filters.update(
        {
            f.__name__: f
            for f in (
                number,
                symbols,
                counts,
                kind,
                tightness,
                remarks,
                problems,
                explained,
                math,
                cell,
                markdown_table,
                text_table,
            )
        }
    )
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.j2").render(**values)


def macro(name: str, *arguments: Any) -> str:
    return str(getattr(_environment().get_template("macros.md.j2").module, name)(*arguments))
