"""The step from Theorem 1 to Corollary 1.1, which the printed theorem does not support."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.claims.steps.sgd_constant_step import CLAIM as THEOREM
from sgdcheck.settings.shared.errors import THEOREM_1
from sgdcheck.settings.tuned_step import SETTING

CLAIM = Claim(
    id="sgd-tuned-step-proof",
    setting=SETTING,
    source="Ward, from Theorem 1 to Corollary 1.1",
    quote=(
        "Optimizing the step-size η to balance the two error terms results in the following "
        "sharp convergence rate."
    ),
    criterion=True,
    says="At the Corollary's step and budget, Theorem 1's bound is itself at most ε.",
    statement=Statement(
        "distance",
        "<=",
        "eps",
        when=("eps <= eps0",),
        assumes=THEOREM_1,
        left=THEOREM.statement.bound,
    ),
    expected=Verdict.REFUTED,
    erratum=Erratum(
        fault=Fault.GAP,
        printed=(
            "For ε ≤ ε₀/e, Corollary 1.1 follows from Theorem 1. For a larger ε the theorem's two "
            "terms can come close to ε and ε/2 at the Corollary's step and budget, and so give "
            "only 1.5 ε."
        ),
        correction=(
            "The Corollary is true for ε ≤ ε₀. Summing the geometric series only to t multiplies "
            "the theorem's floor by 1 − ρᵗ, where ρ is its rate, and that sharper bound gives ε."
        ),
        corrected_by="sgd-tuned-step",
    ),
    figure=Figure(
        "For ε above ε₀/e, Theorem 1 as printed need not imply Corollary 1.1",
        "Theorem 1's bound at the Corollary's step size and budget, in units of the target, on "
        "rare curvature with L/μ = 1000. It must stay below 1 for the derivation to work. The "
        "less noise there is, the sooner it fails.",
        tuple(
            Curves(
                f"Noise σ = {sigma}",
                f"sweep, σ = {sigma},*",
                x="eps/eps0",
                per="eps",
                log="",
                x_label=r"target $\epsilon/\epsilon_0$",
                y_label=r"bound / $\epsilon$",
            )
            for sigma in (1, 0.01)
        ),
        "SGD",
        "the target ε",
        {"σ*": "Theorem 1 at t = T"},
    ),
)
