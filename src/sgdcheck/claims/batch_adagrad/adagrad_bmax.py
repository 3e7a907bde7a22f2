"""Theorem 2's limit on b_t, with a formula for each of its cases."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.regimes import dominant
from sgdcheck.settings.batch_adagrad import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

_LOGARITHM, _HEIGHT = "2*eta*L*(1 + log(eta*L/b0))", "2*Delta/eta"

CLAIM = Claim(
    id="adagrad-bmax",
    setting=SETTING,
    source="Ward, Theorem 2",
    says="The step size's denominator stays bounded, so the step size does not die away.",
    statement=Statement(
        "b", "<=", f"{_LOGARITHM} + {_HEIGHT}", when=("b0 < eta*L",), assumes=SMOOTH
    ),
    also=(Statement("b", "<=", "b0 + 2*Delta/eta", when=("b0 >= eta*L",), assumes=SMOOTH),),
    regime=(),
    parts={"logarithmic term": (dominant(_LOGARITHM),), "Δ term": (dominant(_HEIGHT),)},
    credit="The limit for b₀ ≥ ηL is not in the text: it is the one that case 1's rate uses.",
    figure=Figure(
        "AdaGrad's denominator stays below its limit",
        "The denominator of the step size along the run, with η = 1. The ladder is a bump that "
        "lets it climb to ηL on tiny gradients while F rises, and then makes it pay for the way "
        "down: that is why the limit needs its logarithm.",
        tuple(
            Curves(title, name, per="eta*L", y_label=r"$b_T/(\eta L)$", y_limits=(0.01, 100))
            for title, name in (("Ladder", "ladder*"), ("Diabetes", "diabetes, b₀ = 0.*"))
        ),
        "AdaGrad-Norm",
        "Theorem 2",
        {"ladder*": "b₀ = 2⁻⁴⁰ ηL"},
    ),
)
