"""The few lines with which the terminal and the report on a user's data begin."""

from collections.abc import Sequence

import numpy as np

from sgdcheck.core.numbers import number, rounded
from sgdcheck.userdata.advice import Advice
from sgdcheck.userdata.baselines import DefaultFit, default_fit, least_misfit, loss_of_the_mean
from sgdcheck.userdata.candidates import OWN
from sgdcheck.userdata.difficulties import remedy
from sgdcheck.userdata.ranking import Ranking
from sgdcheck.userdata.scaling import as_flags, fits_densely
from sgdcheck.userdata.trials import DIVERGED, Result, first_loss, rounding
from sgdcheck.userdata.tuning import with_more_updates

_LOSS_DIGITS = 6
_MOST_NAMED = 3


def answer(advice: Advice, scripts: Sequence[str]) -> dict[str, str]:
    """Return each line of the answer by its label. The headline has none."""
    chosen, given = advice.chosen, advice.given
    best, least = chosen.best, number(chosen.problem.constants.F_star, _LOSS_DIGITS)
    batch = best.batch
    use = (
        f"{best.candidate.name}, with the step {best.candidate.recipe}, for "
        f"{number(chosen.budget)} updates" + f" of {batch} rows" * (batch != 1) + "."
    )
    lines = {"": f"Use {use}"}
    if chosen is not given:
        lines = {"": _headline(advice), "Then use": use}
    lines["Loss"] = (
        f"{number(best.loss, _LOSS_DIGITS)}, which is {number(best.excess)} above the least, "
        f"{least}. {len(best.runs)} runs ended {number(best.runs.min(), 2)} to "
        f"{number(best.runs.max(), 2)} above."
    )
    if _is_exact(chosen):
        lines["Loss"] = f"{least}, the least, to within rounding in all {len(best.runs)} runs."
    if best.failure:
        lines["Beware"] = f"It {best.failure}."
    lines["Target"] = _target(chosen)
    if advice.other and chosen is given and best.excess > given.target:
        lines["Tried"] = (
            f"Adding {advice.other.flags} gains too little, or nothing: {_misfit_name(given)} "
            f"goes from {_misfit(given)} to {_misfit(advice.other)}."
        )
    if advice.obstacle:
        lines["Untried"] = f"With {as_flags(remedy(given.data))}, {advice.obstacle}."
    elif not fits_densely(given.data.given.rows):
        lines["Scaling"] = "--standardize does not centre this data: that would not fit in memory."
    if chosen is not given:
        lines["As given"] = (
            f"The best is {given.best.candidate.name}, with the loss "
            f"{number(given.best.loss, _LOSS_DIGITS)}."
            + " That is worse than predicting the mean."
            * (not given.beats_the_mean)
        )
    lines["Default"] = f"scikit-learn's {_ending(_default(chosen), chosen)}."
    if chosen is not given and _diverges(_default(given), given):
        lines["Default"] += " As given, it diverges."
    if own := [r for r in given.results if r.candidate.family.startswith(OWN)]:
        failed = [r for r in own if r.failure and not own[0].failure][-1:]
        lines["Yours"] = "As given, " * (chosen is not given) + " ".join(
            f"{result.candidate.recipe} {_against(result, given)}" for result in (own[0], *failed)
        )
    tied = [r for r, leader in zip(chosen.results, chosen.leaders, strict=True) if leader is best]
    if names := [result.candidate.name for result in tied[1:]]:
        more = len(names) - _MOST_NAMED
        lines["Tied"] = "; ".join(names[:_MOST_NAMED]) + f"; {more} more" * (more > 0) + "."
    return lines | {"Code": f"{', '.join(scripts)}, in the folder of --out."}


def _headline(advice: Advice) -> str:
    given, chosen = advice.given, advice.chosen
    if advice.is_held_back:
        whose = "features' scaling" if "standardize" in chosen.added else "target's offset"
        reason = f"the {whose} holds SGD back"
    elif "intercept" in chosen.added:
        reason = "the model lacks an intercept"
    elif "center_target" in chosen.added:
        reason = "the ridge shrinks the intercept"
    else:
        reason = "the ridge shrinks the weights of small features"
    gain = f"{_misfit_name(given).capitalize()} falls from {_misfit(given)} to {_misfit(chosen)}"
    return f"Add {chosen.flags}: {reason}. {gain}."


def _misfit_name(ranking: Ranking) -> str:
    return "the loss" + " without the ridge's term" * bool(ranking.data.options.ridge)


def _misfit(ranking: Ranking) -> str:
    is_exact = _is_exact(ranking)
    return number(least_misfit(ranking.problem) if is_exact else ranking.misfit, _LOSS_DIGITS)


def _is_exact(ranking: Ranking) -> bool:
    return bool(ranking.best.runs.max() <= rounding(ranking.problem))


def _target(ranking: Ranking) -> str:
    problem = ranking.problem
    best, target = ranking.best, f"an excess loss of {number(ranking.target)}"
    mean = f"predicting the mean, whose loss is {number(loss_of_the_mean(problem), _LOSS_DIGITS)}"
    if least_misfit(problem) >= loss_of_the_mean(problem):
        has_ridge = bool(ranking.data.options.ridge)
        cure = " The ridge shrinks the predictions: use --ridge 0." if has_ridge else ""
        return f"None, since even the minimiser fits no better than {mean}.{cure}"
    if best.excess <= ranking.target and ranking.beats_the_mean:
        return f"Met: {target} is reached after {number(best.epochs_to(ranking.target), 2)} epochs."
    missed = f"Missed, by a factor of {rounded(best.excess / ranking.target)}: it is {target}."
    if not ranking.beats_the_mean:
        missed = f"Missed: it is {target}, and the fit is worse than {mean}."
    direct = " weights.csv has the minimiser, found without SGD." * (problem.minimiser is not None)
    if not (trials := with_more_updates(problem, ranking.context, ranking.target)):
        return f"{missed} Longer runs would take too long to try.{direct}"
    budget, excess = max(trials.items())
    if excess > ranking.target:
        return f"{missed} Even {budget:,} updates ended {number(excess)} above the least.{direct}"
    # Other draws may miss a target that the trial has only just met.
    return f"{missed} --budget {budget * (1 if 2 * excess < ranking.target else 2)} meets it."


def _default(ranking: Ranking) -> DefaultFit:
    return default_fit(ranking.problem, ranking.data.options.intercept)


def _diverges(fit: DefaultFit, ranking: Ranking) -> bool:
    return bool(np.all(fit.losses > DIVERGED * first_loss(ranking.problem)))


def _ending(fit: DefaultFit, ranking: Ranking) -> str:
    if _diverges(fit, ranking):
        return f"{fit.call} diverges"
    ends = dict.fromkeys(number(x, _LOSS_DIGITS) for x in (fit.losses.min(), fit.losses.max()))
    runs = f" in {len(fit.losses)} runs" * (len(fit.losses) > 1)
    ending = f"{fit.call} ends at {' to '.join(ends)}{runs}, after about {fit.epochs:.0f} epochs"
    if ranking.data.options.ridge and ranking.data.options.intercept:
        ending += (
            ". Its ridge spares the intercept, and without the ridge's term it has "
            f"{number(fit.misfit, _LOSS_DIGITS)} against {_misfit(ranking)}"
        )
    return ending


def _against(result: Result, ranking: Ranking) -> str:
    if result.failure:
        return f"{result.failure}."
    if not ranking.best.differs_from(result):
        return "does as well as any."
    if _is_exact(ranking):
        return f"ends {number(result.excess)} above the least."
    return (
        f"ends {number(result.excess)} above the least, "
        f"{rounded(result.excess / ranking.best.excess)} times as far as the best."
    )
