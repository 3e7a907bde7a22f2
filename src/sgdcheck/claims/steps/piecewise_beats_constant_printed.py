"""The comparison after Proposition 1.1, for every number of levels."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.steps.piecewise_beats_constant import CLAIM as CORRECTED

CLAIM = replace(
    CORRECTED,
    id="piecewise-beats-constant-printed",
    expected=Verdict.REFUTED,
    regime=None,
    source="Ward, after Proposition 1.1, as printed",
    quote=(
        "… while the constant step-size schedule requires a larger number of iterations $T' = "
        r"2K(\frac{L}{\mu} + \frac{\sigma^2}{\mu^2 \epsilon_0} 2^K)$."
    ),
    says="The piecewise budget T is below the constant step's T′ for every K.",
    statement=replace(CORRECTED.statement, when=()),
    erratum=Erratum(
        fault=Fault.MISSING_HYPOTHESIS,
        printed=(
            "T and T′ differ only in a factor 2/K on the noise term, which is no gain for K ≤ 2."
        ),
        correction="Add K ≥ 3 and σ > 0.",
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "With one or two levels the piecewise budget is no smaller",
        "The paper's two budgets for the error ε₀/2ᴷ. They are equal at K = 2.",
        (
            Curves(
                "Unit constants", "unit constants, *", only=("K <= 4",), log="y", y_label="updates"
            ),
        ),
        "piecewise",
        "the constant step size's budget T′",
        {"unit*": "the piecewise budget T"},
    ),
)
