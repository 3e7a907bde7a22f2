"""Declares a claim, or a method from a rule."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from sgdcheck.api import experiments
from sgdcheck.checks import conjecture
from sgdcheck.checks.claim import Claim, Sharper, Statement, Verdict
from sgdcheck.checks.erratum import Erratum
from sgdcheck.checks.experiment import Experiment
from sgdcheck.checks.proof import Proof
from sgdcheck.checks.quantities import STANDARD
from sgdcheck.core.arrays import Part
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import formula
from sgdcheck.core.grammar import names, require_known, syntax
from sgdcheck.problems.classes import NOISE
from sgdcheck.problems.problem import Assumption
from sgdcheck.solvers.method import Method, from_rule
from sgdcheck.solvers.program import Rule
from sgdcheck.solvers.samplers import Sampler
from sgdcheck.solvers.schedules import Step

# A bound is an equation at its start, and so its tightness counts only once it has halved. No
# squared gradient exceeds 2 L Delta.
_HALF_THE_START = {
    "distance": "bound <= eps0/2",
    "excess": "bound <= Delta/2",
    "gradient": "bound <= L*Delta",
}


def method(
    update: Part,
    step: Step,
    *,
    state: Sequence[float] = (),
    coordinatewise: bool = False,
    sampler: Sampler | None = None,
) -> Method:
    """Make a method from a rule, which is compiled and not traced, so that it may branch and loop.

    Parameters
    ----------
    update
        `update(eta, draw, state)` returns the step size s for w <- w - s g.
    step
        The schedule of `eta`: a number, a formula in t, or a function of an array of times.
    state
        The first values of an array that the rule may change.
    coordinatewise
        Whether the rule is `update(eta, g, state)`, and returns what to subtract from a coordinate.
    sampler
        By default it draws one component uniformly.

    Examples
    --------
    >>> implicit = sgdcheck.method(lambda eta, draw, state: eta / (1 + eta * draw.row_norm2), 1.0)
    >>> sgdcheck.run(sgdcheck.problem([[1.0]], [2.0]), implicit, [1])["distance"].item()
    1.0
    """
    return from_rule(Rule(update, tuple(map(float, state)), coordinatewise), step, sampler)


def claim(
    says: str,
    *,
    bound: str,
    quantity: str | Callable[..., Any] | None = None,
    relation: Literal["<=", "<", ">=", "=="] = "<=",
    when: str | Sequence[str] = (),
    assumes: Sequence[Assumption] | None = None,
    failure: str | None = None,
    left: str | None = None,
    abbreviations: Mapping[str, str] | None = None,
    also: Sequence[Statement] = (),
    free: str | None = None,
    regime: str | Sequence[str] | None = None,
    parts: Mapping[str, str | Sequence[str]] | None = None,
    sharper: Mapping[str, Sequence[Statement]] | None = None,
    proof: Proof | None = None,
    hint: str | Sequence[str] = (),
    kind: Literal["theorem", "remark", "exists"] = "theorem",
    expected: str | None = None,
    correction: str | Erratum = "",
    id: str | None = None,
    source: str = "",
    quote: str = "",
    credit: str = "",
    criterion: bool = False,
    published: Sequence[str] = (),
    title: str = "",
    caption: str = "",
    conclusion: Callable[[Any], str] | None = None,
    experiment: Experiment | None = None,
    **setting: Any,
) -> Claim:
    """Declare that a quantity stays below a bound on a class of functions.

    Parameters
    ----------
    says
        The claim in one sentence.
    bound, quantity, relation
        The statement is `quantity relation bound`. The quantity is a name, or a function of the
        method's state. By default it is "distance", or the first that the experiment records.
    when, assumes
        Conditions on the symbols, and assumptions in the place of those of the class.
    failure
        The probability with which a sampled statement may fail. "1/2" makes it one on the median.
    left, abbreviations
        A formula that stands in for the measured value; and names for long parts of the bound.
    also
        Further statements, which share the verdict.
    free
        A constant of the bound whose smallest surviving value is wanted.
    regime, parts
        Conditions under which a point counts towards the tightness, in which `bound` is a symbol;
        and further such conditions by name, such as those under which one term dominates.
        By default a bound that mentions the noise has the part "with noise".
    sharper
        Stronger statements, under the place where they are proved. They settle the audit's mutants.
    proof
        Its lines, to be displayed and checked along runs.
    hint
        Vectors whose squared norms a certificate should use, such as "w - w_star + (w - previous)".
        They are formulas in the symbols, the state, `w_star`, `grad(x)` and `grad(x, i)`.
    kind, expected
        A "theorem" needs every case, a "remark" may depend on the case, and "exists" needs one.
        With an `id` a claim is expected to hold, unless you name another verdict.
    correction
        The repair of a false statement, as text or as an `Erratum`. It must then be refuted.
    id, source, quote, credit
        The name of its files; where the paper says it, and in what words; and whose the formulas
        are, if they are not the paper's.
    criterion, published
        Whether the statement is your own test of prose; and for a published experiment, the
        finding that each statement tests.
    title, caption
        The words of the default figure.
    conclusion
        Takes the table of the runs, and returns a sentence on what they show.
    experiment, **setting
        What is run: an experiment that claims share, or else the arguments of
        `sgdcheck.experiment`, such as `method`, `on`, `parameters`, `cases` and `families`.

    Examples
    --------
    >>> descent = sgdcheck.claim(
    ...     "Gradient descent gains a fixed share at each update.",
    ...     method=lambda L: sgdcheck.sgd(1 / L),
    ...     on="smooth, strongly convex",
    ...     bound="(1 - mu/L)**t*eps0",
    ... )
    >>> sgdcheck.judge(descent, scale="quick").verdict
    'holds'
    """
    short = tuple((abbreviations or {}).items())
    first = Statement("", relation, bound, _texts(when), (), failure, left, short)
    if experiment is None:
        experiment = _own_experiment(id or "your-claim", [first, *also], quantity, setting)
    elif setting:
        raise InputError(f"{min(setting)} belongs to the experiment, and the claim was given one")
    runs = experiment.runs
    recorded = runs.quantities if runs else tuple(experiment.quantities)
    first = replace(
        first,
        quantity=getattr(quantity, "__name__", None) or str(quantity or recorded[0]),
        assumes=tuple((runs.assumptions if runs else ()) if assumes is None else assumes),
        failure=failure or ("delta" if runs and not runs.in_expectation else None),
    )

    def completed(statement: Statement, free: str | None = None) -> Statement:
        if statement.quantity not in {*recorded, *experiment.quantities.keys() - STANDARD}:
            raise InputError(f"{experiment.name} does not record {statement.quantity!r}")
        conjecture.require_symbols(statement, experiment.symbols, free, experiment.symbols)
        return replace(
            statement,
            assumes=statement.assumes or first.assumes,
            failure=statement.failure or first.failure if runs else statement.failure,
        )

    erratum = Erratum(correction) if isinstance(correction, str) else correction
    verdict = expected or ("refuted" if correction else "holds")
    if kind not in ("theorem", "remark", "exists") or verdict not in tuple(Verdict):
        raise InputError(f"there is no kind {kind!r} with the verdict {verdict!r}")
    if free and (relation != "<=" or not experiment.is_searched):
        raise InputError("a free constant needs an upper bound, and an experiment that is searched")
    if regime is None and not id:
        regime = ()
    elif regime is None and runs and (kind, verdict, left) == ("theorem", "holds", None):
        size = first.quantity.rpartition("-")[2]
        regime = _HALF_THE_START.get(size, ()) if relation == "<=" else ()
    if parts is None and regime is not None and runs and relation == "<=":
        parts = _noise_term(first.bound)
    source = source or id or "yours"
    return Claim(
        id=id or "your-claim",
        says=says,
        source=source,
        experiment=experiment,
        statement=completed(first, free),
        also=tuple(map(completed, also)),
        free=free,
        regime=None if regime is None else _texts(regime),
        parts={part: _texts(conditions) for part, conditions in (parts or {}).items()},
        sharper=tuple(
            Sharper(completed(statement), place)
            for place, statements in (sharper or {}).items()
            for statement in statements
        ),
        proof=proof.of(experiment, source) if proof else None,
        hint=tuple(_checked_hint(text, experiment) for text in _texts(hint)),
        kind=kind,
        expected=Verdict(verdict) if id else None,
        erratum=erratum if id and correction else None,
        quote=quote,
        credit=credit,
        criterion=criterion,
        published=tuple(published),
        title=title,
        caption=caption,
        conclusion=conclusion,
    )


def _checked_hint(text: str, experiment: Experiment) -> str:
    vectors = experiment.runs.example[1].program.vectors if experiment.runs else ()
    state = ["w", *(name for name, _ in vectors)]
    known = [*experiment.symbols, *state, *(f"{name}_next" for name in state), "w_star", "i"]
    require_known(names(tree := syntax(text)), known, text)
    return ast.unparse(tree)


def _noise_term(bound: str) -> dict[str, str]:
    """Have the search also find the hardest case in which most of the bound is due to noise."""
    quiet = bound
    for name in {*NOISE} & set(formula(bound).names):
        quiet = formula(quiet).substituted(name, "0")
    return {} if quiet == bound else {"with noise": f"{quiet} <= bound/2"}


def _texts(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _own_experiment(
    name: str, statements: Sequence[Statement], quantity: Any, setting: dict[str, Any]
) -> Experiment:
    """Make the experiment of a claim that brings its own, and record what its statements bound."""
    if unknown := setting.keys() - inspect.signature(experiments.experiment).parameters.keys():
        raise InputError(f"a claim has no argument {min(unknown)!r}")
    used = statements[0].names - set(setting.get("parameters") or ())
    sense: Any = setting.pop("sense", None) or ("probability" if "delta" in used else "expectation")
    further = [s.quantity for s in statements if s.quantity in STANDARD]
    record = dict.fromkeys([quantity or "distance", *further, *setting.pop("record", ())])
    if "T" in used and "t" not in used:
        setting.setdefault("against", "T")
    return experiments.experiment(name, record=tuple(record), sense=sense, **setting)
