"""The lecture's final display, which has an equals sign."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Counterexample, Curves, Figure
from sgdcheck.claims.projected.projected_sgd import CLAIM as CORRECTED

CLAIM = replace(
    CORRECTED,
    id="projected-sgd-printed",
    expected=Verdict.REFUTED,
    regime=None,
    parts={},
    source="Kale, section 3, as printed",
    quote=(
        r"Therefore, we can write $\mathbb{E}[f(\bar{x}_T) - f(x^*)] = \frac{\|x_0 - "
        r"x^*\|\sqrt{L^2 + \sigma^2}}{\sqrt{T}}$"
    ),
    says="At the optimal step, the mean iterate's expected excess equals the bound.",
    statement=replace(CORRECTED.statement, relation="=="),
    erratum=Erratum(
        fault=Fault.TYPO,
        printed=(
            "The final display has an equals sign, though each step towards it is an inequality."
        ),
        correction="Read ≤ for =.",
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "The final display is an inequality, not an equation",
        (Counterexample(), Curves("f(x) = x on [0, 1], from 1", "ramp")),
    ),
)
