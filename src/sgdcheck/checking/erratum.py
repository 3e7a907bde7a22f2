"""What is wrong with a statement as printed, and its repair."""

from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    """Kinds of erratum, gravest first."""

    FALSE = "false"
    GAP = "gap in a proof"
    MISSING_HYPOTHESIS = "missing hypothesis"
    INFORMAL = "informal wording"
    TYPO = "typo"


@dataclass(frozen=True, kw_only=True)
class Erratum:
    fault: Fault
    printed: str  # what the text says, in our words
    correction: str
    corrected_by: str | None = None  # the id of the claim that checks the correction
