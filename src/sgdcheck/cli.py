"""The command line: turns arguments into calls of the library, and outcomes into exit statuses."""

import argparse
import csv
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from sgdcheck.api import commands
from sgdcheck.core.errors import CheckFailedError, InputError, InternalError
from sgdcheck.core.grammar import LONGEST_TEXT
from sgdcheck.core.options import Conjecture, Source, Trial, validated
from sgdcheck.core.progress import Status
from sgdcheck.core.scales import SCALES
from sgdcheck.core.storage import read_json
from sgdcheck.userdata.limits import SIZES

DONE, REFUTED, BAD_INPUT, FAILED, INTERRUPTED = 0, 1, 2, 3, 130
_INTERRUPTION = "sgdcheck: interrupted."
_LIMITS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
_FORMULAS = f"A formula may have at most {LONGEST_TEXT} characters."
_EPILOGS = {Source: SIZES, Trial: _FORMULAS, Conjecture: _FORMULAS}


def main(arguments: Sequence[str] | None = None) -> int:
    given = _parser().parse_args(arguments)
    statuses = {CheckFailedError: REFUTED, InputError: BAD_INPUT, InternalError: FAILED}
    try:
        return int(given.action(given))
    except (CheckFailedError, InputError, InternalError) as error:
        print(f"sgdcheck: {error}", file=sys.stderr)
        return statuses[type(error)]
    except BrokenPipeError:  # as in `sgdcheck list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except KeyboardInterrupt:
        print(_INTERRUPTION, file=sys.stderr)
        return INTERRUPTED
    except Exception:  # Python's own status would be that of a refutation
        traceback.print_exc()
        return FAILED


def _list(given: argparse.Namespace) -> int:
    from sgdcheck.checks.catalogue import catalogue
    from sgdcheck.checks.claim import Claim

    for chapter, title in catalogue().chapters.items():
        print(f"\n{title}")
        for entry in catalogue().entries.values():
            if entry.chapter == chapter and isinstance(claim := entry.declared, Claim):
                mark = "*" if claim.is_searched else " "
                print(f" {mark}{claim.id:34}{claim.expected:15}{claim.source}")
    print(
        "\n* `sgdcheck bound --like ID` searches for a counterexample. `sgdcheck show ID` says "
        "more."
    )
    return DONE


def _show(given: argparse.Namespace) -> int:
    from sgdcheck.checks.catalogue import built_in
    from sgdcheck.checks.summary import described
    from sgdcheck.report.markup import render

    claim = built_in(given.id)
    shown = described(claim) | {"id": claim.id, "says": claim.says}
    print(render("show.txt", claim=shown, experiment=claim.experiment), end="")
    return DONE


def _constants(given: argparse.Namespace) -> int:
    from sgdcheck.report.markup import render
    from sgdcheck.userdata.preparation import prepared_file

    constants = prepared_file(validated(Source, _fields(given, Source)), given.seed).constants()
    if given.json:
        print(json.dumps(constants, indent=1))
    else:
        for part in ("constants.txt", "notes.txt"):
            print(render(part, constants=constants), end="")
    return DONE


def _data(given: argparse.Namespace) -> int:
    with _running(given) as options:
        commands.data(_fields(given, Source) | _fields(given, Trial), given.out, options)
    return _conclude(given.out, "report.html", must_apply=False)


def _bound(given: argparse.Namespace) -> int:
    with _running(given) as options:
        commands.bound(_fields(given, Conjecture), given.out, options)
    return _conclude(given.out, "figures/your-bound.png", must_apply=True)


def _claim(given: argparse.Namespace) -> int:
    with _running(given) as options:
        commands.claim(given.file, given.out, options)
    return _conclude(given.out, "figures/your-claim.png", must_apply=True)


def _reproduce(given: argparse.Namespace) -> int:
    # Its workflow must be ended first, and so Ctrl-C raises an exception.
    with _running(given, on_interrupt=signal.default_int_handler) as options:
        commands.reproduce({"claims": given.claims, "medium": given.medium}, given.folder, options)
    print(
        f"Every verdict is the expected one. Start from {given.folder / 'figures' / 'README.md'}."
    )
    return DONE


def _new(given: argparse.Namespace) -> int:
    from sgdcheck.api.scaffold import new_project

    requirement = new_project(given.folder)
    print(f"Written to {given.folder}. Run `snakemake --cores all` there; its README goes on.")
    if "file:" in requirement:
        print("requirements.txt names sgdcheck by a path on this machine: change that for CI.")
    return DONE


def _conclude(out: Path, highlight: str, *, must_apply: bool) -> int:
    print((out / "summary.txt").read_text(encoding="utf-8"))
    names = highlight, "counterexample.py", "proof.py", "verdicts.csv"
    shown = [name for name in names if (out / name).exists()]
    print(f"Written to {out}: {', '.join(shown)}, and the numbers behind them.")
    verdicts = {entry.get("verdict") for entry in read_json(out / "claims.json")["entries"]}
    if "refuted" in verdicts:
        return REFUTED
    return BAD_INPUT if must_apply and verdicts == {"not-applicable"} else DONE


@contextmanager
def _running(given: argparse.Namespace, on_interrupt: Any = None) -> Iterator[commands.RunOptions]:
    """Show the progress of a long command, and end it at Ctrl-C."""
    status, own = Status(), os.getpid()

    def end(*_: object) -> None:
        """Exit at once, since numba and DuckDB would swallow an exception or change it."""
        if os.getpid() == own:
            status.show("")
            print(_INTERRUPTION, file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)

    if signal.getsignal(signal.SIGINT) == signal.SIG_DFL:
        signal.signal(signal.SIGINT, on_interrupt or end)
    try:
        yield commands.RunOptions(given.seed, given.scale, given.cores, status.show)
    finally:
        status.show("")


def _fields(given: argparse.Namespace, model: type[BaseModel]) -> dict[str, Any]:
    return {
        name: value for name in model.model_fields if (value := getattr(given, name)) is not None
    }


def _add_options(parser: argparse.ArgumentParser, model: type[BaseModel]) -> None:
    """Add a flag for each field, so that the command line and the config cannot drift apart."""
    for name, field in model.model_fields.items():
        kinds = [field.annotation, *get_args(field.annotation)]
        options: dict[str, Any] = {"help": _help(field), "required": field.is_required()}
        if name == "path":
            parser.add_argument(name, metavar="FILE", help=field.description)
            continue
        if field.annotation is bool:
            options["action"] = "store_true"
        elif name in ("features", "na"):
            options["type"] = lambda text: next(csv.reader([text]), [])
        elif name.endswith("when") or (name, model) == ("step", Trial):
            options |= {"action": "append", "metavar": "EXPR"}
        elif choices := [get_args(kind) for kind in kinds if get_origin(kind) is Literal]:
            options |= {"choices": choices[0], "metavar": "|".join(choices[0])}
        parser.add_argument(f"--{name.replace('_', '-')}", **options)


def _help(field: FieldInfo) -> str:
    """Return an option's help, with its limits and its default."""
    facts = [
        f"{words} {getattr(limit, key):,.10g}"
        for limit in field.metadata
        for key, words in _LIMITS.items()
        if hasattr(limit, key)
    ]
    if isinstance(field.default, str | int | float) and field.annotation is not bool:
        facts.append(f"default: {field.default}")
    return f"{field.description} ({'; '.join(facts)})" if facts else str(field.description)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sgdcheck",
        description="Judge the convergence theory of SGD, your own bounds and your own data.",
        epilog=(
            "Exit status: 0 done; 1 refuted; 2 bad input, or no case met the hypotheses; 3 failed."
        ),
    )
    parser.add_argument("--version", action="version", version=version("sgdcheck"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        action: Callable[[argparse.Namespace], int],
        summary: str,
        *models: type[BaseModel],
        runs: bool = False,
    ) -> argparse.ArgumentParser:
        own = subparsers.add_parser(action.__name__.lstrip("_"), help=summary, description=summary)
        own.set_defaults(action=action)
        for model in models:
            _add_options(own, model)
        own.epilog = " ".join(_EPILOGS[model] for model in models if model in _EPILOGS)
        if runs or models:
            own.add_argument(
                "--seed", type=int, default=0, help="the master seed (at least 0; default: 0)"
            )
        if runs:
            own.add_argument(
                "--scale",
                choices=SCALES,
                default="default",
                help="how much evidence to gather",
            )
            own.add_argument(
                "--cores",
                default="all",
                type=_cores,
                help="how many cores to use (at least 1; default: all)",
            )
        if runs and action is not _reproduce:
            own.add_argument(
                "--out", type=Path, required=True, metavar="DIR", help="the folder for the results"
            )
        return own

    command(_list, "list the claims")
    command(_show, "show a claim's statement, symbols and hypotheses").add_argument("id")
    command(_constants, "compute L, mu and sigma of your data", Source).add_argument(
        "--json", action="store_true", help="print JSON"
    )
    command(_data, "check the theorems on your data, and rank schedules", Source, Trial, runs=True)
    command(_bound, "try to break your bound", Conjecture, runs=True)
    command(_claim, "try to break a claim about your own method", runs=True).add_argument(
        "file", type=Path, help="a Python file that defines CLAIM"
    )
    reproduce = command(_reproduce, "run the whole pipeline into a folder", runs=True)
    reproduce.add_argument("folder", type=Path, metavar="DIR")
    reproduce.add_argument(
        "--claims", default="all", help="claims and chapters, as A,B (default: all)"
    )
    reproduce.add_argument("--medium", choices=("paper", "slides"), default="paper")
    new = command(_new, "start a project that replicates another paper")
    new.add_argument("folder", type=Path, metavar="DIR")
    return parser


def _cores(text: str) -> int | None:
    if text != "all" and not (text.isdigit() and int(text) > 0):
        raise argparse.ArgumentTypeError("give a positive number, or all")
    return None if text == "all" else int(text)
