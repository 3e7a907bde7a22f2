"""Runs the candidates on a user's data, as it is and with further options, and recommends one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from sgdcheck.checks.experiment import Context
from sgdcheck.core.errors import InputError
from sgdcheck.solvers.schedules import stages
from sgdcheck.userdata.baselines import least_misfit
from sgdcheck.userdata.difficulties import remedy
from sgdcheck.userdata.preparation import prepare
from sgdcheck.userdata.prepared import Prepared
from sgdcheck.userdata.prescribed import prescribed_tables
from sgdcheck.userdata.ranking import Ranking
from sgdcheck.userdata.trials import rounding

# A gain counts if it exceeds both the target and this share of the least loss. If it also divides
# the excess loss by this factor, it need exceed only one of them.
_NOTICEABLE_SHARE, _WORTHWHILE_FACTOR = 0.01, 3
# An intercept that is not needed lowers the least loss by about a share 1/n, and rarely by 10/n.
_BY_CHANCE = 10


@dataclass(frozen=True)
class Advice:
    given: Ranking
    other: Ranking | None  # with further options, if any may help
    obstacle: str = ""  # why those could not be tried

    @cached_property
    def is_held_back(self) -> bool:
        """Whether SGD comes closer to the least loss with the options."""
        if not self.other:
            return False
        old, new = self.given.best, self.other.best
        small, large = self._noticeable
        enough = small if old.excess > _WORTHWHILE_FACTOR * new.excess else large
        gain = min(old.excess - new.excess, self.given.misfit - self.other.misfit)
        return gain > enough and new.differs_from(old)

    @cached_property
    def chosen(self) -> Ranking:
        if not self.other:
            return self.given
        old, new = (least_misfit(each.problem) for each in (self.given, self.other))
        enough = max(self._noticeable[0], _BY_CHANCE * new / self.given.problem.n)
        fits_closer = min(old - new, self.given.misfit - self.other.misfit) > enough
        is_useless = self.other.beats_the_mean and not self.given.beats_the_mean
        return self.other if fits_closer or is_useless or self.is_held_back else self.given

    @property
    def shown(self) -> list[Ranking]:
        return list(dict.fromkeys([self.chosen, self.given]))

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        chosen, data = self.chosen, self.chosen.data
        weights = {"winner": data.in_original_units(chosen.best.weights)}
        if data.problem.minimiser is not None:
            weights["minimiser"] = data.in_original_units(data.problem.minimiser)
        steps, lengths = np.array(stages(chosen.best.candidate.schedule, chosen.budget)).T
        schedule = {"from_update": (np.cumsum(lengths) - lengths).astype(int), "step": steps}
        schedule |= {"method": chosen.best.candidate.name, "options": " ".join(chosen.added)}
        rankings = {"": chosen, "-as-given": self.given, "-rescaled": self.other}
        return {
            **{f"ranking{name}": each.table for name, each in rankings.items() if each},
            "schedule": pd.DataFrame(schedule),
            "weights": pd.DataFrame(weights).rename_axis("feature").reset_index(),
            **prescribed_tables(self.given.problem, self.given.context.eps),
        }

    @property
    def _noticeable(self) -> list[float]:
        given = self.given
        sizes = given.target, _NOTICEABLE_SHARE * given.problem.constants.F_star
        return sorted(x if x > 100 * rounding(given.problem) else given.target for x in sizes)


def advise(data: Prepared, context: Context, show: Callable[[str], None]) -> Advice | None:
    """Recommend a candidate, unless the start is already a minimiser.

    With the further options, the runs are the very ones that a user gets by adding them.
    """
    if not (data.problem.Delta > 0 and data.problem.start_gradient > 0):
        return None
    show("tuning the candidate schedules")
    given = Ranking(data, context, [])
    if not (added := remedy(data)):
        return Advice(given, None)
    try:
        other = prepare(data.given, data.options.model_copy(update=dict.fromkeys(added, True)))
        is_closer = least_misfit(data.problem) - least_misfit(other.problem) > given.target
        is_needless = added == ["intercept"] and not is_closer and given.beats_the_mean
        if is_needless or not (other.problem.Delta > 0 and other.problem.start_gradient > 0):
            return Advice(given, None)
        show("tuning them again, with further options")
        return Advice(given, Ranking(other, replace(context, own_steps=()), added))
    except InputError as error:  # the budget is too large for centred data, or it has no minimiser
        return Advice(given, None, str(error))
