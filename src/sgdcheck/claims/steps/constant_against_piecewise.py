"""The first headline comparison."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Curves, Figure, Table
from sgdcheck.settings.schedules import SETTING

_PROBLEMS = {"All constants 1": "unit constants", "Diabetes": "diabetes"}

EXHIBIT = Exhibit(
    id="constant-against-piecewise",
    setting=SETTING,
    says=(
        "Exact expected errors under the two prescribed schedules and the best constant step, for "
        "the target ε₀/1024, and the updates that each needs as the target falls."
    ),
    figure=Figure(
        "Piecewise steps arrive sooner than the prescribed constant step",
        (
            *(
                Curves(
                    title,
                    f"{name}, K = 10",
                    x="t",
                    quantity="distance",
                    per="eps0",
                    guides={"target": "eps"},
                    y_label=r"error / $\epsilon_0$",
                )
                for title, name in _PROBLEMS.items()
            ),
            *(
                Curves(
                    title,
                    f"{name}, *",
                    quantity="race",
                    log="y",
                    x_label="halvings of the error $K$",
                )
                for title, name in _PROBLEMS.items()
            ),
        ),
        Table(
            "Updates to reach the error eps0/2^K: prescribed, and measured exactly.",
            "race",
            ("K",),
            ("*, K = 1", "*, K = 3", "*, K = 10"),
        ),
    ),
)
