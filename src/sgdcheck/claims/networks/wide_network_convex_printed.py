"""Strong convexity would need a Hessian of full rank where the network interpolates."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Counterexample, Curves, Figure
from sgdcheck.settings.wide_network import SETTING

CLAIM = Claim(
    id="wide-network-convex-printed",
    setting=SETTING,
    source="Ward, after Proposition 1.1, as printed",
    says="An overparameterised network's loss is locally strongly convex.",
    statement=Statement("rank", ">=", "p", when=("p > n",)),
    expected=Verdict.REFUTED,
    erratum=Erratum(
        fault=Fault.INFORMAL,
        printed=(
            "The loss is called locally strongly convex in the kernel regime. Where the network "
            "interpolates, its Hessian is JᵀJ/n, whose rank is at most the number of rows n, and "
            "so below the number of weights p."
        ),
        correction=(
            "What holds, and gives the linear rate, is a local Polyak-Łojasiewicz inequality."
        ),
        corrected_by="wide-network-pl",
    ),
    figure=Figure(
        "With more weights than rows, the Hessian is singular",
        (
            Counterexample(),
            Curves("The rank stays at the 32 rows", "*, width *", x="p", x_label="weights $p$"),
        ),
    ),
)
