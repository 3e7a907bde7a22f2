"""The remark that a wide network behaves like a linear system."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.wide_network import SETTING

WIDE = ("width >= 1024",)

CLAIM = Claim(
    id="wide-network-linear",
    setting=SETTING,
    source="Ward, after Proposition 1.1",
    quote=(
        "While it is an active area of research to try and understand the extent to which "
        "overparameterized neural networks remain similar to linear systems in regimes where "
        "neural networks are most powerful in practice, there is evidence that "
        "points to a strong connection."
    ),
    says=(
        "From 1024 hidden units on, the kernel and the residuals stay within 10% of the "
        "linearised model's, and the loss falls linearly."
    ),
    statement=Statement("drift", "<=", "1/10", when=WIDE),
    also=(
        Statement("departure", "<=", "1/10", when=WIDE),
        Statement("loss", "<=", "(1 - eta*lambda0/2)**t*Delta", when=(*WIDE, "t >= 1")),
    ),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "The wider the network, the more linear its training",
        "Gradient descent on 32 rows of three data sets. Left: how far the tangent kernel K "
        "moves during training. Right: how far the residuals r get from those of the linearised "
        "model. The criterion applies from 1024 hidden units on.",
        (
            Curves("The kernel", "*, width *"),
            Curves("The residuals", "*, width *", quantity="departure"),
        ),
        "GD",
        "our criterion",
    ),
)
