"""The comparison after Proposition 1.1, from three levels on."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.schedules import SETTING

PIECEWISE = "2*K*(L/mu + 2*sigma2*2**K/(K*mu**2*eps0))"
CONSTANT = "2*K*(L/mu + sigma2*2**K/(mu**2*eps0))"

CLAIM = Claim(
    id="piecewise-beats-constant",
    setting=SETTING,
    source="Ward, after Proposition 1.1",
    says=(
        "With noise and at least three levels, the piecewise budget T is below the constant "
        "step size's T′."
    ),
    statement=Statement("stages", "<", CONSTANT, when=("K >= 3", "sigma2 > 0"), left=PIECEWISE),
    figure=Figure(
        "From three levels on, the piecewise budget is the smaller",
        "The paper's two budgets for the error ε₀/2ᴷ, as a ratio. Where noise dominates, it is "
        "2/K.",
        (
            Curves(
                "",
                ("unit constants, *", "Gaussian, *", "diabetes, *"),
                per=CONSTANT,
                log="",
                y_label="ratio of budgets, $T/T'$",
            ),
        ),
        "piecewise",
        "equal budgets",
    ),
)
