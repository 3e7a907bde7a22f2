"""Whether gradient descent with a fixed step comes to rest on a smooth convex function."""

from collections.abc import Iterator

import numpy as np

import sgdcheck
from sgdcheck import Assumption, Case, Context, Erratum, Observation, Statement

CHAPTER = "batch_adagrad"

_HORIZON = 10_000


def cases(context: Context) -> Iterator[Case]:
    members = [
        (context.problem("parabola"), "tight", 3.0, 2),
        (context.problem("log(1 + exp(-w))"), "", 1.0, _HORIZON),
        (context.problem("parabola"), "tight", 1.99, _HORIZON),
        (context.problem("soft norm", start=[10.0, 5.0]), "", 1.0, _HORIZON),
        (context.problem("Gaussian"), "", 1.9, _HORIZON),
        (context.problem("diabetes"), "", 1.9, _HORIZON),
        (context.problem("breast cancer"), "", 1.0, _HORIZON),
    ]
    for problem, role, share, last in members:
        given = {"eta": share / problem.constants.L_F, "last": last}
        yield Case(problem, given, f"{problem.name}, ηL = {share:g}", role)


def measure(case: Case, context: Context) -> Iterator[Observation]:
    problem, eta, halves = case.problem, case["eta"], sgdcheck.log_times(case["last"] // 2, 30)
    times, method = np.union1d(halves, 2 * halves), sgdcheck.sgd(eta, sgdcheck.FullBatch())
    records = context.run(problem, method, times, ["iterate", "excess"])
    early, late = (records["iterate"][np.searchsorted(times, t), 0] for t in (halves, 2 * halves))
    stride, drift = eta * np.sqrt(problem.start_gradient), np.linalg.norm(late - early, axis=1)
    symbols = {"eta": eta, "stride": stride, "last": case["last"], "T": 2 * halves}
    yield Observation("drift", drift, symbols, updates=2 * halves, floor=1e-9 * stride)
    excess, floor = records["excess"][:, 0], 1e-10 * problem.Delta
    yield Observation("excess", excess, symbols | {"T": times}, updates=times, floor=floor)


EXPERIMENT = sgdcheck.experiment(
    "convex_descent",
    "gradient descent with the fixed step eta",
    cases=cases,
    measure=measure,
    on="smooth, convex",
    symbols={
        "eta": "the step size",
        "eps0": "the squared distance from the start to a minimiser",
        "stride": (r"\|w_1-w_0\|", "the length of the first update"),
        "last": (r"T_{\mathrm{end}}", "the length of the run"),
        "T": "the number of updates",
    },
    quantities={
        "drift": (r"\|w_T-w_{T/2}\|", "how far the second half of the run moves"),
        "excess": (r"F(w_T)-F^*", "the excess loss"),
    },
    against="T",
    label="GD",
)


# Gradient descent comes to rest, and Nesterov's Theorem 2.1.14 says how fast.
_HYPOTHESES = (Assumption.SMOOTH, Assumption.BOUNDED_BELOW, Assumption.CONVEX, Assumption.MINIMISER)
# A limit cannot be observed. At rest means that the second half of the run barely moves.
AT_REST = Statement(
    "drift", "<=", "stride/1000", when=("T == last", "eta < 2/L"), assumes=_HYPOTHESES
)

GD_CONVEX = sgdcheck.claim(
    "On a smooth convex function that has a minimiser, the iterates of gradient descent with "
    "a step size below 2/L converge to a minimiser.",
    id="gd-convex",
    source="Ward, after (1.3)",
    experiment=EXPERIMENT,
    quantity="excess",
    bound="2*Delta*eps0/(2*eps0 + T*eta*(2 - eta*L)*Delta)",
    when="eta < 2/L",
    assumes=_HYPOTHESES,
    credit=(
        "Ward gives no formula. The rate is Nesterov's (Theorem 2.1.14), and the threshold for "
        "rest is ours."
    ),
    also=(AT_REST,),
)


GD_CONVEX_PRINTED = sgdcheck.claim(
    "Gradient descent comes to rest on every smooth convex function that is bounded below. We say "
    "that it has if the second half of a run moves less than a thousandth as far as the first "
    "update.",
    id="gd-convex-printed",
    source="Ward, after (1.3), as printed",
    quote=(
        "Gradient descent with fixed stepsize … is guaranteed to converge to a "
        "minimizer of F under general conditions, such as if F is smooth (in the sense that F "
        "has Lipschitz gradient), convex, and has a finite lower bound."
    ),
    experiment=EXPERIMENT,
    quantity="drift",
    bound="stride/1000",
    when="T == last",
    assumes=(Assumption.SMOOTH, Assumption.BOUNDED_BELOW, Assumption.CONVEX),
    criterion=True,
    correction=Erratum(
        "Add that the step size is below 2/L and that F has a minimiser. "
        "Then F(wₜ) falls to its minimum, "
        "and the distance to each minimiser never grows. So the iterates are bounded, and a "
        "subsequence converges to a minimiser. The distance to that one never grows either, "
        "so the whole sequence converges to it.",
        printed="On w²/2 the step size 3 takes 1 to −2, 4, −8 and so on. The function "
        "log(1 + exp(−w)) has no minimiser.",
        corrected_by=GD_CONVEX.id,
        fault="missing hypothesis",
    ),
)
