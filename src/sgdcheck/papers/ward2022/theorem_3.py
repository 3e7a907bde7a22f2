"""Theorem 3: AdaGrad-Norm with noisy gradients on a smooth function."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

import sgdcheck
from sgdcheck import Case, Context, Family, Observation, Problem, Range, Step

from ._problems import noisy
from ._regimes import WITH_NOISE, start_and_noise
from .ghadimi_lan import GAMMA, SLOPE
from .theorem_2 import ADAGRAD_SYMBOLS, HUBER_IN_ANY_UNITS

if TYPE_CHECKING:
    import pandas as pd

CHAPTER = "stochastic_adagrad"

Q = "(Delta/eta + (4*sigma + eta*L)/2*log(20*T*(gamma**2 + sigma**2)/b0**2 + 10))"
_NOISE = "2*sqrt(2)*(gamma + sigma)/sqrt(T)"
_LONG, _LATER = 2_000_000, 10 ** np.arange(3, 15)


def bound(noise: str) -> str:
    return f"(2*b0/T + {noise})*{Q}/delta**(3/2)"


def terms(noise: str) -> dict[str, tuple[str, ...]]:
    return start_and_noise(*(f"{term}*{Q}/delta**(3/2)" for term in ("2*b0/T", noise)))


@sgdcheck.algorithm(b2="b0**2")
def rootless(s: Any, f: Any, i: Any, eta: float, b0: float) -> None:
    """The control is AdaGrad without its square root, whose steps add up too slowly to converge."""
    g = f.grad(s.w, i)
    s.b2 += g @ g
    s.w -= eta / s.b2 * g


def untuned(problem: Problem, context: Context) -> Iterator[Case]:
    last = context.budget or context.pick(1000, 5000, 50_000)
    yield Case(problem, {"eta": 1.0, "b0": 1.0, "last": last})


def cases(context: Context) -> Iterator[Case]:
    for problem in noisy(context):
        yield from untuned(problem, context)
    slow = context.problem("soft norm", start=[10.0]).with_noise(1.0)
    long = {"eta": 1.0, "b0": 1.0, "last": _LONG, "replicates": 28, "deltas": (0.5,)}
    yield Case(slow, long)
    yield Case(slow, long | {"b0": 1e4}, "slow start", "tight")
    # Each slope is a little longer than the way that its run makes.
    slope = context.problem("long slope", L=0.2, first=1.0, slope=0.1, length=295.0)
    yield Case(slope.with_noise(1.0), long | {"b0": 20.0}, role="tight")
    quiet = context.problem("long slope", L=1.0, first=1.9, slope=1.0, length=3.65)
    yield Case(quiet, {"eta": 1.0, "b0": 6e5, "last": _LONG}, "long slope, no noise", "tight")
    # It is twice as long, so that the journal's larger bound also falls below the start.
    # About one run in 250 converges by luck, and with 48 the test can spare six of them.
    control = long | {"last": 2 * _LONG, "replicates": 48, "method": rootless}
    yield Case(slow, control, "no square root", "control")


def carried_forward(case: Case, observed: Sequence[Observation]) -> Iterator[Observation]:
    """The steps do not depend on T, so a minimum can only fall if the run goes on.

    Its last value therefore confirms the bound at any later T, though it can never refute it.
    """
    for seen in observed if case.role in ("synthetic", "real", "user") else ():
        if seen.quantity == "least-gradient":
            later = _LATER[(last := seen.updates[-1]) < _LATER]
            yield replace(
                seen,
                values=np.repeat(seen.values[-1:], len(later), axis=0),
                symbols={**seen.symbols, "t": later, "T": later},
                updates=last,
                overestimate=True,
                note=f"run for {last:.3g} updates; that minimum bounds every later one",
            )


def fitted_slope(
    eta: float, caution: float, stiffness: float, last: int, **shape: Any
) -> tuple[Problem, dict[str, float]]:
    """Here b0 is `caution` times sigma sqrt(T), and eta L is `stiffness` times sigma."""
    sigma = shape["sigma"] * shape["first"]
    b0, L = caution * sigma * np.sqrt(last), stiffness * sigma / eta
    steps = 2 * eta * (np.sqrt(b0**2 + last * sigma**2) - b0) / sigma**2
    return sgdcheck.bundled_problem("fitted slope", L=L, steps=steps, **shape), {"b0": b0}


_ANY_SIZE, _SHARE = Range(1e-20, 1e20), Range(1e-3, 100)
_SLOPE = SLOPE | {"eta": _ANY_SIZE, "first": _ANY_SIZE, "caution": _SHARE, "stiffness": _SHARE}
EXPERIMENT = sgdcheck.experiment(
    "theorem_3",
    "AdaGrad-Norm with stochastic gradients (Algorithm 4)",
    method=sgdcheck.adagrad_norm,
    on="smooth, Lipschitz, nonconvex, bounded variance",
    parameters={"eta": Range(0.01, 10), "b0": Range(1e-3, 1e4)},
    where={"gamma": lambda G: G},
    record=["least-gradient"],
    sense="probability",
    derive=carried_forward,
    cases=cases,
    families=[HUBER_IN_ANY_UNITS, Family("fitted slope", _SLOPE, fitted_slope)],
    on_data=untuned,
    symbols=ADAGRAD_SYMBOLS | {"gamma": GAMMA},
    against="T",
    label="AdaGrad-Norm",
)


def proof_cases(context: Context) -> Iterator[Case]:
    given = {"eta": 1.0, "b0": 1.0, "last": 10_000, "replicates": 48}
    # The slope is a little longer than the way that a run makes.
    slope = context.problem("long slope", L=0.2, first=1.0, slope=0.1, length=24.0)
    slope = slope.with_noise(1.0, signs=True)
    yield Case(slope, given | {"b0": 20.0}, "Long slope, noise ±1, b₀ = 20")
    yield Case(context.problem("wine Cauchy"), given, "Wine Cauchy, b₀ = 1")


def terms_of_update(case: Case, at: Mapping[str, Any]) -> dict[str, Any]:
    problem, sigma, w, b = case.problem, case["sigma"], at["iterate"], float(at["b"])
    drawn, chances = sgdcheck.stochastic_gradients(problem, w)
    exact, lengths = problem.gradients(w), np.linalg.norm(drawn, axis=1)
    after, guess = np.hypot(b, lengths), np.sqrt(b**2 + exact @ exact + sigma**2)
    moved, _ = sgdcheck.next_iterates(problem, w, sgdcheck.adagrad_norm(case["eta"], b))
    by_draw = {
        "next": problem.values(moved),
        "gain": drawn @ exact / after,
        "bias": (1 / guess - 1 / after) * (drawn @ exact),
        "spread": (np.linalg.norm(drawn - exact, axis=1) + sigma) * lengths / after,
        "R_t": (lengths / after) ** 2,
        "growth": np.log1p((lengths / b) ** 2),
    }
    means = {name: chances @ values for name, values in by_draw.items()}
    return {"now": problem.values(w), "norm": np.linalg.norm(exact), "guess": guess, **means}


def terms_of_runs(case: Case, records: Mapping[str, Any], T: Any) -> dict[str, Any]:
    b, least, mean = (records[name] for name in ("b", "least-gradient", "mean-gradient"))
    squared, sigma = np.diff(mean * np.arange(len(mean))[:, None], axis=0), case["sigma"]
    weighted = np.cumsum(squared / np.sqrt(b[:-1] ** 2 + squared + sigma**2), axis=0)
    return {
        "delta": DELTA,
        "quantile": np.quantile(least[T], 1 - DELTA, axis=1, method="inverted_cdf"),
        "least": (least[T] ** (2 / 3)).mean(axis=1) ** 1.5,
        "mean": (mean[T] ** (2 / 3)).mean(axis=1) ** 1.5,
        "S": weighted[T - 1].mean(axis=1),
        "beta": np.sqrt((b[T - 1] ** 2 + case["gamma"] ** 2 + sigma**2).mean(axis=1)),
        "F0": case.problem.values(case.problem.start),
        "FT": case.problem.values(records["iterate"][T]).mean(axis=1),
        "logs": 2 * np.log(b[T] / case["b0"]).mean(axis=1),
    }


DELTA, _GRADIENT = 0.1, r"\nabla F(w_t)"
TERMS = {
    "now": "F(w_t)",
    "next": r"\mathbb{E}_tF(w_{t+1})",
    "norm": rf"\|{_GRADIENT}\|",
    "guess": r"\tilde b_t",
    "gain": rf"\mathbb{{E}}_t\frac{{\langle{_GRADIENT},g_t\rangle}}{{b_{{t+1}}}}",
    "bias": (
        r"\mathbb{E}_t\left[\left(\frac{1}{\tilde b_t}-\frac{1}{b_{t+1}}\right)"
        rf"\langle{_GRADIENT},g_t\rangle\right]"
    ),
    "spread": rf"\mathbb{{E}}_t\frac{{(\|g_t-{_GRADIENT}\|+\sigma)\|g_t\|}}{{b_{{t+1}}}}",
    "growth": r"\mathbb{E}_t\log(b_{t+1}^2/b_t^2)",
    "quantile": r"q_{1-\delta}",
    "least": r"(\mathbb{E}M^{2/3})^{3/2}",
    "mean": r"(\mathbb{E}A^{2/3})^{3/2}",
    "S": r"\mathbb{E}S",
    "beta": r"\sqrt{\mathbb{E}\beta^2}",
    "F0": "F(w_0)",
    "FT": r"\mathbb{E}F(w_T)",
    "logs": r"\mathbb{E}\log(b_T^2/b_0^2)",
}
_SWAP, _CURVATURE, _TAIL = "swapping the step size", "eta*L/2*R_t", "delta**(3/2)"

# The proof follows that of Ward, Wu and Bottou.
PROOF = sgdcheck.Proof(
    id="proof-of-theorem-3",
    caption=(
        "No single line makes Theorem 3 loose: several large factors multiply. The measurement is "
        f"the level that {1 - DELTA:.0%} of the runs reach, so the failure probability is "
        f"δ = {DELTA}."
    ),
    terms=TERMS,
    where={"c": "(4*sigma + eta*L)/2", "V": "b0**2 + T*(gamma**2 + sigma**2)", "Q": Q},
    update=[
        "(next - now)/eta",
        Step(
            "<=",
            f"-gain + {_CURVATURE}",
            "smoothness",
            r"Apply the descent lemma to the update $-\eta g_t/b_{t+1}$.",
        ),
        Step(
            "==",
            f"-(norm**2/guess) + bias + {_CURVATURE}",
            _SWAP,
            r"Add and subtract the same term with $\tilde b_t$. That is known before the draw, so "
            r"$\mathbb{E}_tg_t=\nabla F(w_t)$ applies.",
        ),
        Step(
            "<=",
            f"-(norm**2/guess) + norm/guess*spread + {_CURVATURE}",
            _SWAP,
            "Use the lemma above, and Cauchy-Schwarz for the inner product.",
        ),
        Step(
            "<=",
            f"-(norm**2/guess) + 2*sigma*norm*sqrt(R_t)/guess + {_CURVATURE}",
            _SWAP,
            r"Use Cauchy-Schwarz for the expectation, with "
            r"$\mathbb{E}_t(\|g_t-\nabla F(w_t)\|+\sigma)^2\leq4\sigma^2$.",
        ),
        Step(
            "<=",
            "-(norm**2/(2*guess)) + c*R_t",
            _SWAP,
            r"Use $2xy\leq x^2/2+2y^2$ with $x=\|\nabla F(w_t)\|$ and $y=\sigma\sqrt{R_t}$, "
            r"and then $\sigma\leq\tilde b_t$.",
        ),
        Step(
            "<=",
            "-(norm**2/(2*guess)) + c*growth",
            "logarithm",
            r"Use $1-u\leq\log(1/u)$ with $u=b_t^2/b_{t+1}^2$.",
        ),
    ],
    run=[
        "quantile",
        Step(
            "<=",
            f"least/{_TAIL}",
            "Markov's inequality",
            r"Apply Markov's inequality to $M^{2/3}$.",
        ),
        Step("<=", f"mean/{_TAIL}", "minimum ≤ mean", r"On every run, $M\leq A$."),
        Step(
            "<=",
            f"beta/(T*{_TAIL})*S",
            "Hölder's inequality",
            r"Every $\tilde b_t$ is at most $\beta$, so $A\leq S\beta/T$. Then use Hölder's "
            "inequality with the exponents 3/2 and 3.",
        ),
        Step(
            "<=",
            f"2*beta/(T*{_TAIL})*((F0 - FT)/eta + c*logs)",
            "sum",
            "Take the expectation of line 6, and sum. The values of $F$ and the logarithms "
            "telescope.",
            sums=True,
            in_expectation=True,
        ),
        Step(
            "<=",
            f"2*beta/(T*{_TAIL})*(Delta/eta + c*logs)",
            "lower bound F*",
            r"Use $F(w_T)\geq F^*$.",
        ),
        Step(
            "<=",
            f"2*sqrt(V)/(T*{_TAIL})*(Delta/eta + c*log(V/b0**2))",
            "worst-case γ and σ",
            r"As $\mathbb{E}_t\|g_t\|^2\leq\gamma^2+\sigma^2$, both $\mathbb{E}\beta^2$ and "
            r"$\mathbb{E}b_T^2$ are at most $V$. Apply Jensen's inequality to the logarithm.",
            in_expectation=True,
        ),
        Step(
            "<=",
            bound(_NOISE).replace(Q, "Q"),
            "printed constants",
            r"Use $\sqrt V\leq b_0+\sqrt T(\gamma+\sigma)$, and enlarge the constants.",
        ),
    ],
    cases=proof_cases,
    record=["b", "least-gradient", "mean-gradient"],
    of_update=terms_of_update,
    of_runs=terms_of_runs,
)


def first_informative(row: "pd.Series") -> float:
    """Return the T at which the bound for this row's problem falls below the first gradient."""
    T = np.logspace(0, 20, 2001)
    bounds = sgdcheck.bound_value("adagrad-stochastic", **row.to_dict() | {"T": T})
    return float(T[bounds < row["first"]][0])


def in_words(count: float) -> str:
    """Write a large count to two digits, as in "4.4 million"."""
    return f"{sgdcheck.span(count / 1e6)} million" if count >= 1e6 else sgdcheck.span(count)


def conclusion(runs: "pd.DataFrame") -> str:
    medians = runs.query("role == 'real' and delta == 0.5")
    ends = medians.loc[medians.groupby("case")["value"].idxmin()]
    wait = min(first_informative(row) for _, row in ends.iterrows())
    gain = sgdcheck.span((ends["first"] / ends["value"]).min())
    return (
        f"On our real data sets, at least {in_words(wait)} updates pass before Theorem 3's bound "
        "says anything, by falling below the squared gradient at the start. Typical runs cut the "
        f"squared gradient {gain}-fold or more within {ends['T'].max():,.0f} updates."
    )


ADAGRAD_STOCHASTIC = sgdcheck.claim(
    "If the gradients and the noise are bounded, AdaGrad probably finds a squared gradient norm of "
    "order log T/√T within T updates, without knowing the smoothness or the noise.",
    id="adagrad-stochastic",
    source="Ward, Theorem 3",
    experiment=EXPERIMENT,
    quantity="least-gradient",
    bound=bound(_NOISE),
    abbreviations={"Q": Q},
    regime=WITH_NOISE,
    parts=terms(_NOISE),
    proof=PROOF,
    conclusion=conclusion,
)


# Theorem 3's source, which has 4 for 2 sqrt 2 and a second bound, on the same runs.
_JOURNAL_NOISE = "4*(gamma + sigma)/sqrt(T)"
_SECOND = f"(8*{Q}/delta + 2*b0)*4*{Q}/(T*delta) + 8*{Q}*sigma/(delta**(3/2)*sqrt(T))"

ADAGRAD_STOCHASTIC_JMLR = sgdcheck.claim(
    "AdaGrad obeys both bounds of the journal paper behind Theorem 3. The first is Theorem 3 with "
    "a larger constant, and the second improves as the noise shrinks.",
    id="adagrad-stochastic-jmlr",
    source="Ward, Wu and Bottou (2020), Theorem 2.1",
    experiment=EXPERIMENT,
    quantity="least-gradient",
    bound=bound(_JOURNAL_NOISE),
    abbreviations={"Q": Q},
    also=(replace(ADAGRAD_STOCHASTIC.statement, bound=_SECOND),),
    regime=WITH_NOISE,
    parts=terms(_JOURNAL_NOISE),
)
