"""What holds near a wide network's start: a Polyak-Lojasiewicz inequality."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.networks.wide_network_linear import WIDE
from sgdcheck.settings.wide_network import SETTING

CLAIM = Claim(
    id="wide-network-pl",
    setting=SETTING,
    source="Ward, after Proposition 1.1",
    criterion=True,
    says=(
        "Along a wide network's run, the squared gradient is at least the loss times the first "
        "kernel's smallest eigenvalue."
    ),
    statement=Statement("gradient", ">=", "lambda0*F", when=WIDE),
    figure=Figure(
        "A wide network's gradient stays large while its loss does",
        "The squared gradient norm against the loss along gradient descent, at 1024 hidden "
        "units; training runs from right to left. It stays above the loss times λ₀, the least "
        "eigenvalue of the first tangent kernel.",
        tuple(
            Curves(name.capitalize(), f"{name}, width 1024", x="F", x_label="loss $F(w_t)$")
            for name in ("diabetes", "breast cancer", "digits")
        ),
        "GD",
        "our criterion, λ₀F",
        {"width*": "GD"},
    ),
)
