"""The observation that random order tends to beat cyclic order."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure, Image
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
        "Above: a phantom, and its reconstructions after one sweep, which cost the same. Below: "
        "the squared error during that sweep. A scanner's neighbouring rays are nearly "
        "parallel, as the fan's lines are. The rows of the diabetes data are in no such order, "
        "and there cyclic order wins.",
        (
            *(
                Image(title, "tomography", "image", series)
                for title, series in (
                    ("The phantom", "phantom"),
                    ("One cyclic sweep", "cyclic"),
                    ("One random sweep", "squared norm"),
                )
            ),
            *(
                Curves(
                    name.capitalize(),
                    f"{name}*",
                    quantity="left",
                    log="y",
                    x_label="sweeps $t/n$",
                    y_limits=(1e-4, 2),
                )
                for name in ("tomography", "fan", "diabetes consistent")
            ),
        ),
        names={"cyclic": "cyclic Kaczmarz", "squared norm": "randomized Kaczmarz"},
    ),
)
