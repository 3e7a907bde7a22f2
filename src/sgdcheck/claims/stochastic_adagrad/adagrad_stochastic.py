"""Theorem 3."""

from collections.abc import Sequence

import numpy as np

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.checking.regimes import WITH_NOISE, start_and_noise
from sgdcheck.checking.setting import Role
from sgdcheck.checking.solve import Measured
from sgdcheck.core.formulas import formula
from sgdcheck.problems.problem import Fact
from sgdcheck.settings.shared.noisy_suite import BOUNDED_NOISE
from sgdcheck.settings.stochastic_adagrad import SETTING

Q = "(Delta/eta + (4*sigma + eta*L)/2*log(20*T*(gamma**2 + sigma**2)/b0**2 + 10))"
HALF = ("delta == 0.5",)
_NOISE = "2*sqrt(2)*(gamma + sigma)/sqrt(T)"


def bound(noise: str) -> str:
    return f"(2*b0/T + {noise})*{Q}/delta**(3/2)"


def terms(noise: str) -> dict[str, tuple[str, ...]]:
    return start_and_noise(*(f"{term}*{Q}/delta**(3/2)" for term in ("2*b0/T", noise)))


def conclusion(measured: Sequence[Measured]) -> str:
    T, theorem = np.logspace(0, 20, 401), formula(bound(_NOISE))

    def informative_from(role: Role) -> str:
        runs = (seen for case in measured if case.role == role for seen in case.observations)
        times = [T[theorem({**r.symbols, "T": T}) < r.symbols["first"]][0] for r in runs if len(r)]
        return f"{min(times):.0e} to {max(times):.0e}".replace("e+0", "e").replace("e+", "e")

    return (
        "With η = b₀ = 1 and δ = 0.1 or 0.5, the bound falls below the first squared gradient only "
        f"after {informative_from(Role.SYNTHETIC)} updates on our synthetic problems, and "
        f"{informative_from(Role.REAL)} on real data."
    )


CLAIM = Claim(
    id="adagrad-stochastic",
    setting=SETTING,
    source="Ward, Theorem 3",
    says=(
        "With bounded gradients and noise, AdaGrad's least squared gradient norm falls like log "
        "T/√T, from any b₀."
    ),
    statement=Statement(
        "least-gradient",
        "<=",
        bound(_NOISE),
        assumes=(*BOUNDED_NOISE, Fact.BOUNDED_GRADIENT),
        failure="delta",
        where=(("Q", Q),),
    ),
    regime=WITH_NOISE,
    parts=terms(_NOISE),
    conclusion=conclusion,
    figure=Figure(
        "Theorem 3 holds, but for a long time it lies above the starting gradient",
        "The median of the least squared gradient norm, so that δ = 1/2, with a band from 10% "
        "to 90% and η = 1. The bound says nothing while it is above 1. The control is AdaGrad "
        "without its square root, and must cross the bound.",
        tuple(
            Curves(
                title,
                cases,
                per="first",
                only=(*HALF, f"T < {last}"),
                guides={"its value at the start": "first"},
                y_limits=(1e-4, 1e5),
                y_label=r"$\min_{t<T}\|\nabla F(w_t)\|^2/\|\nabla F(w_0)\|^2$",
            )
            for title, cases, last in (
                ("Long slope", "long slope", 1e7),
                ("Soft norm", ("soft norm", "no square root"), 1e7),
                ("Diabetes Cauchy", "diabetes Cauchy", 1e4),
            )
        ),
        "AdaGrad-Norm",
        "Theorem 3",
        {"no square root": "control", "?*": "AdaGrad-Norm"},
    ),
)
