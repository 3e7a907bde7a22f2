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
        "The variance over every batch that seven rows allow, as a share of a single draw's. "
        "The two problems coincide. Distinct rows do better than 1/B, the more so as the batch "
        "nears the whole data.",
        tuple(
            Curves(
                title,
                "7 *",
                x="B",
                quantity=quantity,
                per="var",
                log="y",
                scatter=True,
                x_label="batch size $B$",
                y_label="variance / that of one draw",
            )
            for title, quantity in (
                ("With replacement", "with-replacement"),
                ("Without replacement", "without-replacement"),
            )
        ),
        "SGD",
        "variance of a sample mean",
    ),
)
