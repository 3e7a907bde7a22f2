"""The lecture's proof for projected SGD."""

from sgdcheck.checking.proof import Chain, Proof, Step, losses_figure
from sgdcheck.claims.projected.projected_sgd_any_step import CLAIM as THEOREM
from sgdcheck.settings.projected_any_step import SETTING
from sgdcheck.settings.terms.projected import TERMS

_PROGRESS = "(now - next)/(2*eta)"

EXHIBIT = Proof(
    id="proof-of-projected-sgd",
    setting=SETTING,
    says="Where the proof for projected SGD loses.",
    terms=TERMS,
    update=Chain(
        "excess",
        (
            Step("<=", "slope", "convexity", "A convex function lies above its tangent at $x_t$."),
            Step(
                "==",
                "(now - stepped)/(2*eta) + eta/2*moment",
                "expansion",
                r"Expand the square of $y_{t+1}-x^*=x_t-x^*-\eta g_t$, and use "
                r"$\mathbb{E}_tg_t=\nabla f(x_t)$.",
            ),
            Step(
                "<=",
                f"{_PROGRESS} + eta/2*moment",
                "projection",
                "Projecting onto a convex set takes a point no further from any point of the set.",
            ),
            Step(
                "<=",
                f"{_PROGRESS} + eta/2*(gradient + sigma**2)",
                "variance ≤ σ²",
                r"The second moment is the squared mean plus the variance, which is at most "
                r"$\sigma^2$.",
            ),
            Step(
                "<=",
                f"{_PROGRESS} + eta/2*(G**2 + sigma**2)",
                "gradient ≤ G",
                r"By hypothesis, $\|\nabla f(x_t)\|\leq G$.",
            ),
        ),
    ),
    run=Chain(
        "average",
        (
            Step("<=", "mean", "Jensen's inequality", "Jensen's inequality, since $f$ is convex."),
            Step(
                "<=",
                "(D**2 - distance)/(2*eta*T) + eta/2*(G**2 + sigma**2)",
                "sum",
                "Take the expectation of line 5, and average over the updates: the distances "
                "telescope.",
                sums=True,
                in_expectation=True,
            ),
            Step("<=", THEOREM.statement.bound, "last distance", "Drop the last distance."),
        ),
    ),
    figure=losses_figure(
        "the lecture's bound",
        "projected SGD",
        "Where the proof for projected SGD loses",
        "Each step size is the best for the last horizon. On |x| the lines about one update lose "
        "next to nothing, and what is left is Jensen's inequality: the iterates straddle the "
        "minimiser, so their mean is far better than they are.",
        {"|x|": "|x|, noise ±0.7", "diabetes in a box": "Diabetes in a box"},
    ),
)
