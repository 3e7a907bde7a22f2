"""The remark that Corollary 1.1's rate cannot really be improved with a fixed step."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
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
        "On ordinary problems a longer step size than the Corollary's is far faster",
        "The exact hitting time of the best constant step size, over Corollary 1.1's budget. "
        "The Corollary must allow for the worst problem with the given constants, and real data "
        "is far from that.",
        (
            Curves(
                "",
                ("unit constants, *", "L/μ = 100, *", "Gaussian, *", "diabetes, *"),
                per="T",
                log="y",
                y_label="best hitting time / budget $T$",
            ),
        ),
        "SGD",
        "our criterion",
    ),
)
