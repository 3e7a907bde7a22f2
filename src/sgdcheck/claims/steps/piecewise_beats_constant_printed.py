"""The comparison after Proposition 1.1, for every number of stages."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Counterexample, Curves, Figure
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
        correction=(
            "Add K ≥ 3 and σ > 0. T′ also reads the Corollary's logarithm in base 2, which "
            "overstates that budget by a factor 1/ln 2."
        ),
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "With one or two stages the piecewise budget is no smaller",
        (
            Counterexample(),
            Curves(
                "T against T′, with all constants 1",
                "unit constants, *",
                only=("K <= 4",),
                log="",
                y_label="updates",
            ),
        ),
    ),
)
