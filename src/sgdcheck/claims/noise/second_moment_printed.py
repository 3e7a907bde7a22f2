"""The same, said of each draw."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Counterexample, Curves, Figure
from sgdcheck.claims.noise.second_moment import CLAIM as CORRECTED

CLAIM = replace(
    CORRECTED,
    id="second-moment-printed",
    expected=Verdict.REFUTED,
    regime=None,
    source="Kale, section 3, as printed",
    quote=(
        r"Also, $\|\nabla g(x_t, \xi_t)\|^2$ is smaller than $\|\nabla f(x_t)\|^2 + \sigma^2$ "
        r"which is smaller than $L^2 + \sigma^2$."
    ),
    says="Every draw's squared norm is at most the gradient's squared norm plus the variance.",
    statement=replace(CORRECTED.statement, quantity="largest", relation="<="),
    erratum=Erratum(
        fault=Fault.INFORMAL,
        printed=("As written, this bounds every single draw."),
        correction="That is true of its conditional expectation, which is all that the proof uses.",
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "Single draws exceed the second moment",
        (Counterexample(), Curves("The largest draw on real data", ("diabetes", "breast cancer"))),
    ),
)
