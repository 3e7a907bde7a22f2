"""The second comparison: a fixed step against AdaGrad-Norm, across b0."""

from collections.abc import Sequence

from sgdcheck.checking.claim import Exhibit
from sgdcheck.checking.conclusions import listed, medians, series
from sgdcheck.checking.figure import Curves, Figure, Table
from sgdcheck.checking.solve import Measured
from sgdcheck.core.numbers import number
from sgdcheck.settings.gd_vs_adagrad import ADAGRAD, BEST_ADAGRAD, BEST_GD, GD, LEMMA, SETTING
from sgdcheck.settings.shared.descent_times import LIMIT

_PROBLEMS = {
    "log wells": "Log wells (synthetic)",
    "diabetes": "Diabetes",
    "breast cancer": "Breast cancer",
}


def conclusion(measured: Sequence[Measured]) -> str:
    adagrad, lemma, best, tuned = (
        medians(measured, name) for name in (ADAGRAD, LEMMA, BEST_GD, BEST_ADAGRAD)
    )
    symbols = series(measured, GD)[0].symbols
    ratios = symbols["b0"] / (symbols["eta"] * symbols["L"])
    fails_from = [seen.symbols["cliff"] for seen in series(measured, GD)]
    slowest = adagrad[:, ratios <= 1].max(axis=1) / lemma[:, 0]
    return (
        f"A fixed step fails below b₀/(ηL) = {listed(fails_from)} on the log wells, diabetes "
        "and breast cancer, whereas AdaGrad-Norm with η = 1 needs at most "
        f"{listed(slowest)} times the updates of the step 1/L, from any b₀/(ηL) between 1 and "
        f"{number(ratios[0], 1)}. Tuned, the fixed step needs {listed(best[:, 0], 3)} updates and "
        f"AdaGrad-Norm {listed(tuned[:, 0], 3)}, so AdaGrad saves the tuning and not updates."
    )


EXHIBIT = Exhibit(
    id="gd-against-adagrad",
    setting=SETTING,
    says="Lemma 1.1 and Theorem 2 across b₀, with tuned rivals.",
    conclusion=conclusion,
    figure=Figure(
        "A fixed step against AdaGrad-Norm",
        "Updates with exact gradients until the least squared gradient norm is 10⁻⁶. The breast "
        "cancer data has the ridge 0.01. The first step size is "
        "η/b₀, so it is 1/L at b₀/(ηL) = 1. A cross marks a run that had not met the target below "
        f"its starting loss after {LIMIT:,} updates. Notice the fixed step's cliff, and that "
        "AdaGrad-Norm has none. Tuned, it may take η up to 1000, and is then nearly a fixed step.",
        tuple(
            Curves(
                title, name, quantity="hitting-time", y_label="hitting time", y_limits=(None, 3e4)
            )
            for name, title in _PROBLEMS.items()
        ),
        table=Table(
            "Updates until the least squared gradient norm is 10⁻⁶; inf where a run failed.",
            "hitting-time",
            ("b0/(eta*L)",),
            at=(1e-7, 1e-2, 0.1, 1, 10),
        ),
    ),
)
