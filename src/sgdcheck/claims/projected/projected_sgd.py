"""The lecture's final bound, as an inequality."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.projected_tuned import SETTING
from sgdcheck.settings.shared.projection import LECTURE

CLAIM = Claim(
    id="projected-sgd",
    setting=SETTING,
    source="Kale, section 3",
    says="At the best step size, the mean iterate's expected excess loss falls like 1/√T.",
    statement=Statement("average-excess", "<=", "D*sqrt(G**2 + sigma**2)/sqrt(T)", assumes=LECTURE),
    regime=(),
    parts={"with noise": ("sigma >= G",)},
    figure=Figure(
        "The bound is attained exactly, by the largest coordinate on a ball",
        "The excess loss of the mean iterate, each horizon with its own step size, in units of "
        "D√(G² + σ²). PEPit computes the worst case over all convex Lipschitz functions without "
        "noise. Real data stays well below the bound.",
        tuple(
            Curves(
                title,
                cases,
                per="D*sqrt(G**2 + sigma**2)",
                y_label=r"$(\mathbb{E}f(\bar x_T)-f^*)/(D\sqrt{G^2+\sigma^2})$",
            )
            for title, cases in (
                ("Without noise", ("max of x, *", "worst case")),
                ("Real data", ("diabetes*", "breast*", "digits*")),
            )
        ),
        "projected SGD",
        "the lecture's bound",
        {"worst case": "PEPit's worst case"},
    ),
)
