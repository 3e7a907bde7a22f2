"""Keeps an author's words from being read as Markdown, HTML, mathematics or reStructuredText."""

import re
from collections.abc import Mapping
from typing import Any

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;"}
# An underscore within a word opens no emphasis, and a number opens a list only with its dot.
_SIGNS = re.compile(r"[\\`*\[\]$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|^\d+[.)](?= |$)")


def markdown(text: str) -> str:
    """Escape text onto one line, so that it fits a heading, a quotation or a cell of a table."""
    escaped = _SIGNS.sub(lambda sign: f"{sign[0][:-1]}\\{sign[0][-1]}", " ".join(text.split()))
    return re.sub(r"[&<](?! )|^>|\|", lambda sign: _ENTITIES[sign[0]], escaped)


def rst(text: str) -> str:
    """Escape text for a caption of Snakemake's report, which is also a Jinja template."""
    return re.sub(r"[\\*|`{%#]|_\b|^\.\.", r"\\\g<0>", " ".join(text.split()))


def entry_for_markdown(entry: Mapping[str, Any]) -> Mapping[str, Any]:
    """Escape an entry's words, unless its paper says that they are Markdown."""
    if not entry.get("is_plain_text"):
        return entry
    escaped = _escaped(entry, "source", "says", "quote", "conclusion", "credit", "table", "method")
    escaped["figure"] = _escaped(entry["figure"], "title", "caption")
    if entry.get("erratum"):
        escaped["erratum"] = _escaped(entry["erratum"], "printed", "correction")
    if proof := entry.get("proof"):
        chains = [
            c | {"steps": [_escaped(s, "reason") for s in c["steps"]]} for c in proof["chains"]
        ]
        escaped["proof"] = proof | {"chains": chains}
    return escaped


def paper_for_markdown(paper: Mapping[str, Any]) -> dict[str, Any]:
    """All that `paper.toml` says is plain text."""
    checks = paper["coverage"].items()
    return _escaped(paper, "title", "citation", "note") | {
        "headlines": {
            name: _escaped(row, "title", "says", "when") for name, row in paper["headlines"].items()
        },
        "figures": {markdown(heading): stems for heading, stems in paper["figures"].items()},
        "slips": [list(map(markdown, slip)) for slip in paper["slips"]],
        "coverage": {markdown(k): markdown(v) if isinstance(v, str) else v for k, v in checks},
    }


def _escaped(fields: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {**fields, **{key: markdown(fields[key]) for key in keys if fields.get(key)}}
