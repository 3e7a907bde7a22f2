"""The second half of Lemma 1.1: a statement of existence."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Geometry
from sgdcheck.settings.gradient_descent import SETTING
from sgdcheck.settings.shared.gradients import SMOOTH

CLAIM = Claim(
    id="gd-diverges",
    setting=SETTING,
    source="Ward, Lemma 1.1",
    says=(
        "With a step size of 2/L or more there is a smooth function on which the gradient never "
        "shrinks."
    ),
    statement=Statement("gradient", ">=", "first", when=("b <= eta*L/2",), assumes=SMOOTH),
    kind="exists",
    figure=Figure(
        "A parabola oscillates at the step size 2/L, and diverges beyond it",
        "Left: each update crosses the minimiser and lands higher up. Right: the squared "
        "gradient on the same parabola, for step sizes on either side of 2/L.",
        (
            Geometry("w²/2, step size 2.25/L", "sketch, parabola", "$w$", "$F(w)$"),
            Curves(
                "Three step sizes",
                tuple(f"parabola, b = {b} ηL" for b in (0.6, 0.5, 0.4)),
                only=("T <= 12",),
                log="y",
                bound=False,
            ),
        ),
        "GD",
        names={"*0.6*": "step size 1.67/L", "*0.5*": "2/L", "*0.4*": "2.5/L"},
    ),
)
