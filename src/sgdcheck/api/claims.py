"""Judges a claim, or a bound in the experiment of a built-in one."""

import json
from dataclasses import replace
from typing import Any

from sgdcheck.checks import conjecture
from sgdcheck.checks.catalogue import built_in, catalogue
from sgdcheck.checks.claim import Claim
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.findings import examined
from sgdcheck.checks.measurements import judged
from sgdcheck.core.cores import using
from sgdcheck.core.options import Conjecture, validated
from sgdcheck.core.progress import on_a_terminal
from sgdcheck.core.scales import Scale
from sgdcheck.report.figures import illustrated
from sgdcheck.report.outcome import Outcome


def bound(like: str, bound: str, **options: Any) -> tuple[Claim, Context]:
    """Declare your bound in the experiment of a built-in claim.

    Parameters
    ----------
    like, bound
        The claim's id, and a formula in its symbols.
    **options
        Those of `sgdcheck bound`: when, only_when, step, quantity, batch, sense and free.

    Examples
    --------
    >>> hasty = sgdcheck.bound("gd-fixed-step", "b*Delta/(eta*T)", when="T >= 2")
    """
    listed = {
        k: [v] if k.endswith("when") and isinstance(v, str) else v for k, v in options.items()
    }
    given = validated(Conjecture, {"like": like, "bound": bound, **listed})
    return conjecture.conjectured(built_in(like), given), Context(**given.changes)


def judge(
    claim: str | Claim | tuple[Claim, Context],
    *,
    seed: int = 0,
    scale: Scale = "default",
    cores: int | None = None,
) -> Outcome:
    """Run a claim's experiment, seek a counterexample and a proof, and return the outcome.

    It keeps no files.

    Parameters
    ----------
    claim
        A built-in claim's id, or what `claim` or `bound` has returned.
    seed, scale
        The scale is "quick", "default" or "thorough", and says how far the search goes.
    cores
        On Linux the work is shared among them, by default all. Their number changes no result.

    Examples
    --------
    >>> sgdcheck.judge(sgdcheck.bound("gd-fixed-step", "b*Delta/(eta*T)"), scale="quick").verdict
    'refuted'
    """
    own = built_in(claim) if isinstance(claim, str) else claim
    entry, context = own if isinstance(own, tuple) else (own, Context())
    context = replace(context, seed=seed, scale=scale)
    with using(cores), on_a_terminal() as show:
        measured, found = examined(entry, context, show)
    ours = catalogue() if isinstance(claim, str) else None
    shown = ours.figure_of(entry.id) if ours else entry
    page, summary = illustrated(shown, *judged(entry, measured, found, context), "paper")
    summary |= {"stem": entry.id, "script": bool(found.script)}
    summary["is_plain_text"] = not ours or ours.is_plain_text(entry.id)
    scripts = (None, found.script) if found.proofs else (found.script, None)
    return Outcome(json.loads(json.dumps(summary)), page, *scripts)
