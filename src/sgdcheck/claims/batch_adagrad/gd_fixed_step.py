"""The first half of Lemma 1.1."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Geometry
from sgdcheck.checking.regimes import INFORMATIVE
from sgdcheck.settings.gradient_descent import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

SOLVED_FOR_THE_TARGET = (
    "The paper gives the number of updates that reach a target, and we solve that for the target."
)

CLAIM = Claim(
    id="gd-fixed-step",
    setting=SETTING,
    source="Ward, Lemma 1.1",
    says="With a step size of at most 1/L, the least squared gradient norm falls like 1/T.",
    statement=Statement(
        "least-gradient", "<=", "2*b*Delta/(eta*T)", when=("b >= eta*L",), assumes=SMOOTH
    ),
    regime=INFORMATIVE,
    credit=SOLVED_FOR_THE_TARGET,
    figure=Figure(
        "The bump is the worst case for gradient descent",
        "Left: a bump built for five iterates is steep wherever one lands, and flatter between "
        "them. Right: the least squared gradient norm at the step size 1/L. A bump built for T "
        "= 20 meets the worst case over all smooth functions there, which PEPit computes.",
        (
            Geometry("The bump, step size 1/L", "sketch, bump", "$w$", "$F(w)$"),
            Curves(
                "Against the bound",
                ("bump", "diabetes, b = 1 ηL", "worst case"),
                per="L*Delta",
                only=("T <= 20",),
                by_case=True,
                y_label=r"$\min_{t<T}\|\nabla F(w_t)\|^2/(L\Delta)$",
                y_limits=(1e-3, 3),
            ),
        ),
        "GD",
        "Lemma 1.1",
        {"worst case": "PEPit's worst case", "diabetes*": "diabetes"},
    ),
)
