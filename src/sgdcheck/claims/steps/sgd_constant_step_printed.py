"""Theorem 1 as printed, for every step up to 1/mu."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.steps.sgd_constant_step import CLAIM as CORRECTED

CLAIM = replace(
    CORRECTED,
    id="sgd-constant-step-printed",
    expected=Verdict.REFUTED,
    regime=None,
    parts={},
    source="Ward, Theorem 1, as printed",
    quote=("Consider constant step-size η ≤ 1/μ."),
    says="The same bound holds for every constant step size up to 1/μ.",
    statement=replace(CORRECTED.statement, when=("eta <= 1/mu",)),
    erratum=Erratum(
        fault=Fault.FALSE,
        printed=("Between 1/L and 1/μ the factor 1 − ηL is negative, and so is the floor."),
        correction=(
            "Ask for η < 1/L. Every later use of the theorem has η ≤ 1/(2L), so nothing else "
            "changes."
        ),
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "A step size between 1/L and 1/μ breaks the printed bound",
        "The exact expected squared error after one update from the minimiser, on the mean of "
        "w² + w and −w, which has L = 2 and μ = 1. The bound has a pole at η = 1/L, and is "
        "negative beyond it.",
        (Curves("Two parabolas", "sweep*", x="eta", log="", y_limits=(-4, 4)),),
        "SGD",
        "Theorem 1, as printed",
    ),
)
