"""Gradient descent comes to rest, and Nesterov's Theorem 2.1.14 says how fast."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.convex_descent import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

_HYPOTHESES = (*SMOOTH, Fact.CONVEX, Fact.MINIMISER)
# A limit cannot be observed. At rest means that the second half of the run barely moves.
AT_REST = Statement(
    "drift", "<=", "stride/1000", when=("T == last", "eta < 2/L"), assumes=_HYPOTHESES
)

CLAIM = Claim(
    id="gd-convex",
    setting=SETTING,
    source="Ward, after (1.3)",
    credit=(
        "Ward gives no formula. The rate is Nesterov's (Theorem 2.1.14), and the threshold for "
        "rest is ours."
    ),
    says=(
        "With a step size below 2/L, gradient descent converges on a smooth convex function "
        "that has a minimiser."
    ),
    statement=Statement(
        "excess",
        "<=",
        "2*Delta*eps0/(2*eps0 + T*eta*(2 - eta*L)*Delta)",
        when=("eta < 2/L",),
        assumes=_HYPOTHESES,
    ),
    also=(AT_REST,),
    figure=Figure(
        "Below the step size 2/L, gradient descent converges",
        "The excess loss of gradient descent, over its starting value. The bound falls like "
        "1/T. Each of these functions is strongly convex near its minimiser, so the runs end by "
        "falling much faster.",
        tuple(
            Curves(title, name, per="Delta", y_label=r"$(F(w_T)-F^*)/\Delta$", y_limits=(1e-6, 3))
            for title, name in (
                ("Soft norm, ηL = 1", "soft*"),
                ("Diabetes, ηL = 1.9", "diabetes*"),
                ("Breast cancer, ηL = 1", "breast*"),
            )
        ),
        "GD",
        "Nesterov's bound",
        {"?*": "GD"},
    ),
)
