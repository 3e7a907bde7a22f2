"""Theorem 2: AdaGrad-Norm with exact gradients on a smooth function."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Erratum, Family, Problem, Range, Statement, Step

from . import lemma_1_1
from ._problems import smooth
from ._regimes import INFORMATIVE, dominant
from .lemma_1_1 import LOWER_BOUND, MINIMUM, SOLVED_FOR_THE_TARGET

CHAPTER = "batch_adagrad"

LARGE_B0 = "2*Delta*(b0 + 2*Delta/eta)/(eta*(T - 1))"
SMALL_B0 = "((eta*L)**2 - b0**2 + 4*(Delta/eta + (3/4 + log(eta*L/b0))*eta*L)**2)/(T - 1)"
ADAGRAD_SYMBOLS = {
    "eta": "the step size's numerator",
    "b0": "the first value of the step size's denominator",
}
# As powers of a length and of a gradient.
UNITS = {"L": (-1, 1), "eta": (1, 0), "b0": (0, 1)}
_STEP = {"eta": Range(0.1, 10), "b0": Range(1e-3, 300)}


def at_four_b0(problem: Problem, context: Context) -> Iterator[Case]:
    for ratio in (1e-4, 0.1, 1, 10):
        series, last = f"b₀ = {ratio:g} ηL", context.pick(300, 1000, 10_000)
        given = {"eta": 1.0, "b0": ratio * problem.constants.L_F, "last": last, "series": series}
        yield Case(problem, given, f"{problem.name}, {series}")


def cases(context: Context) -> Iterator[Case]:
    for problem in smooth(context):
        yield from at_four_b0(problem, context)
    yield Case(context.problem("parabola"), {"eta": 1, "b0": 2, "last": 1000}, "parabola, b₀ = 2")
    yield planned("bump, large b₀", np.full(200, 1e-3), 1.000001)
    yield planned("bump, small b₀", np.full(200, 0.05), 0.6)
    # Each starts just steeply enough for its bound to say something.
    yield planned("steep bump, large b₀", 1e-3 * np.append(1.25, np.ones(1999)), 1.000001)
    yield planned("steep bump, small b₀", 0.03 * np.append(2.8, np.ones(1999)), 0.999)
    # Tiny gradients double b up to eta L while F climbs. The way down then makes b much larger.
    rungs = np.minimum(np.sqrt(3) * 2.0 ** np.arange(-40, 60), 0.5)
    yield planned("ladder, small b₀", rungs, 2.0**-40)
    if context.is_paper:
        yield climb_and_descent(slope=2.7e-4, steepest=0.055, rungs=2000, last=50_000_000)


def steps_on(slopes: Any, b0: float) -> Any:
    """Return AdaGrad's step sizes for eta = 1, as it meets these slopes in turn."""
    return 1 / np.sqrt(b0**2 + np.cumsum(slopes[:-1] ** 2))


def planned(name: str, slopes: Any, b0: float) -> Case:
    problem = sgdcheck.bundled_problem("bump", L=1.0, slopes=slopes, steps=steps_on(slopes, b0))
    return Case(problem, {"eta": 1.0, "b0": b0, "last": len(slopes)}, name, "tight")


def climb_and_descent(slope: float, steepest: float, rungs: int, last: int) -> Case:
    """Let F climb by about log(1/slope)/2 on a bump, and the run then descend on a straight line.

    The logarithm outweighs the constants of case 2 only after tens of millions of updates.
    """
    slopes, b0 = np.append(np.geomspace(slope, steepest, rungs), slope), slope / 100
    # The updates on the line add up to less than this, so the run never reaches its end.
    b = np.hypot(b0, np.linalg.norm(slopes))
    length = 2 * (np.sqrt(b**2 + last * slope**2) - b) / slope
    problem = sgdcheck.bundled_problem(
        "climb and descent", slopes=slopes, steps=steps_on(slopes, b0), length=length
    )
    return Case(problem, {"eta": 1.0, "b0": b0, "last": last}, role="tight")


def bump(L: float, slope: float, last: int, eta: float, b0: float) -> Problem:
    steps = eta * steps_on(np.full(last, slope), b0)
    return sgdcheck.bundled_problem("bump", L=L, slopes=slope, steps=steps)


def huber(L: float, width: float, start: float) -> Problem:
    return sgdcheck.bundled_problem("Huber", L=L, width=width, start=start)


_HUBER = {"L": Range(0.1, 10), "width": Range(0.01, 100), "start": Range(0.01, 100)}
HUBER_IN_ANY_UNITS = Family("Huber", _HUBER, huber, UNITS | {"width": (1, 0), "start": (1, 0)})
_BUMP = lemma_1_1.BUMP | _STEP
_LONG_BUMP = _BUMP | {"last": Range(1, 10_000, integer=True)}
EXPERIMENT = sgdcheck.experiment(
    "theorem_2",
    "AdaGrad-Norm with exact gradients (Algorithm 3)",
    method=sgdcheck.adagrad_norm,
    on="smooth, nonconvex",
    parameters=_STEP,
    record=["least-gradient", "b"],
    cases=cases,
    families=[
        Family("bump", _BUMP, bump),
        Family("bump", _LONG_BUMP, bump, UNITS | {"slope": (0, 1)}),
        HUBER_IN_ANY_UNITS,
    ],
    on_data=at_four_b0,
    symbols=ADAGRAD_SYMBOLS,
    against="T",
    label="AdaGrad-Norm",
)


def proof_cases(context: Context) -> Iterator[Case]:
    yield planned("Bump, b₀ = ηL", np.full(50, 1e-3), 1.000001)
    real = context.problem("diabetes Cauchy")
    small = {"eta": 1.0, "b0": real.constants.L_F / 10, "last": 50}
    yield Case(real, small, "Diabetes Cauchy, b₀ = ηL/10")


def potential(case: Case, b: Any) -> Any:
    safe = case["eta"] * case["L"]
    return np.where(b >= safe, b, safe * (1 + np.log(safe / b)))


def terms_of_update(case: Case, at: Mapping[str, Any]) -> dict[str, Any]:
    b, after = at["b"], np.sqrt(at["b"] ** 2 + at["gradient"])
    own = {"b_next": after, "Phi_t": potential(case, b), "Phi_next": potential(case, after)}
    method = sgdcheck.adagrad_norm(case["eta"], float(b), sgdcheck.FullBatch())
    return lemma_1_1.terms_of_update(case, at, method) | own


def terms_of_run(case: Case, records: Mapping[str, Any], T: Any) -> dict[str, Any]:
    b = records["b"][T, 0]
    own = {"b_T": b, "Phi_0": potential(case, case["b0"]), "Phi_T": potential(case, b)}
    return lemma_1_1.terms_of_run(case, records, T) | own


_TERMS = lemma_1_1.TERMS | {
    "b_next": "b_{t+1}",
    "Phi_t": r"\Phi(b_t)",
    "Phi_next": r"\Phi(b_{t+1})",
    "Phi_0": r"\Phi(b_0)",
    "Phi_T": r"\Phi(b_T)",
}
_ROUNDED = "printed constants"
# This proof of both cases by one potential is ours, and not the paper's.

PROOF = sgdcheck.Proof(
    id="proof-of-theorem-2",
    title="Where a proof of Theorem 2 loses",
    caption=(
        "From a large b₀, on the bump, the proof ends by losing little beyond the descent lemma. "
        "From a small b₀, on real data, it loses most where it replaces the minimum by the mean, "
        "and where it allows for a rise of F that never comes."
    ),
    terms=_TERMS,
    update=[
        "(next - now)/eta",
        Step(
            "<=",
            "-(gradient*(2*b_next - eta*L)/(2*b_next**2))",
            "smoothness",
            r"Apply the descent lemma with the step size $\eta/b_{t+1}$.",
        ),
        Step(
            "<=",
            "Phi_t - Phi_next",
            "potential",
            r"Substitute $\|\nabla F(w_t)\|^2=b_{t+1}^2-b_t^2$, and use the lemma above.",
        ),
    ],
    run=[
        "least",
        MINIMUM,
        Step(
            "==", "(b_T**2 - b0**2)/T", "accumulator", "AdaGrad adds up these very terms in $b^2$."
        ),
        Step("<=", "(Phi_T**2 - b0**2)/T", "b ≤ Φ(b)", r"For every $b$, $b\leq\Phi(b)$."),
        Step(
            "<=",
            "((Phi_0 + (F0 - FT)/eta)**2 - b0**2)/T",
            "sum",
            r"By line 2, $F(w_t)/\eta+\Phi(b_t)$ never rises.",
            sums=True,
        ),
        Step("<=", "((Phi_0 + Delta/eta)**2 - b0**2)/T", LOWER_BOUND, r"Use $F(w_T)\geq F^*$."),
        Step(
            "<=",
            LARGE_B0,
            _ROUNDED,
            r"In case 1, $\Phi(b_0)=b_0$. Expand the square in line 7, enlarge the constants, and "
            "replace $T$ by $T-1$.",
            when=("b0 >= eta*L",),
        ),
        Step(
            "<=",
            SMALL_B0,
            _ROUNDED,
            r"In case 2, put $\Phi(b_0)=\eta L(1+\log(\eta L/b_0))$ into line 7. Then "
            r"$\Phi(b_0)+\Delta/\eta$ is at most twice the bracket that is squared here.",
            when=("b0 < eta*L",),
        ),
    ],
    cases=proof_cases,
    record=(*lemma_1_1.RECORDED, "b"),
    of_update=terms_of_update,
    of_runs=terms_of_run,
)

# The potential bounds b - b0 by this, from any b0. The squared gradients add up to b^2 - b0^2.
_RISE = "max(eta*L - b0, 0) + eta*L*log(max(eta*L/b0, 1)) + Delta/eta"
BY_THE_POTENTIAL = {
    "chapter 4, by the potential": [
        Statement("b", "<=", f"b0 + {_RISE}"),
        Statement("least-gradient", "<=", f"({_RISE})*({_RISE} + 2*b0)/T"),
    ]
}
BY_CO_COERCIVITY = Statement(
    "least-gradient", "<=", "4*Delta*(b0 + Delta/eta)/(3*eta*(T - 1))", ("b0 >= eta*L", "T >= 2")
)


# Theorem 2's limit on b_t, with a formula for each of its cases.
_LOGARITHM, _HEIGHT = "2*eta*L*(1 + log(eta*L/b0))", "2*Delta/eta"

ADAGRAD_BMAX = sgdcheck.claim(
    "With exact gradients, AdaGrad's denominator stays bounded, so its step size does not die "
    "away.",
    id="adagrad-bmax",
    source="Ward, Theorem 2",
    experiment=EXPERIMENT,
    quantity="b",
    bound=f"{_LOGARITHM} + {_HEIGHT}",
    when="b0 < eta*L",
    also=(Statement("b", "<=", "b0 + 2*Delta/eta", when=("b0 >= eta*L",)),),
    regime=(),
    sharper=BY_THE_POTENTIAL,
    proof=PROOF,
    parts={"logarithmic term": dominant(_LOGARITHM), "Δ term": dominant(_HEIGHT)},
    credit="The paper prints no separate bound for b₀ ≥ ηL. We take the one that the rate of case "
    "1 uses.",
)


ADAGRAD_BMAX_PRINTED = sgdcheck.claim(
    "One formula bounds AdaGrad's denominator, whether its first value b₀ is small or large.",
    id="adagrad-bmax-printed",
    source="Ward, Theorem 2, as printed",
    quote=(
        r"In either case, $\max_t \frac{b_t}{\eta} \le \frac{b_{\max}}{\eta}$ where "
        r"$b_{\max}/\eta = 2L(1 + \log(\eta L/b_0)) + \frac{2}{\eta^2}(F(w^{(0)}) - F^*)$."
    ),
    experiment=EXPERIMENT,
    quantity="b",
    bound=ADAGRAD_BMAX.statement.bound,
    correction=Erratum(
        "Keep the formula for case 2, and use b₀ + 2Δ/η in case 1.",
        printed="For b₀ > ηL the logarithm is negative, and the formula can fall below b₀ itself.",
        corrected_by=ADAGRAD_BMAX.id,
    ),
)

ADAGRAD_BATCH_LARGE_B0 = sgdcheck.claim(
    "If it starts from a step size of at most 1/L, AdaGrad finds a squared gradient norm of order "
    "1/T within T updates, as gradient descent does.",
    id="adagrad-batch-large-b0",
    source="Ward, Theorem 2, case 1",
    experiment=EXPERIMENT,
    quantity="least-gradient",
    bound=LARGE_B0,
    when=("b0 >= eta*L", "T >= 2"),
    regime=INFORMATIVE,
    sharper=BY_THE_POTENTIAL | {"chapter 8, by co-coercivity": [BY_CO_COERCIVITY]},
    credit=SOLVED_FOR_THE_TARGET,
)


ADAGRAD_BATCH_SMALL_B0 = sgdcheck.claim(
    "Even if it starts from far too long a step size, AdaGrad finds a squared gradient norm of "
    "order 1/T within T updates.",
    id="adagrad-batch-small-b0",
    source="Ward, Theorem 2, case 2",
    experiment=EXPERIMENT,
    quantity="least-gradient",
    bound=SMALL_B0,
    when=("b0 < eta*L", "T >= 2"),
    regime=INFORMATIVE,
    sharper=BY_THE_POTENTIAL,
    credit=SOLVED_FOR_THE_TARGET,
)
