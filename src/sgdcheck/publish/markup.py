"""The templates' environment, and how numbers and statements are written for people."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from sgdcheck.evidence.observation import WARM_UP

_TEMPLATES = Path(__file__).parent / "templates"


def number(value: float | None, digits: int = 3) -> str:
    if value is None or value != value:
        return ""
    text = f"{value:,.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def symbols(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {number(value, 4)}" for name, value in values.items())


def counts(claim: Mapping[str, Any]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in claim["counts"].items())


def remarks(claim: Mapping[str, Any]) -> str:
    """What the hardest case left out. A broken hypothesis matters only if no case met them all."""
    applies = claim["verdict"] != "not-applicable"
    notes = [case["note"] for case in claim["cases"]]
    return next((n for n in reversed(notes) if n and not (applies and n.startswith("needs"))), "")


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
                remarks,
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
