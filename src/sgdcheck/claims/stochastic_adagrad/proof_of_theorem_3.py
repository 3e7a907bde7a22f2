"""The proof of Theorem 3, along the lines of Ward, Wu and Bottou's."""

from sgdcheck.checking.proof import Chain, Proof, Step, losses_figure
from sgdcheck.claims.stochastic_adagrad.adagrad_stochastic import CLAIM as THEOREM
from sgdcheck.claims.stochastic_adagrad.adagrad_stochastic import Q
from sgdcheck.settings.stochastic_adagrad import SETTING
from sgdcheck.settings.terms.noisy_adagrad import DELTA, TERMS

_SWAP, _CURVATURE, _TAIL = "swapping the step size", "eta*L/2*R_t", "delta**(3/2)"

EXHIBIT = Proof(
    id="proof-of-theorem-3",
    setting=SETTING,
    says="Where the proof of Theorem 3 loses.",
    terms=TERMS,
    where={"c": "(4*sigma + eta*L)/2", "V": "b0**2 + T*(gamma**2 + sigma**2)", "Q": Q},
    update=Chain(
        "(next - now)/eta",
        (
            Step(
                "<=",
                f"-gain + {_CURVATURE}",
                "smoothness",
                r"The descent lemma, for the update $-\eta g_t/b_{t+1}$.",
            ),
            Step(
                "==",
                f"-(norm**2/guess) + bias + {_CURVATURE}",
                _SWAP,
                r"Add and subtract the same term with $\tilde b_t$, which is known before the "
                r"draw, so that $\mathbb{E}_tg_t=\nabla F(w_t)$ applies.",
            ),
            Step(
                "<=",
                f"-(norm**2/guess) + norm/guess*spread + {_CURVATURE}",
                _SWAP,
                "The lemma above, and the Cauchy-Schwarz inequality for the inner product.",
            ),
            Step(
                "<=",
                f"-(norm**2/guess) + 2*sigma*norm*sqrt(R_t)/guess + {_CURVATURE}",
                _SWAP,
                r"The Cauchy-Schwarz inequality for the expectation, with "
                r"$\mathbb{E}_t(\|g_t-\nabla F(w_t)\|+\sigma)^2\leq4\sigma^2$.",
            ),
            Step(
                "<=",
                "-(norm**2/(2*guess)) + c*R_t",
                _SWAP,
                r"Use $2xy\leq x^2/2+2y^2$ with $x=\|\nabla F(w_t)\|$ and $y=\sigma\sqrt{R_t}$, "
                r"and then $\sigma\leq\tilde b_t$.",
            ),
            Step(
                "<=",
                "-(norm**2/(2*guess)) + c*growth",
                "logarithm",
                r"Use $1-u\leq\log(1/u)$ with $u=b_t^2/b_{t+1}^2$.",
            ),
        ),
    ),
    run=Chain(
        "quantile",
        (
            Step(
                "<=",
                f"least/{_TAIL}",
                "Markov's inequality",
                r"Markov's inequality for $M^{2/3}$.",
            ),
            Step("<=", f"mean/{_TAIL}", "minimum ≤ mean", r"On every run, $M\leq A$."),
            Step(
                "<=",
                f"beta/(T*{_TAIL})*S",
                "Hölder's inequality",
                r"Every $\tilde b_t$ is at most $\beta$, so $A\leq S\beta/T$. Then Hölder's "
                "inequality, with the exponents 3/2 and 3.",
            ),
            Step(
                "<=",
                f"2*beta/(T*{_TAIL})*((F0 - FT)/eta + c*logs)",
                "sum",
                "Take the expectation of line 6, and sum: the values of $F$ and the logarithms "
                "telescope.",
                sums=True,
                in_expectation=True,
            ),
            Step(
                "<=",
                f"2*beta/(T*{_TAIL})*(Delta/eta + c*logs)",
                "lower bound F*",
                r"Use $F(w_T)\geq F^*$.",
            ),
            Step(
                "<=",
                f"2*sqrt(V)/(T*{_TAIL})*(Delta/eta + c*log(V/b0**2))",
                "worst-case γ and σ",
                r"Each update has $\mathbb{E}_t\|g_t\|^2\leq\gamma^2+\sigma^2$, so "
                r"$\mathbb{E}\beta^2$ and $\mathbb{E}b_T^2$ are at most $V$. Jensen's inequality "
                "takes the expectation into the logarithm.",
                in_expectation=True,
            ),
            Step(
                "<=",
                THEOREM.statement.bound.replace(Q, "Q"),
                "printed constants",
                r"Use $\sqrt V\leq b_0+\sqrt T(\gamma+\sigma)$, and enlarge the constants to those "
                "that are printed.",
            ),
        ),
    ),
    figure=losses_figure(
        "Theorem 3",
        "AdaGrad-Norm",
        "Where the proof of Theorem 3 loses",
        f"The measurement is the {1 - DELTA:g}-quantile of the least squared gradient norm, so "
        f"δ = {DELTA}, and η = 1. The bound says nothing until it falls below the dotted line. In "
        "the end it falls no faster than 1/√T, so each factor of 10 delays that a hundredfold.",
        {"long slope": "Long slope, noise ±1, b₀ = 20", "wine Cauchy": "Wine Cauchy, b₀ = 1"},
    ),
)
