"""The remark that with noise 1/b_t is roughly 1/(sigma sqrt t)."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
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
        "The step size falls like 1/√T only if noise remains at the minimiser",
        "AdaGrad-Norm's denominator over σ√T in the median run, with η = b₀ = 1. On least "
        "squares σ is the noise at the minimiser. A consistent system has none there, so σ is "
        "that at the start, and b stops growing.",
        (Curves("", quantity="ratio", guides={"b = σ√T": "1"}),),
        "AdaGrad-Norm",
        names={"additive noise": "soft norm, σ = 1"},
    ),
)
