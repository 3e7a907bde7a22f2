"""The first half of Lemma 1.1."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.checking.regimes import INFORMATIVE
from sgdcheck.settings.gradient_descent import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

CLAIM = Claim(
    id="gd-fixed-step",
    setting=SETTING,
    source="Ward, Lemma 1.1",
    says="With a step of at most 1/L, the least squared gradient falls like 1/T.",
    statement=Statement(
        "least-gradient", "<=", "2*b*Delta/(eta*T)", when=("b >= eta*L",), assumes=SMOOTH
    ),
    regime=INFORMATIVE,
    credit="The printed number of steps is solved for ε here.",
    figure=Figure(
        "The bump attains the worst case, about two thirds of the bound",
        (
            Curves(
                "At the step 1/L",
                ("worst case", "bump", "diabetes, b = 1 ηL"),
                per="L*Delta",
                only=("T <= 20",),
                by_case=True,
                y_label=r"least squared gradient / $L\Delta$",
            ),
            Curves("Diabetes with the nonconvex Cauchy loss", "diabetes Cauchy, *"),
            Margins(),
        ),
    ),
)
