"""The proof of Theorem 1, after Needell, Srebro and Ward."""

from sgdcheck.checking.proof import Chain, Proof, Step, losses_figure
from sgdcheck.claims.steps.sgd_constant_step import CLAIM as THEOREM
from sgdcheck.claims.steps.sgd_constant_step import RATE
from sgdcheck.settings.constant_step import SETTING
from sgdcheck.settings.terms.strongly_convex import TERMS

EXHIBIT = Proof(
    id="proof-of-theorem-1",
    setting=SETTING,
    says="Where the proof of Theorem 1 loses.",
    terms=TERMS,
    where={"rho": RATE},
    discount="rho",
    update=Chain(
        "next",
        (
            Step(
                "==",
                "error - 2*eta*slope + eta**2*moment",
                "expansion",
                r"Expand the square of $e_{t+1}=e_t-\eta g_t$, and use "
                r"$\mathbb{E}_tg_t=\nabla F(w_t)$.",
            ),
            Step(
                "<=",
                "error - 2*eta*slope + 2*eta**2*change + 2*eta**2*sigma2",
                "splitting off the noise",
                r"Write $g_t=(g_t-g_t^*)+g_t^*$, and use $\|a+b\|^2\leq2\|a\|^2+2\|b\|^2$ and "
                r"$\mathbb{E}_t\|g_t^*\|^2=\sigma^2$.",
            ),
            Step(
                "<=",
                "error - 2*eta*(1 - eta*L)*slope + 2*eta**2*sigma2",
                "co-coercivity",
                r"A convex, $L$-smooth component has $\|g_t-g_t^*\|^2\leq L\langle e_t,g_t-g_t^*"
                r"\rangle$, and $\mathbb{E}_tg_t^*=\nabla F(w^*)=0$.",
            ),
            Step(
                "<=",
                "rho*error + 2*eta**2*sigma2",
                "strong convexity",
                r"Strong convexity gives $\langle e_t,\nabla F(w_t)\rangle\geq\mu\|e_t\|^2$. This "
                r"is where $\eta L<1$ is needed, for the sign of the factor in front.",
            ),
        ),
    ),
    run=Chain(
        "distance",
        (
            Step(
                "<=",
                "rho**t*eps0 + 2*eta**2*sigma2*(1 - rho**t)/(1 - rho)",
                "recursion",
                r"Take the expectation of line 4 over all draws, and apply it $t$ times. Since "
                r"$\mu\leq L$, the factor $\rho$ lies in $[1/2,1)$.",
                sums=True,
                in_expectation=True,
            ),
            Step(
                "<=",
                THEOREM.statement.bound.replace(RATE, "rho"),
                "infinite series",
                r"Replace $1-\rho^t$ by 1, and put in $1-\rho=2\eta\mu(1-\eta L)$.",
            ),
        ),
    ),
    figure=losses_figure(
        "Theorem 1",
        "SGD",
        "Where the proof of Theorem 1 loses",
        "Both runs have ηL = 1/2. Rare curvature meets co-coercivity and strong convexity with "
        "equality, so only the split of the noise is left. On real data strong convexity loses "
        "too, since most of the error lies in directions that curve more than μ says.",
        {"rare curvature": "Rare curvature", "wine": "Wine"},
    ),
)
