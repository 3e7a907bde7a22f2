"""The templates' environment, and how numbers and statements are written for people."""

import html
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from importlib.resources import files
from math import inf
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2
import pandas as pd

from sgdcheck.checks.erratum import Fault
from sgdcheck.checks.observation import WARM_UP, Evidence
from sgdcheck.core.numbers import OF_A_CRITERION, number
from sgdcheck.report.escaping import entry_for_markdown, markdown, rst
from sgdcheck.report.readme import README

_TEMPLATES = Path(__file__).parent / "templates"
_DOCS = "../docs/"  # as seen from a notebook, the gallery's index or the manual itself
CODE_OR_MATHEMATICS = re.compile(r"\\[\\`$]|(`+)[^`]+\1|(?P<fence>\$\$?)(?P<latex>[^$]+)(?P=fence)")
_SPELLINGS = {
    "\\\\": r"\cr ",
    r"\|": r"\Vert ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\,": r"\thinspace ",
    "*": r"\ast ",
    "<": r"\lt ",
    ">": r"\gt ",
}
_GLOSSES = {
    "holds": " on the cases tried",
    "refuted": " by a counterexample",
    "depends": " on the problem",
    "not-refuted": ", since the runs do not decide it",
    "vacuous": ", since the bound is no better than the start",
    "not-applicable": ", since no case meets its hypotheses",
}
_MARKDOWN_SIGNS = re.compile("|".join(map(re.escape, _SPELLINGS)))


def symbols(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {number(value, 4)}" for name, value in values.items())


def counts(claim: Mapping[str, Any]) -> str:
    words = {} if claim["kind"] == "theorem" else OF_A_CRITERION
    return ", ".join(f"{n} {words.get(name, name)}" for name, n in claim["counts"].items())


def verdict(claim: Mapping[str, Any]) -> str:
    """Name the verdict as people read it."""
    return "proved" if claim["evidence"] == Evidence.PROOF else str(claim["verdict"])


def gloss(claim: Mapping[str, Any]) -> str:
    """Return the words that follow a verdict, so that it can be read without the manual."""
    if support(claim):
        return " on some of the cases tried, and is not refuted on the others"
    return _GLOSSES.get(verdict(claim), "")


def support(claim: Mapping[str, Any]) -> str:
    """Say what a verdict of `holds` rests on, where some cases were only not refuted."""
    confirmed, undecided = (
        [case for case in claim["cases"] if case["verdict"] == wanted and case["role"] != "control"]
        for wanted in ("holds", "not-refuted")
    )
    if verdict(claim) != "holds" or claim["kind"] != "theorem" or not undecided:
        return ""

    def described(cases: Sequence[Mapping[str, Any]]) -> str:
        names = "; ".join(dict.fromkeys(case.get("on") or case["case"] for case in cases))
        evidence = _and(sorted({case["evidence"] for case in cases}), "")
        return f"{len(cases)} case{'s' * (len(cases) > 1)}, on {evidence} evidence ({names})"

    noise = [case["at"][s] for case in confirmed for s in ("sigma", "sigma2") if s in case["at"]]
    caveat = " No case with noise is confirmed." * (bool(noise) and not any(noise))
    return (
        f"It is confirmed in {described(confirmed)}. It is only not refuted in "
        f"{described(undecided)}.{caveat}"
    )


def kind(claim: Mapping[str, Any]) -> str:
    """Name an erratum's kind: false, gap or slip."""
    return Fault(claim["erratum"]["fault"]).kind


def tightness(claim: Mapping[str, Any]) -> str:
    """Write the tightness of the whole bound, and of each of its parts."""
    parts = [
        f"{regime['name']} {_ratio(regime['tightness'])}"
        for regime in claim["regimes"]
        if regime["name"] and regime["tightness"] is not None
    ]
    return _ratio(claim["tightness"]) + (f" ({', '.join(parts)})" if parts else "")


def percent(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:.0%}" if 0.1 <= ratio < 10 else f"{number(100 * ratio, 2)}%"


def _ratio(value: float | None) -> str:
    return number(value, 2) if value is None or not 0.1 <= value < 10 else f"{value:.2f}"


def remarks(claim: Mapping[str, Any]) -> str:
    """Say what the hardest case left out, or which hypothesis no case met."""
    applies = claim["verdict"] != "not-applicable"
    notes = [case["note"] for case in claim["cases"]]
    note = next((n for n in reversed(notes) if n and not (applies and n.startswith("needs"))), "")
    undecided = f"{claim['counts'].get('not-refuted')} of its cases are only not refuted"
    return "; ".join(filter(None, (note, support(claim) and undecided)))


def problems(claim: Mapping[str, Any]) -> list[str]:
    """Name the problems of the fixed cases that met the hypotheses."""
    cases = (c for c in claim["cases"] if c["role"] != "found" and c["verdict"] != "not-applicable")
    return list(dict.fromkeys(case["case"].split(", ")[0] for case in cases)) or ["none"]


def problems_named(names: Iterable[str | None]) -> list[dict[str, Any]]:
    """The definitions of those that are ours, each once."""
    known = {
        name: problem
        for group in definitions().values()
        for problem in group
        for name in (problem["name"], *problem.get("also", ()))
    }
    return list({known[n]["name"]: known[n] for n in names if n in known}.values())


def linked(problem: str, docs: str = _DOCS) -> str:
    """Write a problem's name as a link to its definition, given the way to the manual."""
    links = (f"{docs}problems.md#{anchor(p['name'])}" for p in problems_named([problem]))
    return next((f"[{problem}]({link})" for link in links), problem)


def place_in_gallery(entry: Mapping[str, Any]) -> str:
    """Return the link to an entry's section, from the gallery's folder."""
    return f"{PurePosixPath(entry['stem']).with_name(README)}#{entry['id']}"


def anchor(heading: str) -> str:
    """Return a heading's anchor, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", html.unescape(heading).lower()).replace(" ", "-")


def listed(items: Sequence[str]) -> str:
    """Join assumptions into one clause, which says all that F is at once."""
    of_F = [item.removeprefix("F is ") for item in items if item.startswith("F is ")]
    merged = [f"F is {_and(of_F, '')}" if item.startswith("F is ") else item for item in items]
    return _and(list(dict.fromkeys(merged)), "that ")


def with_symbols(assumptions: str) -> str:
    """Typeset the letters in a sentence of assumptions as mathematics."""
    return re.sub(r"(?<!\S)[FfLn]\b", r"$\g<0>$", assumptions)


def opening(qualifiers: str, word: str) -> str:
    """Return the words that lead up to a displayed statement."""
    if qualifiers.startswith("if "):
        return f"I{qualifiers[1:]}," + " then" * qualifiers.endswith("$")
    return f"{word}, {qualifiers}," if qualifiers else f"{word},"


def boxed(text: str) -> str:
    """Set text off as a blockquote, which is the one box that every viewer of Markdown draws."""
    lines = re.sub(r"\n{3,}", "\n\n", text.strip()).splitlines()
    return "".join(f"> {line}".rstrip() + "\n" for line in lines)


def _and(items: Sequence[str], opening: str) -> str:
    return f" and {opening}".join(filter(None, (f", {opening}".join(items[:-1]), items[-1])))


@cache
def definitions() -> dict[str, Any]:
    """Return the definitions of the test problems, by group."""
    return tomllib.loads((files("sgdcheck.problems") / "definitions.toml").read_text("utf-8"))


def portable(text: str) -> str:
    """Respell the mathematics, since GitHub applies Markdown's rules inside it first."""

    def respelled(match: re.Match[str]) -> str:
        if not (fence := match["fence"]):
            return match[0]
        latex = _MARKDOWN_SIGNS.sub(lambda sign: _SPELLINGS[sign[0]], match["latex"])
        # An underscore before a space opens no emphasis.
        latex = re.sub(r"(?<![a-zA-Z0-9])_ ?", "_ ", " ".join(latex.split()))
        return fence + latex + fence

    return re.sub(r"\n{3,}", "\n\n", CODE_OR_MATHEMATICS.sub(respelled, text))


def cell(text: str) -> str:
    """Text for a cell of a Markdown table."""
    return text.replace(r"\|", r"\Vert ").replace("|", r"\|")


def code(text: str) -> str:
    """Write a span of code, whatever backticks the text holds."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return fence + (f" {text} " if len(fence) > 1 else text).replace("\n", " ") + fence


def markdown_table(table: pd.DataFrame, docs: str = _DOCS) -> str:
    def written(value: object) -> str:
        return number(value) if isinstance(value, int | float) else cell(str(value))

    if "problem" in table:
        table = table.assign(problem=table["problem"].map(partial(linked, docs=docs)))
    lines = [table.columns, ["---"] * table.shape[1], *table.astype(object).to_numpy()]
    return "\n".join(f"| {' | '.join(map(written, line))} |" for line in lines)


def ranked(table: pd.DataFrame) -> list[list[str]]:
    """Return a ranking's headings and rows for people, to whom an infinite loss says nothing."""
    names = ["rank", "candidate", "step", "excess loss", "epochs to target", "remark", "guarantee"]
    rows = table[names].astype(object).to_numpy()
    return [names] + [
        [x if isinstance(x, str) else number(x) if x < inf else "-" for x in row] for row in rows
    ]


def text_table(table: pd.DataFrame) -> str:
    return str(table.to_string(index=False, float_format=number, na_rep="-", justify="right"))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=jinja2.select_autoescape(["html.j2"], default_for_string=False),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(WARM_UP=WARM_UP, DOCS=_DOCS)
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
                problems_named,
                linked,
                anchor,
                listed,
                with_symbols,
                opening,
                boxed,
                gloss,
                percent,
                place_in_gallery,
                cell,
                code,
                markdown,
                support,
                verdict,
                rst,
                markdown_table,
                ranked,
                text_table,
            )
        }
    )
    return environment


def render(template: str, **values: Any) -> str:
    text = _environment().get_template(f"{template}.j2").render(**values)
    return portable(text) if template.endswith(".md") else text


def render_page(template: Path, **values: Any) -> str:
    """Render a paper's own page, in Markdown."""
    return portable(_environment().from_string(template.read_text("utf-8")).render(**values))


def macro(name: str, entry: Mapping[str, Any], *more: Any) -> str:
    return portable(str(getattr(_macros(), name)(entry_for_markdown(entry), *more))).strip()


def prose(text: str, entries: Mapping[str, Any], **values: Any) -> str:
    """Render a notebook's text, where `result` holds the entries by id and `show` the macros."""
    template = _environment().from_string(text)
    return portable(template.render(result=entries, show=_macros(), **values)).strip()


def _macros() -> Any:
    return _environment().get_template("macros.md.j2").module
