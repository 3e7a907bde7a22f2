"""Robbins and Monro's theorem. A limit cannot be observed, so the criterion is finite."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.root_finding import SETTING

_GOAL = "eps0/1000"

CLAIM = Claim(
    id="robbins-monro",
    setting=SETTING,
    source="Ward, (1.4) and (1.5)",
    quote=("… Robbins, Monro, and Blum showed that algorithm (1.4) converges with probability 1 …"),
    criterion=True,
    says=(
        "A limit cannot be observed, so we ask that steps with an infinite sum and a finite sum"
        " of squares keep the squared error below a thousandth of its start, from 10,000 "
        "updates on."
    ),
    statement=Statement("distance", "<=", _GOAL, when=("t >= 10000",), failure="1/10"),
    figure=Figure(
        "Steps that meet both conditions arrive; summable and constant ones do not",
        (
            *(
                Curves(name.capitalize(), f"{name}, *")
                for name in ("scalar", "rotating field", "median of diabetes")
            ),
            Margins(),
        ),
    ),
)
