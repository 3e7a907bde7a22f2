"""How much a batch reduces the variance."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.gradient_noise import SETTING

CLAIM = Claim(
    id="minibatch-variance",
    setting=SETTING,
    source="Ward, section 1",
    credit=("Ward gives no formula. These are the variances of a sample mean."),
    says="A batch of B divides the variance by B, and by more if its rows are distinct.",
    statement=Statement("with-replacement", "==", "var/B"),
    also=(Statement("without-replacement", "==", "var*(n - B)/(B*(n - 1))"),),
    figure=Figure(
        "A batch's variance is exactly what sampling theory says",
        tuple(
            Curves(
                title,
                "7 *",
                x="B",
                quantity=quantity,
                log="y",
                scatter=True,
                x_label="batch size $B$",
                y_label="variance",
            )
            for title, quantity in (
                ("With replacement", "with-replacement"),
                ("Without", "without-replacement"),
            )
        ),
    ),
)
