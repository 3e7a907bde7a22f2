"""The remark that with noise 1/b_t is roughly 1/(sigma sqrt t)."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Margins
from sgdcheck.settings.step_decay import SETTING

CLAIM = Claim(
    id="adagrad-step-decay",
    setting=SETTING,
    source="Ward, before Theorem 3",
    quote=(
        "… the step-size decreases to zero in the stochastic setting, roughly at the rate of "
        r"$\frac{1}{b_t} \approx \frac{1}{\sigma\sqrt{t}}$."
    ),
    says="After 100,000 updates, b_T is within a factor 1.25 of σ√T.",
    statement=Statement("factor", "<=", "5/4", failure="1/2"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "The step falls like 1/√T only if noise remains at the minimiser",
        (Curves("Along the run", quantity="ratio", guides={"predicted": "1"}), Margins()),
    ),
)
