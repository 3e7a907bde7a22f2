"""The candidates on one problem, from best to worst, with their ties."""

import numpy as np
import pandas as pd

from sgdcheck.checks.experiment import Context
from sgdcheck.userdata.baselines import loss_of_the_mean, misfit, target
from sgdcheck.userdata.prepared import Prepared
from sgdcheck.userdata.scaling import as_flags
from sgdcheck.userdata.trials import tried


class Ranking:
    def __init__(self, data: Prepared, context: Context, added: list[str]) -> None:
        """Run the candidates. `added` are the options of `data` that the user did not give."""
        self.data, self.problem, self.context = data, data.problem, context.on(data.problem)
        self.added, self.flags, self.budget = added, as_flags(added), self.context.budget or 0
        self.target = target(self.problem, context.eps)
        self.results = sorted(
            tried(self.problem, self.context),
            key=lambda r: (r.excess, bool(r.failure), np.fmin(r.epochs_to(self.target), np.inf)),
        )
        self.best = self.results[0]
        self.misfit = misfit(self.problem, self.best.loss, self.best.weights)
        self.beats_the_mean = self.misfit < loss_of_the_mean(self.problem)
        # For each result, the best of those that it is tied with. A failure is tied with none.
        self.leaders = [leader := self.best]
        for result in self.results[1:]:
            is_apart = result.failure or leader.failure or leader.differs_from(result)
            self.leaders.append(leader := result if is_apart else leader)

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "candidate": result.candidate.name,
                "step": result.candidate.recipe,
                "excess loss": result.excess,
                "epochs to target": result.epochs_to(self.target),
                "guarantee": result.candidate.guarantee or "none",
                "rank": self.results.index(leader) + 1,
                "loss": result.loss,
                "remark": result.failure or "tied" * (self.leaders.count(leader) > 1),
                "options": " ".join(self.added),
            }
            for result, leader in zip(self.results, self.leaders, strict=True)
        )
