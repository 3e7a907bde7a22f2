"""The third comparison: SGD and AdaGrad-Norm against Ghadimi and Lan's step."""

from collections.abc import Sequence

import numpy as np

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.conclusions import medians, series, span
from sgdcheck.checking.figure import Curves, Figure, Table
from sgdcheck.checking.solve import Measured
from sgdcheck.settings.sgd_vs_ghadimi_lan import (
    ADAGRAD,
    BEST_ADAGRAD,
    BEST_SGD,
    MISTUNED_AT,
    PRINTED,
    REPLICATES,
    RUNAWAY,
    SETTING,
    WITH_DELTA,
    WRONG_L,
    WRONG_SIGMA,
)

_PROBLEMS = {
    "log wells": "Log wells (synthetic)",
    "diabetes": "Diabetes Cauchy",
    "wine": "Wine Cauchy",
}


def conclusion(measured: Sequence[Measured]) -> str:
    T = series(measured, PRINTED)[0].symbols["T"][-1]
    factors = series(measured, WRONG_L)[0].symbols["factor"]
    adagrad, with_delta, best, tuned = (
        medians(measured, name)[:, -1] / medians(measured, PRINTED)[:, -1]
        for name in (ADAGRAD, WITH_DELTA, BEST_SGD, BEST_ADAGRAD)
    )

    slack = np.array([seen.symbols["slack"] for seen in series(measured, WRONG_L)])

    def cost(name: str, factor: float) -> str:
        least = medians(measured, name)
        return span(least[:, np.isclose(factors, factor)] / least[:, np.isclose(factors, 1)])

    return (
        f"At T = {T:,}, untuned AdaGrad-Norm's least squared gradient is {span(adagrad)} times "
        "that of Ghadimi and Lan's printed step on three problems; the step that knows Δ gives "
        f"{span(with_delta)} times, a tuned step {span(best)} times, and tuned AdaGrad-Norm "
        f"{span(tuned)} times. At T = {MISTUNED_AT:,}, the "
        f"printed step's result is multiplied by {cost(WRONG_SIGMA, 0.1)} if it takes a tenth of "
        f"σ and by {cost(WRONG_SIGMA, 10)} if it takes ten times σ, whereas a wrong L changes "
        f"nothing until it is {span(slack)} times too large."
    )


EXHIBIT = Exhibit(
    id="tuned-against-adaptive",
    setting=SETTING,
    says="Ghadimi and Lan's step size against untuned and tuned rivals.",
    conclusion=conclusion,
    figure=Figure(
        "SGD and AdaGrad-Norm against Ghadimi and Lan's step",
        "The least squared gradient norm over all t < T, for the median of "
        f"{REPLICATES} runs, with a band from 10% to 90%. All three problems are "
        "nonconvex, and the log wells have Gaussian noise σ = 1. The middle row "
        "divides by the printed step's median: untuned AdaGrad-Norm comes near it in long runs, "
        "and methods whose bands overlap should be read as level. In "
        f"the lower row each method is given a wrong constant, at T = {MISTUNED_AT:,}; a cross "
        f"marks one whose median run ends above {RUNAWAY} times its starting loss.",
        (
            *(Curves(title, name, quantity="least-gradient") for name, title in _PROBLEMS.items()),
            *(
                Curves(
                    "",
                    name,
                    quantity="least-gradient",
                    per="printed",
                    y_label="ratio to Ghadimi-Lan",
                )
                for name in _PROBLEMS
            ),
            *(
                Curves("", name, x="factor", quantity="mistuned", x_label="factor on the constant")
                for name in _PROBLEMS
            ),
        ),
        table=Table(
            "The median run's least squared gradient norm.",
            "least-gradient",
            ("T",),
            at=(10, 100, 1000, 10_000, 100_000),
        ),
    ),
)
