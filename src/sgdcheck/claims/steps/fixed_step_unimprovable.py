"""The remark that Corollary 1.1's rate cannot really be improved with a fixed step."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Image, Margins
from sgdcheck.settings.schedules import SETTING

CLAIM = Claim(
    id="fixed-step-unimprovable",
    setting=SETTING,
    source="Ward, after Corollary 1.1",
    quote=(
        "While this convergence rate cannot really be improved in the setting where the "
        "stepsize is fixed …"
    ),
    says=(
        "No constant step meets the target more than ten times sooner than the Corollary's "
        "budget. The paper speaks of the worst case, and we try single problems."
    ),
    statement=Statement("best", ">=", "T/10"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "On ordinary problems a longer step than the Corollary's is far faster",
        (
            Curves(
                "As the target falls",
                "*, K = *",
                per="T",
                log="y",
                y_label="best constant step / budget $T$",
            ),
            Image(
                "Rare curvature, K = 6",
                "map *",
                "best",
                x="L/mu",
                y="sigma2/(mu**2*eps0)",
                value="10*value/T",
                ratio="best / our criterion",
            ),
            Margins(),
        ),
    ),
)
