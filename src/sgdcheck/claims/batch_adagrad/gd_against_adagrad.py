"""The second headline comparison."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Curves, Figure, Table
from sgdcheck.settings.batch_race import SETTING

EXHIBIT = Exhibit(
    id="gd-against-adagrad",
    setting=SETTING,
    says=(
        "Updates until the squared gradient is 10⁻⁶, across eight decades of b₀. A cross marks a "
        "run that diverged or had not arrived by the end."
    ),
    figure=Figure(
        "AdaGrad converges from every small b₀, where a fixed step fails",
        tuple(
            Curves(title, name, quantity="race")
            for title, name in (
                ("Diabetes, least squares", "diabetes"),
                ("Breast cancer, logistic", "breast cancer"),
                ("Log wells, nonconvex", "log wells"),
            )
        ),
        Table(
            "Updates until the squared gradient is 1e-6; inf where a run did not arrive.",
            "race",
            ("b0/(eta*L)",),
            ("diabetes", "breast cancer"),
            stride=3,
        ),
    ),
)
