"""The inequality for one update as printed, with a second 1/(2 eta) inside the bracket."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.projected.projected_step import CLAIM as CORRECTED

CLAIM = replace(
    CORRECTED,
    id="projected-step-printed",
    expected=Verdict.REFUTED,
    regime=None,
    source="Kale, section 3, as printed",
    quote=(
        r"Hence, we have $\nabla f(x_t)^T(x_t - x^*) \leq \frac{1}{2\eta} (\|x_t - x^*\|^2 - "
        r"\frac{1}{2\eta} \mathbb{E}[\|x_{t+1} - x^*\|^2 \mid x_t]) + \frac{\eta}{2} L^2 + "
        r"\frac{\eta}{2} \sigma^2$"
    ),
    says="The same inequality holds with the next distance divided by 2η once more.",
    statement=replace(
        CORRECTED.statement, bound="(D**2 - after/(2*eta))/(2*eta) + eta*(G**2 + sigma**2)/2"
    ),
    also=(),
    erratum=Erratum(
        fault=Fault.TYPO,
        printed=(
            "Two displays have a second factor 1/(2η) inside the bracket, on the next squared "
            "distance."
        ),
        correction="Drop the inner factor. The sum that follows telescopes only without it.",
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "The inner 1/(2η) breaks the inequality for short step sizes",
        "Both sides for one update on f(x) = x over [0, 1], from 1. Below η = 1/2 the extra "
        "factor is above 1, and subtracts too much.",
        (Curves("Ramp", "sweep", log=""),),
        "projected SGD",
        "the right side, as printed",
        {"sweep": "the left side"},
    ),
)
