"""The third headline comparison."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Curves, Figure, Table
from sgdcheck.settings.noisy_race import SETTING

_ACROSS = (("T", "sigma == 1", "σ = 1"), ("sigma", "T == last", "the longest run"))

EXHIBIT = Exhibit(
    id="tuned-against-adaptive",
    setting=SETTING,
    says=(
        "Squared gradients on nonconvex log wells in 50 dimensions, for the median run. The long "
        "step is 1/L and the short one 1/30 of the tuned step; AdaGrad has η = b₀ = 1 throughout."
    ),
    figure=Figure(
        "Untuned AdaGrad catches up with the tuned step; too long a step stalls",
        tuple(
            Curves(
                f"{title}, at {words}",
                "log wells",
                x=x,
                quantity=quantity,
                only=(fixed,),
                rates=x == "T",
            )
            for title, quantity in (
                ("Time average", "mean-gradient"),
                ("Minimum", "least-gradient"),
            )
            for x, fixed, words in _ACROSS
        ),
        Table(
            "The median run's time-averaged squared gradient on log wells.",
            "mean-gradient",
            ("sigma", "T"),
            "log wells",
        ),
    ),
)
