"""The lecture's final display, which has an equals sign."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure, Geometry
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
    says="At the best step size, the mean iterate's expected excess loss equals the bound.",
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
        "Projected gradient descent on f(x) = x over [0, 1], from 1, with the lecture's step "
        "size. The mean iterate does better than the formula at every horizon shown.",
        (
            Geometry("The iterates for T = 4", "sketch", "$x$", "$f(x)$"),
            Curves("Both sides", "ramp"),
        ),
        "projected SGD",
        "the lecture's formula",
        {"ramp": "projected SGD"},
    ),
)
