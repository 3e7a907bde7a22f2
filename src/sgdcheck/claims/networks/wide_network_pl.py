"""What holds near a wide network's start: a Polyak-Lojasiewicz inequality."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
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
        (
            Curves("At width 1024", "*, width 1024", x="F", by_case=True, x_label="loss $F(w_t)$"),
            Margins(),
        ),
    ),
)
