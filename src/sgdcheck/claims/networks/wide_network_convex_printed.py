"""Strong convexity would need a Hessian of full rank where the network interpolates."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.wide_network import SETTING

CLAIM = Claim(
    id="wide-network-convex-printed",
    setting=SETTING,
    source="Ward, after Proposition 1.1, as printed",
    quote=(
        "… the loss function associated to training overparameterized neural networks is "
        "locally strongly convex around a random initialization …"
    ),
    criterion=True,
    says=("Strong convexity around a point that fits the data needs a Hessian of full rank there."),
    statement=Statement("rank", ">=", "p", when=("p > n",)),
    expected=Verdict.REFUTED,
    erratum=Erratum(
        fault=Fault.INFORMAL,
        printed=(
            "To give a rate, the neighbourhood of the start must hold a point that fits the "
            "data. There the Hessian is JᵀJ/n, whose rank is at most the number of rows n, and "
            "so below the number of weights p."
        ),
        correction=(
            "What holds, and gives the linear rate, is a local Polyak-Łojasiewicz inequality."
        ),
        corrected_by="wide-network-pl",
    ),
    figure=Figure(
        "With more weights than rows, the Hessian is singular",
        "The rank of JᵀJ, which is n times the Hessian wherever the network fits its data, for "
        "networks of growing width on 32 rows of the diabetes data. It cannot exceed the number "
        "of rows.",
        (Curves("", "diabetes, width *", x="p", x_label="weights $p$"),),
        "GD",
        "full rank, which strong convexity needs",
        {"diabetes": "rank"},
    ),
)
