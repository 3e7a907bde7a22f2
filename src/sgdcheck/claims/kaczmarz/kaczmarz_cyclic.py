"""Von Neumann's and Halperin's theorem, with a finite criterion for the limit."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.kaczmarz_cyclic import SETTING

_CONSISTENT = (Fact.CONSISTENT, Fact.STRONGLY_CONVEX)

CLAIM = Claim(
    id="kaczmarz-cyclic",
    setting=SETTING,
    source="Ward, (1.7)",
    quote=(
        "… Halperin later extended von Neumann's convergence result to arbitrarily many "
        "hyperplanes …"
    ),
    criterion=True,
    says=(
        "A limit cannot be observed, so we ask that on a consistent system the error never "
        "grow, and that 1000 sweeps take it below 10⁻¹² of its start."
    ),
    statement=Statement("distance", "<=", "before", assumes=_CONSISTENT),
    also=(Statement("distance", "<=", "eps0/10**12", when=("t >= 1000*n",), assumes=_CONSISTENT),),
    figure=Figure(
        "Cyclic projections converge on a consistent system, and only there",
        "The squared error against sweeps through the rows. With the real targets of the "
        "diabetes data no point lies on every hyperplane, and the error stays near its start.",
        tuple(
            Curves(
                name.capitalize(),
                name,
                x="t/n",
                per="eps0",
                bound=False,
                x_label="sweeps $t/n$",
                y_label=r"$\|w_t-w^*\|^2/\epsilon_0$",
                y_limits=(1e-8, 30),
            )
            for name in ("fan", "diabetes consistent", "diabetes")
        ),
        names={"*": "cyclic Kaczmarz"},
    ),
)
