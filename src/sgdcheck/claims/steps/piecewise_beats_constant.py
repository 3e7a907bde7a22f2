"""The comparison after Proposition 1.1, from three stages on."""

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
        "With noise and at least three stages, the piecewise budget T is below the constant "
        "step's T′."
    ),
    statement=Statement("stages", "<", CONSTANT, when=("K >= 3", "sigma2 > 0"), left=PIECEWISE),
    figure=Figure(
        "From three stages on, the piecewise budget is the smaller",
        (
            Curves(
                "The printed budgets: T under T′",
                ("unit constants, *", "Gaussian, *", "diabetes, *"),
                log="y",
                y_label="updates",
            ),
            Curves(
                "Measured arrivals, with all constants 1",
                "unit constants, *",
                quantity="race",
                series="*[te]",
                log="y",
            ),
        ),
    ),
)
