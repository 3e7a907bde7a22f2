"""The proof of Lemma 1.1."""

from sgdcheck.checking.proof import Chain, Proof, Step, losses_figure
from sgdcheck.claims.batch_adagrad.gd_fixed_step import CLAIM as THEOREM
from sgdcheck.settings.gradient_descent import SETTING
from sgdcheck.settings.terms.descent import TERMS

MINIMUM = Step("<=", "mean", "minimum ≤ mean", "A minimum is at most the mean.")
LOWER_BOUND = "lower bound F*"

EXHIBIT = Proof(
    id="proof-of-lemma-1-1",
    setting=SETTING,
    says="Where the proof of Lemma 1.1 loses.",
    terms=TERMS,
    where={"s": "eta/b"},
    update=Chain(
        "next",
        (
            Step(
                "<=",
                "now - s*gradient + L*s**2/2*gradient",
                "smoothness",
                r"An $L$-smooth function has $F(v)\leq F(w)+\langle\nabla F(w),v-w\rangle"
                r"+\frac L2\|v-w\|^2$. This is the descent lemma; here $v-w=-s\nabla F(w_t)$.",
            ),
            Step("<=", "now - s/2*gradient", "step below 1/L", r"By hypothesis, $sL\leq1$."),
        ),
    ),
    run=Chain(
        "least",
        (
            MINIMUM,
            Step(
                "<=",
                "2*(F0 - FT)/(s*T)",
                "sum",
                "Sum line 2 over the updates: the values of $F$ telescope.",
                sums=True,
            ),
            Step("<=", THEOREM.statement.bound, LOWER_BOUND, r"Use $F(w_T)\geq F^*$."),
        ),
    ),
    figure=losses_figure(
        "Lemma 1.1",
        "GD",
        "Where the proof of Lemma 1.1 loses",
        "The bump has the same gradient at every iterate and has spent all its height at the last, "
        "so smoothness is its only loss. On real data the first gradients dominate the mean.",
        {"bump": "Bump, step size 1/L", "diabetes Cauchy": "Diabetes Cauchy, step size 1/(2L)"},
    ),
)
