"""Aronszajn's rate, which Kayalar and Weinert showed to be exact."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure, Geometry
from sgdcheck.settings.two_hyperplanes import SETTING

CLAIM = Claim(
    id="two-hyperplanes",
    setting=SETTING,
    source="Ward, section 1.1.2",
    credit=(
        "Ward gives no formula. The rate is Aronszajn's, and Kayalar and Weinert showed it to "
        "be exact."
    ),
    says="Alternating projections converge linearly, at a rate that the angle fixes exactly.",
    statement=Statement("norm", "==", "cos(theta)**(2*k - 1)"),
    figure=Figure(
        "The angle between two hyperplanes fixes the rate",
        "Left: each projection shortens the error by the cosine of the angle θ. Right: the norm "
        "of the error after k rounds, from the worst start, lies on Aronszajn's rate and not "
        "under it. P₁ and P₂ project onto the hyperplanes, and P onto their intersection.",
        (
            Geometry("θ = 25°", "sketch"),
            Curves("Three angles", "θ = *", log="y", scatter=True, x_label="rounds $k$"),
        ),
        "cyclic Kaczmarz",
        "Aronszajn's rate",
    ),
)
