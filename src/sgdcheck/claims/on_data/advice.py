"""The candidate schedules' runs."""

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.advice import SETTING

EXHIBIT = Exhibit(
    id="candidates",
    setting=SETTING,
    says="The candidate schedules' runs.",
    figure=Figure(
        "The candidates at your budget",
        "The median run of each candidate, with the band from 10% to 90%.",
        tuple(
            Curves(
                title,
                quantity=quantity,
                per="Delta",
                guides={"target": "target"},
                x_label="epochs",
                y_label="excess loss / its start",
                y_limits=(None, 10),
            )
            for title, quantity in (
                ("Drawing with replacement", "excess"),
                ("Reshuffling", "reshuffled"),
            )
        ),
    ),
)
