"""A proof of both cases of Theorem 2 by one potential. It is ours, and not the paper's."""

from sgdcheck.checking.proof import Chain, Proof, Step, losses_figure
from sgdcheck.claims.batch_adagrad.adagrad_batch_large_b0 import CLAIM as CASE_1
from sgdcheck.claims.batch_adagrad.adagrad_batch_small_b0 import CLAIM as CASE_2
from sgdcheck.claims.batch_adagrad.proof_of_lemma_1_1 import LOWER_BOUND, MINIMUM
from sgdcheck.settings.batch_adagrad import SETTING
from sgdcheck.settings.terms.descent import TERMS

_ROUNDED = "printed constants"

EXHIBIT = Proof(
    id="proof-of-theorem-2",
    setting=SETTING,
    says="Where a proof of Theorem 2 loses.",
    terms=TERMS,
    update=Chain(
        "(next - now)/eta",
        (
            Step(
                "<=",
                "-(gradient*(2*b_next - eta*L)/(2*b_next**2))",
                "smoothness",
                r"The descent lemma, with the step size $\eta/b_{t+1}$.",
            ),
            Step(
                "<=",
                "Phi_t - Phi_next",
                "potential",
                r"Put in $\|\nabla F(w_t)\|^2=b_{t+1}^2-b_t^2$, and use the lemma above.",
            ),
        ),
    ),
    run=Chain(
        "least",
        (
            MINIMUM,
            Step(
                "==", "(b_T**2 - b0**2)/T", "accumulator", "AdaGrad has added these very terms up."
            ),
            Step("<=", "(Phi_T**2 - b0**2)/T", "b ≤ Φ(b)", r"Everywhere, $b\leq\Phi(b)$."),
            Step(
                "<=",
                "((Phi_0 + (F0 - FT)/eta)**2 - b0**2)/T",
                "sum",
                r"By line 2, $F(w_t)/\eta+\Phi(b_t)$ never rises.",
                sums=True,
            ),
            Step("<=", "((Phi_0 + Delta/eta)**2 - b0**2)/T", LOWER_BOUND, r"Use $F(w_T)\geq F^*$."),
            Step(
                "<=",
                CASE_1.statement.bound,
                _ROUNDED,
                r"In case 1, $\Phi(b_0)=b_0$, so the numerator of line 7 is "
                r"$\frac\Delta\eta(2b_0+\frac\Delta\eta)$. Enlarge it, and replace $T$ by $T-1$.",
                when=("b0 >= eta*L",),
            ),
            Step(
                "<=",
                CASE_2.statement.bound,
                _ROUNDED,
                r"In case 2, go on from line 7 with $\Phi(b_0)=\eta L(1+\log(\eta L/b_0))$. Then "
                r"$\Phi(b_0)+\Delta/\eta$ is at most twice the bracket that is squared here.",
                when=("b0 < eta*L",),
            ),
        ),
    ),
    figure=losses_figure(
        "Theorem 2",
        "AdaGrad-Norm",
        "Where a proof of Theorem 2 loses",
        "Both runs have η = 1; the left is in case 1, and the right in case 2. "
        "The top band is what the printed bound adds to the one that this "
        "proof reaches. In case 2 the potential pays for the worst rise of F that L allows.",
        {
            "bump": "Bump, b₀ = ηL",
            "diabetes Cauchy": "Diabetes Cauchy, b₀ = ηL/10",
        },
    ),
)
