"""Theorem 2, case 1, solved for the least epsilon that the printed T guarantees."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import INFORMATIVE
from sgdcheck.settings.batch_adagrad import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

CLAIM = Claim(
    id="adagrad-batch-large-b0",
    setting=SETTING,
    source="Ward, Theorem 2, case 1",
    says="From b₀ ≥ ηL, AdaGrad's least squared gradient falls like 1/T.",
    statement=Statement(
        "least-gradient",
        "<=",
        "2*Delta*(b0 + 2*Delta/eta)/(eta*(T - 1))",
        when=("b0 >= eta*L", "T >= 2"),
        assumes=SMOOTH,
    ),
    regime=INFORMATIVE,
    credit="The printed number of steps is solved for ε here.",
    figure=Figure(
        "From a large b₀, the bump reaches two thirds of the bound",
        (
            Curves("The bump, built to be slow", "steep bump, large*"),
            Curves("Diabetes", ("diabetes, b₀ = 1 ηL", "diabetes, b₀ = 10 ηL")),
            Margins(),
        ),
    ),
)
