"""The same bound, if [T-1] is read in the usual way, as 1..T-1."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure, Geometry
from sgdcheck.claims.stochastic_adagrad.ghadimi_lan import CLAIM as CORRECTED

CLAIM = replace(
    CORRECTED,
    id="ghadimi-lan-printed",
    expected=Verdict.REFUTED,
    regime=None,
    parts={},
    source="Ward, after Theorem 3, as printed",
    quote=(
        r"… then with probability $1 - \delta$, $\min_{\ell \in [T-1]} \|\nabla F(w^{(t)})\|^2 "
        r"\le$ …"
    ),
    credit=("That [T − 1] means 1, …, T − 1 is our reading."),
    says="The same bound holds with the start left out of the minimum.",
    statement=replace(CORRECTED.statement, quantity="later-gradient"),
    erratum=Erratum(
        fault=Fault.INFORMAL,
        printed=(
            "The minimum runs over [T − 1], which is not defined and usually means 1, …, T − 1. "
            "Take F′ = 1 − w on [−1, 1], rising at slope 1 on either side: one exact step of 1/L "
            "from 0 lands where the gradient is steepest, and breaks Ghadimi and Lan's bound "
            "for T = 2 and δ > 7/8."
        ),
        correction="Let the minimum run over t = 0, …, T − 1, as Ward, Wu and Bottou define it.",
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "The minimum must include the start",
        "One exact update of step size 1/L lands where the ledge is steepest. If the start is "
        "left out of the minimum, the bound for T = 2 fails once δ is large.",
        (
            Geometry("The ledge", "sketch", "$w$", "$F(w)$"),
            Curves(
                "Both sides",
                "sweep",
                x="delta",
                log="",
                x_label=r"failure probability $\delta$",
                y_label=r"$\|\nabla F(w_1)\|^2$",
            ),
        ),
        "Ghadimi-Lan",
        "the bound, as printed",
        {"sweep": "Ghadimi-Lan"},
    ),
)
