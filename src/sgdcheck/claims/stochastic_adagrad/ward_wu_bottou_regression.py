"""Ward, Wu and Bottou's regression experiment, at its published size."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.regression_experiment import SETTING

CLAIM = Claim(
    id="ward-wu-bottou-regression",
    setting=SETTING,
    source="Ward, Wu and Bottou (2020), section 5.1",
    says=(
        "At a small b₀ both AdaGrads converge and both SGDs diverge; at a large one the AdaGrads "
        "match constant SGD. Converging means falling from each reading to the next: coordinate "
        "AdaGrad first rises so far that it ends near its start."
    ),
    statement=Statement("adagrad-change", "<", "1", failure="1/2"),
    also=(
        Statement("sgd-left", ">=", "1", failure="1/2"),
        Statement("mismatch", "<=", "11/10", failure="1/2"),
    ),
    published=(
        "At a small b₀, both AdaGrads converge",
        "At a small b₀, both SGDs diverge",
        "At a large b₀, the AdaGrads match constant SGD",
    ),
    figure=Figure(
        "AdaGrad-Norm converges from every small b₀, where SGD diverges",
        tuple(
            Curves(
                f"{design.capitalize()}, after {t} updates",
                f"{design}, *",
                quantity="left",
                only=(f"t == {t}",),
                y_limits=(1e-16, 1e9),
            )
            for times in ((10, 50), (2000, 100), (5000, 200))
            for design, t in zip(("batch 20", "full batch"), times, strict=True)
        ),
    ),
)
