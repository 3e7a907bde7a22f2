"""The observation that random order tends to beat cyclic order."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Image, Margins
from sgdcheck.settings.row_orders import SETTING

CLAIM = Claim(
    id="random-beats-cyclic",
    setting=SETTING,
    source="Ward, section 1.1.2",
    quote=(
        "… the Kaczmarz algorithm (1.7) tended to converge more quickly and consistently if the"
        " algorithm was changed so that the rows are selected in a random, rather than cyclic "
        "order."
    ),
    says="After one sweep, random order leaves less error than cyclic order.",
    statement=Statement("sweep", "<=", "cyclic", failure="1/2"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "Random order wins where neighbouring rows are alike",
        (
            *(
                Image(title, "tomography", "image", series)
                for title, series in (
                    ("The phantom", "phantom"),
                    ("ART, one cyclic sweep", "cyclic"),
                    ("ART, one random sweep", "squared norm"),
                )
            ),
            Curves("A fan of 50 lines", "fan*", quantity="left", log="y"),
            Margins(),
        ),
    ),
)
