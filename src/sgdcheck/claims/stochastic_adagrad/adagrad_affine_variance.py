"""Footnote 3: AdaGrad also converges where the variance grows with the gradient."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.step_decay import SETTING

CLAIM = Claim(
    id="adagrad-affine-variance",
    setting=SETTING,
    source="Ward, footnote 3",
    quote=("These assumptions can be weakened to a single affine-variance assumption …"),
    says=(
        "On least squares, outside Assumption 2.2, the least squared gradient is below log T/√T "
        "of its first value."
    ),
    statement=Statement(
        "least-gradient", "<=", "first*log(T)/sqrt(T)", when=("T >= 10000",), failure="1/2"
    ),
    kind="remark",
    figure=Figure(
        "AdaGrad keeps its rate under affine variance",
        "The median of the least squared gradient norm on least squares, whose noise has no "
        "uniform bound, with η = b₀ = 1. Without noise at the minimiser it converges linearly.",
        tuple(
            Curves(
                name.capitalize(),
                name,
                per="first",
                y_limits=(1e-6, 3),
                y_label=r"$\min_{t<T}\|\nabla F(w_t)\|^2/\|\nabla F(w_0)\|^2$",
            )
            for name in ("Gaussian", "diabetes", "Gaussian consistent")
        ),
        "AdaGrad-Norm",
        "our criterion",
        {"?*": "AdaGrad-Norm"},
    ),
)
