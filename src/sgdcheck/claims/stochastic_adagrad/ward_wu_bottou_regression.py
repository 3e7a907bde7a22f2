"""Ward, Wu and Bottou's regression experiment, at its published size."""

from collections.abc import Sequence

import numpy as np

from sgdcheck.checking.claim import Claim, Published, Statement
from sgdcheck.checking.conclusions import listed, medians_of
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.solve import Measured
from sgdcheck.settings.regression_experiment import SETTING


def conclusion(measured: Sequence[Measured]) -> str:
    rise, recovery = (medians_of(measured, quantity) for quantity in ("rise", "recovery"))
    return (
        "From the least b₀, coordinate AdaGrad's first update multiplies the squared gradient by "
        f"about 1e{np.log10(rise).mean():.0f}. It ends at {listed(rise * recovery, 1)} times its "
        "start, with batches of 20 and with full batches."
    )


CLAIM = Claim(
    id="ward-wu-bottou-regression",
    setting=SETTING,
    source="Ward, Wu and Bottou (2020), section 5.1",
    criterion=True,
    says=(
        "From the least b₀, AdaGrad-Norm ends below 10⁻⁴ of its first squared gradient, coordinate "
        "AdaGrad ends below a hundredth of where its first update throws it, and both SGDs end "
        "above their start. From the largest b₀, both AdaGrads end within 10% of constant SGD."
    ),
    conclusion=conclusion,
    statement=Statement("norm-left", "<=", "1/10**4", failure="1/2"),
    also=(
        Statement("recovery", "<=", "1/100", failure="1/2"),
        Statement("sgd-left", ">=", "1", failure="1/2"),
        Statement("mismatch", "<=", "11/10", failure="1/2"),
    ),
    published=(
        Published("At a small b₀, AdaGrad-Norm converges"),
        Published(
            "At a small b₀, coordinate AdaGrad converges",
            but="it first rises steeply, and with full batches it can stall near its start",
        ),
        Published("At a small b₀, both SGDs diverge"),
        Published("At a large b₀, the AdaGrads match constant SGD"),
    ),
    figure=Figure(
        "AdaGrad-Norm converges from every small b₀, where SGD diverges",
        "The squared gradient norm over its starting value, in one run for each b₀, with η = "
        "F(w₀). The times t are the published ones. At a large b₀ the AdaGrads are SGD with "
        "the step size η/b₀.",
        tuple(
            Curves(
                f"{design.capitalize()}, t = {t}",
                f"{design}, *",
                quantity="left",
                only=(f"t == {t}",),
                y_label=r"$\|\nabla F(w_t)\|^2/\|\nabla F(w_0)\|^2$",
                y_limits=(1e-7, 1e5),
            )
            for design, times in (("batch 20", (10, 2000, 5000)), ("full batch", (50, 100, 200)))
            for t in times
        ),
    ),
)
