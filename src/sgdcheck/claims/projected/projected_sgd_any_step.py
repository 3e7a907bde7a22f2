"""The lecture's averaged display, and Jensen's step from it to the mean iterate."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.regimes import dominant
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.projected_any_step import SETTING
from sgdcheck.settings.shared.projection import LECTURE

_START, _STEP = "D**2/(2*eta*T)", "eta*(G**2 + sigma**2)/2"

CLAIM = Claim(
    id="projected-sgd-any-step",
    setting=SETTING,
    source="Kale, section 3",
    says=(
        "At any step size, the mean excess loss is at most a term that falls like 1/T plus one "
        "that grows with the step size."
    ),
    statement=Statement("mean-excess", "<=", f"{_START} + {_STEP}", assumes=LECTURE),
    also=(Statement("jensen", "<=", "0", assumes=(Fact.CONVEX,)),),
    regime=(),
    parts={"1/T term": (dominant(_START),), "step term": (dominant(_STEP),)},
    figure=Figure(
        "The bound is all but attained by |x| with Gaussian noise",
        "The excess loss, averaged over the iterates and the runs. The first term of the bound "
        "falls like 1/T, down to a floor that grows with the step size. On the right, η* is the "
        "best step size for T = 64.",
        (
            Curves("|x| with Gaussian noise", "|x| far*"),
            Curves("Breast cancer in a ball", "breast*"),
        ),
        "projected SGD",
        "the lecture's bound",
        {"|x|*": "η = 0.5"},
        shared=False,
    ),
)
