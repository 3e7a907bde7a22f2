"""The remark that adaptive methods are significantly more robust to the step."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.robustness import SETTING

CLAIM = Claim(
    id="adaptive-robustness",
    setting=SETTING,
    source="Ward, section 1.3",
    quote=(
        "… Adagrad [7,21], RMSprop, and Adam [18], which are significantly more robust to the "
        "step-size schedule."
    ),
    says=(
        "An adaptive method works over a range of step sizes at least ten times as wide as SGD's."
    ),
    statement=Statement("gain", ">=", "10", failure="1/2"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "Adaptive methods fail more gently, but under noise few more step sizes work",
        "The excess loss left after 2000 updates in the median run, over its starting value. A "
        "step size works if it ends below the dotted line. Without noise at the minimiser, both "
        "AdaGrads work for every large η.",
        tuple(
            Curves(
                name.capitalize(),
                f"{name}, *",
                quantity="left",
                guides={"our threshold": "goal"},
                y_limits=(1e-4, 1e2),
            )
            for name in ("diabetes", "Gaussian consistent")
        ),
    ),
)
