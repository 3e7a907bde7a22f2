"""Theorem 3's source, which has 4 for 2 sqrt 2 and a second bound, on the same runs."""

from dataclasses import replace

from sgdcheck.checking.claim import Claim
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.stochastic_adagrad.adagrad_stochastic import CLAIM as THEOREM_3
from sgdcheck.claims.stochastic_adagrad.adagrad_stochastic import HALF, Q, bound, terms
from sgdcheck.settings.stochastic_adagrad import SETTING

_NOISE = "4*(gamma + sigma)/sqrt(T)"
_SECOND = f"(8*{Q}/delta + 2*b0)*4*{Q}/(T*delta) + 8*{Q}*sigma/(delta**(3/2)*sqrt(T))"

CLAIM = Claim(
    id="adagrad-stochastic-jmlr",
    setting=SETTING,
    source="Ward, Wu and Bottou (2020), Theorem 2.1",
    says="The least squared gradient is below each of the journal version's two bounds.",
    statement=replace(THEOREM_3.statement, bound=bound(_NOISE)),
    also=(replace(THEOREM_3.statement, bound=_SECOND),),
    regime=THEOREM_3.regime,
    parts=terms(_NOISE),
    figure=Figure(
        "The journal's two bounds are as far from the runs as Theorem 3",
        "The median of the least squared gradient norm, so that δ = 1/2, with η = 1. The "
        "second bound is the larger here, although it shrinks with the noise.",
        (
            Curves(
                "Long slope",
                "long slope",
                only=HALF,
                bounds={"the journal's second bound": _SECOND},
                guides={"its value at the start": "first"},
            ),
        ),
        "AdaGrad-Norm",
        "Theorem 3, as in the journal",
        {"?*": "AdaGrad-Norm"},
    ),
)
