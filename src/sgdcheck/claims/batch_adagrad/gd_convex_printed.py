"""The sentence after (1.3), with no condition on the step and only a lower bound on F."""

from dataclasses import replace

from sgdcheck.checking.claim import Verdict
from sgdcheck.checking.erratum import Erratum, Fault
from sgdcheck.checking.figure import Figure, Geometry
from sgdcheck.claims.batch_adagrad.gd_convex import AT_REST
from sgdcheck.claims.batch_adagrad.gd_convex import CLAIM as CORRECTED
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.shared.gradients import SMOOTH

CLAIM = replace(
    CORRECTED,
    id="gd-convex-printed",
    expected=Verdict.REFUTED,
    regime=None,
    source="Ward, after (1.3), as printed",
    quote=(
        r"Gradient descent with fixed stepsize $\eta_i = \eta$ is guaranteed to converge to a "
        "minimizer of F under general conditions, such as if F is smooth (in the sense that F "
        "has Lipschitz gradient), convex, and has a finite lower bound."
    ),
    criterion=True,
    credit="",
    says=(
        "A limit cannot be observed, so we ask that the second half of a run move less than a "
        "thousandth as far as its first update."
    ),
    statement=replace(AT_REST, when=("T == last",), assumes=(*SMOOTH, Fact.CONVEX)),
    also=(),
    erratum=Erratum(
        fault=Fault.MISSING_HYPOTHESIS,
        printed=("On w²/2 the step 3 takes 1 to −2, 4, −8; and log(1 + exp(−w)) has no minimiser."),
        correction="Add that η < 2/L and that the infimum is attained.",
        corrected_by=CORRECTED.id,
    ),
    figure=Figure(
        "Too long a step size, or no minimiser, and the iterates do not converge",
        "Gradient descent on two smooth convex functions that are bounded below. On the left "
        "each update overshoots by more than the last. On the right the iterates drift away for "
        "ever.",
        (
            Geometry("w²/2, step size 3/L", "sketch, parabola", "$w$", "$F(w)$"),
            Geometry("log(1 + exp(−w)), step size 1/L", "sketch, softplus", "$w$", "$F(w)$"),
        ),
        "GD",
        shared=False,
    ),
)
