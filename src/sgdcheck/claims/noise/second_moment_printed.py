"""The same, said of each draw."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Curves, Figure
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
        "The largest squared norm among the draws, at points along a ray from the minimiser. It "
        "is above the printed limit wherever the draws differ in length.",
        (
            Curves("Two points", "sweep", log="", y_label=r"$\max_i\|\nabla f_i\|^2$"),
            Curves("Diabetes", "diabetes", y_label=r"$\max_i\|\nabla f_i\|^2$"),
        ),
        "SGD",
        "the lecture, as printed",
        {"*": "largest draw"},
        shared=False,
    ),
)
