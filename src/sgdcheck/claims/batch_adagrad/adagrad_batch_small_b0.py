"""Theorem 2, case 2, solved for the least epsilon that the printed T guarantees."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import INFORMATIVE
from sgdcheck.settings.batch_adagrad import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

CLAIM = Claim(
    id="adagrad-batch-small-b0",
    setting=SETTING,
    source="Ward, Theorem 2, case 2",
    says="From any smaller b₀ it still falls like 1/T.",
    statement=Statement(
        "least-gradient",
        "<=",
        "((eta*L)**2 - b0**2 + 4*(Delta/eta + (3/4 + log(eta*L/b0))*eta*L)**2)/(T - 1)",
        when=("b0 < eta*L", "T >= 2"),
        assumes=SMOOTH,
    ),
    regime=INFORMATIVE,
    credit="The printed number of steps is solved for ε here.",
    figure=Figure(
        "AdaGrad converges however small b₀ is",
        (
            Curves("The bump, built to be slow", "steep bump, small*"),
            Curves("Diabetes", "diabetes, b₀ = 0.*"),
            Margins(),
        ),
    ),
)
