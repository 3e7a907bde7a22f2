"""The remark that Corollary 1.1's rate cannot really be improved with a fixed step."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Image, Margins
from sgdcheck.settings.schedules import SETTING

CLAIM = Claim(
    id="fixed-step-unimprovable",
    setting=SETTING,
    source="Ward, after Corollary 1.1",
    says="No constant step arrives more than ten times sooner than the Corollary's budget.",
    statement=Statement("best", ">=", "T/10"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "The budget is near the best on hard problems, and far above it on ordinary ones",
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
                ratio="best / criterion",
            ),
            Margins(),
        ),
    ),
)
