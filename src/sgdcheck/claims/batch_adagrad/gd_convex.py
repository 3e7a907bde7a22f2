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
        "With a step below 2/L, gradient descent converges on a smooth convex function that has a "
        "minimiser."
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
        "Below the step 2/L, gradient descent comes to rest at a minimiser",
        (
            Curves(
                "The excess loss",
                ("soft*", "diabetes*", "breast*"),
                per="Delta",
                y_label=r"excess loss / $\Delta$",
            ),
            Curves(
                "The second half of the run",
                ("soft*", "diabetes*", "breast*"),
                quantity="drift",
                per="stride",
                guides={"our threshold": AT_REST.bound},
                bound=False,
                y_label="distance moved / first update",
            ),
        ),
    ),
)
