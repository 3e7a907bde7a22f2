"""Theorem 2's limit on b_t as printed: one formula in either case."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure, Geometry
from sgdcheck.claims.batch_adagrad.adagrad_bmax import CLAIM as CORRECTED

CLAIM = replace(
    CORRECTED,
    id="adagrad-bmax-printed",
    expected=Verdict.REFUTED,
    regime=None,
    parts={},
    source="Ward, Theorem 2, as printed",
    quote=(
        r"In either case, $\max_t \frac{b_t}{\eta} \le \frac{b_{\max}}{\eta}$ where "
        r"$b_{\max}/\eta = 2L(1 + \log(\eta L/b_0)) + \frac{2}{\eta^2}(F(w^{(0)}) - F^*)$."
    ),
    credit="",
    says="Case 2's limit on the denominator holds in either case.",
    statement=replace(CORRECTED.statement, when=()),
    also=(),
    erratum=Erratum(
        fault=Fault.FALSE,
        printed=(
            "For b₀ > ηL the logarithm is negative, and the formula can fall below b₀ itself."
        ),
        correction="Keep the formula for case 2, and use b₀ + 2Δ/η in case 1.",
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "For a large b₀ the printed limit is below b₀ itself",
        "AdaGrad-Norm on w²/2 from 1, with η = L = 1. The denominator can only grow from b₀, "
        "while the printed limit falls as b₀ rises.",
        (
            Geometry("The run from b₀ = 2", "sketch", "$w$", "$F(w)$"),
            Curves("Both sides, after 100 updates", "sweep*", x="b0", only=("T == 100",), log=""),
        ),
        "AdaGrad-Norm",
        "Theorem 2, as printed",
    ),
)
