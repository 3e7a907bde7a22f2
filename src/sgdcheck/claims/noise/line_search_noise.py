"""Footnote 2: line search loses its effectiveness under noise."""

from sgdcheck.checking.claim import Claim, Statement, Verdict
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.line_search import SETTING

CLAIM = Claim(
    id="line-search-noise",
    setting=SETTING,
    source="Ward, footnote 2",
    quote=(
        "However, such methods lose effectiveness in the presence of stochastic noise, and have"
        " a tendency to overfit the noisy gradient directions."
    ),
    says=(
        "Line search on the sampled component ends with at least ten times the error of a 1/t step."
    ),
    statement=Statement("ratio", ">=", "10", failure="1/2"),
    kind="remark",
    expected=Verdict.DEPENDS,
    figure=Figure(
        "Line search stalls under noise, and excels on a consistent system",
        "The mean squared error, with a band from 10% to 90% of the runs. Line search fits the "
        "sampled component, noise and all, so it converges only where the components share a "
        "minimiser.",
        tuple(
            Curves(title, name, quantity="distance", y_limits=(1e-6, 30))
            for title, name in (
                ("Gaussian", "Gaussian"),
                ("Diabetes", "diabetes"),
                ("Gaussian consistent", "Gaussian consistent"),
            )
        ),
    ),
)
