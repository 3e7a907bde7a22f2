"""What a user should know about their problem: what was done to it, and what makes it hard."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from sgdcheck.problems.regression import is_least_squares, linear_part
from sgdcheck.problems.rows import is_dense
from sgdcheck.problems.spectrum import is_factorised
from sgdcheck.userdata.baselines import least_misfit, loss_of_the_mean
from sgdcheck.userdata.cells import listed
from sgdcheck.userdata.prepared import Prepared
from sgdcheck.userdata.scaling import as_flags

_ILL_CONDITIONED, _ROUNDING = 1e8, 1e-9
# The ridge's pull on the intercept matters if it makes up this share of the loss.
_NOTICEABLE_SHARE = 0.05


def remedy(data: Prepared) -> list[str]:
    """Return the options, of those that are not set, that may give a closer or a quicker fit."""
    options, problem = data.options, data.problem
    pull = data.given.targets.mean() * options.ridge / (1 + options.ridge)
    least, of_the_mean = least_misfit(problem), loss_of_the_mean(problem)
    is_far_off = pull**2 / 2 > _NOTICEABLE_SHARE * min(least, of_the_mean)
    # Centring a constant target would leave nothing to fit.
    is_far_off |= of_the_mean > 0 and problem.Delta > _ILL_CONDITIONED * of_the_mean
    wanted = {
        "standardize": not data.scaling.changes_little,
        "intercept": True,
        "center_target": is_least_squares(problem) and is_far_off,
    }
    return [name for name, helps in wanted.items() if helps and not getattr(options, name)]


def about_scaling(data: Prepared) -> Iterator[str]:
    options, scaling, model = data.options, data.scaling, linear_part(data.problem)
    if options.standardize:
        mean = " and mean 0" if is_dense(model.rows) else ". Centring would not fit in memory"
        yield f"Scaled each feature to variance 1{mean}."
    if options.center_target:
        yield f"Subtracted its mean, {data.given.targets.mean():.6g}, from the target."
    if constant := listed(compress(data.given.names, scaling.are_constant)):
        what = "Standardising has made it 0" if options.standardize else "--standardize makes it 0"
        yield f"Constant, at least up to rounding: {constant}. {what}, as scikit-learn does."
    is_shifted = options.standardize and np.any(abs(scaling.centres) > _ROUNDING * scaling.scales)
    if is_shifted and not (options.intercept or options.center_target):
        yield (
            "Warning: centring needs --intercept. Without one, the fit can be far worse than on "
            "the features as they were."
        )
    if options.intercept and options.ridge and is_least_squares(data.problem):
        assert data.problem.minimiser is not None
        bias = model.slopes(data.problem.minimiser).mean()
        if bias**2 / 2 > _NOTICEABLE_SHARE * least_misfit(data.problem):
            lacking = [o for o in ("standardize", "center_target") if not getattr(options, o)]
            yield (
                f"Warning: the ridge shrinks the intercept, so the predictions are {abs(bias):.3g} "
                f"too {'high' if bias > 0 else 'low'} on average. "
                + (f"Add {as_flags(lacking)}." if lacking else "Use a smaller --ridge.")
            )


def about_hardness(data: Prepared) -> Iterator[str]:
    problem, model, constants = data.problem, linear_part(data.problem), data.problem.constants
    if is_least_squares(problem) and problem.n > 4 and len(np.unique(model.targets)) == 2:
        yield "The target has two values. If they are classes, see --loss logistic."
    if problem.n > 1 and not np.ptp(model.targets):
        yield "Warning: the target is the same in every row. See --target."
    if zeros := int(np.sum(model.norms2 == 0)):
        yield f"{zeros} row(s) are all zero. They stay in F, and Kaczmarz never draws them."
    if problem.minimiser is None:
        yield (
            f"The classes are {'partly ' * (constants.F_star > 0)}separable, so F has no "
            "minimiser, and F_star is its infimum. With a --ridge it has one, which fits less "
            "closely."
        )
    elif constants.mu == 0:
        yield (
            f"{_why_flat(data)}, so mu = 0 and the theorems that need strong convexity do not "
            "apply. With a --ridge they do, to another problem, whose minimiser fits less closely."
        )
    elif (condition := constants.L_max / constants.mu) > _ILL_CONDITIONED:
        hint = "Some features are much alike, or a few rows are far larger than the rest."
        if "standardize" in (cure := remedy(data)):
            hint = f"If the features' scales are the cause, add {as_flags(cure)}."
        if model.ridge:  # it weighs otherwise on other scales, and the fit may get worse
            hint = "`sgdcheck data` measures whether standardising helps."
        yield f"L/mu is {condition:.2g}, so SGD may need that many updates. {hint}"
    if not is_factorised(model.rows):
        yield (
            "At this size L_F is an upper bound, and mu a lower bound: the ridge alone. Every "
            "theorem stays valid."
        )


def _why_flat(data: Prepared) -> str:
    problem = data.problem
    if not is_least_squares(problem):
        return "The logistic loss is not strongly convex"
    if problem.d > problem.n:
        return f"There are more features ({problem.d}) than rows ({problem.n})"
    if not is_factorised(linear_part(problem).rows):
        return "The matrix is too large for its smallest singular value to be bounded"
    if data.options.standardize and data.scaling.are_constant.any():
        return "A feature is 0 in every row (--features can leave it out)"
    return "The features are linearly dependent"
