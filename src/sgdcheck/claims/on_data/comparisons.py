"""The three comparisons, as far as they can be made on a user's data and budget."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.comparisons import SETTING

EXHIBITS = (
    Exhibit(
        id="constant-against-piecewise",
        setting=SETTING,
        says="The two prescribed schedules.",
        figure=Figure(
            "Constant against piecewise steps",
            "The two prescribed schedules, as far as they can be followed: exactly on small "
            "least-squares problems, and otherwise within the budget.",
            (
                Curves(
                    "",
                    quantity="distance",
                    per="eps0",
                    guides={"target": "eps"},
                    y_label=r"error / $\epsilon_0$",
                ),
            ),
        ),
    ),
    Exhibit(
        id="gd-against-adagrad",
        setting=SETTING,
        says="Both methods across b₀.",
        figure=Figure(
            "A fixed step against AdaGrad",
            "The excess loss left by the same number of full gradients. A cross marks a run that "
            "ended above its start.",
            (Curves("", x="ratio", quantity="left", x_label=r"$b_0/(\eta L)$"),),
        ),
    ),
    Exhibit(
        id="tuned-against-adaptive",
        setting=SETTING,
        says="Four methods across T and σ.",
        figure=Figure(
            "Mistuned SGD, the tuned step and AdaGrad",
            "The tuned step takes the noise at the start for σ, which batches of 4 and 16 reduce. "
            "The long step is 1/L_F, and AdaGrad has η = b₀ = 1.",
            (
                Curves("Across the horizon", x="T", quantity="gradient", only=("B == 1",)),
                Curves("Across the noise", x="sigma", quantity="gradient", only=("T == middle",)),
            ),
        ),
    ),
)
