"""The remark that AdaGrad's constant grows like sigma^2, and the tuned step's like sigma."""

from collections.abc import Sequence

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.conclusions import medians_of, span
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.solve import Measured
from sgdcheck.claims.stochastic_adagrad.adagrad_stochastic import CLAIM as THEOREM_3
from sgdcheck.claims.stochastic_adagrad.ghadimi_lan import CLAIM as GHADIMI_LAN
from sgdcheck.core.formulas import formula
from sgdcheck.settings.noisy_race import SETTING

_BOUNDS = {
    "Theorem 3": THEOREM_3.statement.bound,
    "Ghadimi and Lan's bound": GHADIMI_LAN.statement.bound,
}


def _grows_like(power: int, name: str, bound: str) -> Statement:
    doubled = formula(bound).substituted("sigma", "2*sigma")
    left = f"abs(log2(({doubled})/({bound})) - {power})"
    names = ((f"{name}_2", doubled), (f"{name}_1", bound))
    return Statement("noise", "<=", "1/4", left=left, where=names)


def conclusion(measured: Sequence[Measured]) -> str:
    adagrad, tuned = (medians_of(measured, name) for name in ("adagrad-growth", "tuned-growth"))
    return (
        f"From σ = 1 to 10, the measured exponent is {span(adagrad)} for AdaGrad-Norm and "
        f"{span(tuned)} for Ghadimi and Lan's step."
    )


CLAIM = Claim(
    id="adagrad-noise-scaling",
    setting=SETTING,
    source="Ward, after Theorem 3",
    quote=(
        "The constant in the O(1/√T) rate of AdaGrad scales according to σ² (up to a logarithmic "
        "factors in σ) while the results with well-tuned step-size scales linearly with σ."
    ),
    says=(
        "Doubling a large σ shows the power 2 in Theorem 3's bound and 1 in Ghadimi and Lan's, "
        "each within 1/4. The runs need not follow the bounds: both measured exponents are nearer "
        "to 1 than to 2."
    ),
    statement=Statement("adagrad-growth", "<=", "3/2", failure="1/2"),
    also=(
        Statement("tuned-growth", "<=", "3/2", failure="1/2"),
        _grows_like(2, "A", THEOREM_3.statement.bound),
        _grows_like(1, "G", GHADIMI_LAN.statement.bound),
    ),
    kind="remark",
    credit="A₁ and A₂ are Theorem 3's bound at σ ≥ 100 and at 2σ; G₁ and G₂ are Ghadimi-Lan's.",
    conclusion=conclusion,
    figure=Figure(
        "Theorem 3's bound comes to grow like σ², but AdaGrad's runs grow like σ",
        "The median of the least squared gradient norm at a fixed horizon in 50 dimensions, and "
        "both bounds for δ = 1/2. The two methods' curves are parallel. The square in the bound "
        "shows once σ is well above γ: on the soft norm, but not yet on the log wells.",
        tuple(
            Curves(name.capitalize(), name, x="sigma", quantity="least-gradient", bounds=_BOUNDS)
            for name in ("log wells", "soft norm")
        ),
    ),
)
