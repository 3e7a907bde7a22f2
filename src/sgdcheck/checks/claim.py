"""A claim is a declaration on an experiment, and should read like the theorem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal

from sgdcheck.checks.erratum import Erratum
from sgdcheck.checks.experiment import Experiment
from sgdcheck.core.errors import InputError
from sgdcheck.core.formulas import RELATION_LATEX, Condition, conditions, formula
from sgdcheck.core.latex import latex
from sgdcheck.problems.problem import Assumption

if TYPE_CHECKING:
    from sgdcheck.checks.proof import CheckedProof


class Verdict(StrEnum):
    """A claim takes the first of these that one of its cases has."""

    DEPENDS = "depends"
    REFUTED = "refuted"
    HOLDS = "holds"
    NOT_REFUTED = "not-refuted"
    VACUOUS = "vacuous"
    NOT_APPLICABLE = "not-applicable"


@dataclass(frozen=True)
class Statement:
    """One inequality or equation, for the arguments `also` and `sharper` of a claim.

    Parameters
    ----------
    quantity, relation, bound, when, failure, left, abbreviations
        As for `claim`.
    assumes
        As for `claim`. By default it assumes what the claim's first statement does.

    Examples
    --------
    >>> sgdcheck.Statement("excess", "<=", "L*eps0/t", when=("eta <= 1/L",)).text
    'excess <= L*eps0/t if eta <= 1/L'
    """

    quantity: str
    relation: Literal["<=", "<", ">=", "=="]
    bound: str
    when: tuple[str, ...] = ()
    assumes: tuple[Assumption, ...] = ()
    failure: str | None = None
    left: str | None = None
    abbreviations: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if self.relation not in ("<=", "<", ">=", "=="):
            raise InputError(f"the relation is <=, <, >= or ==, and not {self.relation!r}")
        if isinstance(self.when, str):
            object.__setattr__(self, "when", (self.when,))

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return conditions(*self.when)

    @property
    def names(self) -> set[str]:
        """The symbols of the bound and of its conditions."""
        return set(formula(self.bound).names).union(*(c.names for c in self.conditions))

    @property
    def text(self) -> str:
        when = f" if {' and '.join(self.when)}" if self.when else ""
        return f"{self.left or self.quantity} {self.relation} {self.bound}{when}"

    def latex(self, experiment: Experiment) -> str:
        def shortened(text: str) -> str:
            for name, part in self.abbreviations:
                text = text.replace(part, name)
            return latex(formula(text).tree, experiment.notation)

        left = shortened(self.left) if self.left else experiment.quantities[self.quantity].latex
        return f"{left} {RELATION_LATEX[self.relation]} {shortened(self.bound)}"

    def definitions(self) -> list[str]:
        used = f"{self.left} {self.bound}"
        return [
            f"{name} = {formula(part).latex}" for name, part in self.abbreviations if part in used
        ]

    def qualifiers(self, notation: Mapping[str, str]) -> str:
        """Return the conditions and the probability, as text with LaTeX between dollar signs."""
        parts = []
        if self.when:
            parts.append("if " + " and ".join(f"${c.latex(notation)}$" for c in self.conditions))
        if self.failure == "1/2":
            parts.append("for the median run")
        elif self.failure:
            parts.append(f"with probability at least ${formula(f'1 - ({self.failure})').latex}$")
        return ", ".join(parts)


@dataclass(frozen=True)
class Sharper:
    """A bound that we have proved, and that settles the mutants which lie above it."""

    statement: Statement
    proof: str  # where to find it


@dataclass(frozen=True, kw_only=True)
class Claim:
    """The fields are the arguments of `sgdcheck.claim`."""

    id: str
    experiment: Experiment
    says: str
    source: str = ""
    title: str = ""
    caption: str = ""
    conclusion: Callable[[Any], str] | None = None
    statement: Statement
    also: tuple[Statement, ...] = ()
    kind: Literal["theorem", "remark", "exists"] = "theorem"
    expected: Verdict | None = None  # None for a user's conjecture
    regime: tuple[str, ...] | None = None  # None where a tightness has no meaning
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sharper: tuple[Sharper, ...] = ()
    proof: "CheckedProof | None" = None
    quote: str = ""
    criterion: bool = False
    credit: str = ""
    erratum: Erratum | None = None
    published: tuple[str, ...] = ()
    free: str | None = None
    hint: tuple[str, ...] = ()

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (self.statement, *self.also)

    @property
    def is_our_criterion(self) -> bool:
        return self.criterion or self.kind == "remark"

    @property
    def is_searched(self) -> bool:
        return self.kind == "theorem" and self.experiment.is_searched

    @property
    def is_true_theorem(self) -> bool:
        return self.kind == "theorem" and self.expected == Verdict.HOLDS
