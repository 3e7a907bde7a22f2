"""How many updates a run on a user's data may take."""

from sgdcheck.core.errors import InputError
from sgdcheck.core.options import MOST_WORK
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import linear_part
from sgdcheck.problems.rows import is_dense

_PASSES, _FEWEST, _MOST = 10, 10_000, 200_000
# In matrix entries touched by one run: what a default may cost.
_USUAL_WORK = 2e7
_ENSEMBLE_WORK = 2e8


def affordable_budget(problem: Problem, wanted: int | None, batch: int) -> int:
    """Return the updates of a run: by default ten passes, unless that takes too long."""
    per_update = _cost(problem, batch)
    if wanted is None:
        passes = min(max(_PASSES * problem.n // batch, _FEWEST), _MOST)
        return max(min(passes, int(_USUAL_WORK / per_update)), 100)
    if wanted * per_update > MOST_WORK:
        raise InputError(
            f"--budget {wanted} would take hours on this data; the limit is "
            f"{int(MOST_WORK / per_update)}"
        )
    return wanted


def larger_budgets(problem: Problem, budget: int, batch: int) -> list[int]:
    """Return the budgets that are worth a trial. A user can ask for twice each of them."""
    per_update = _cost(problem, batch)
    longest = max(10 * budget, min(10 * _MOST, 10 * _USUAL_WORK / per_update))
    tenfold = [budget * 10**power for power in range(1, 7)]
    return [each for each in tenfold if each <= min(longest, MOST_WORK / per_update / 2)]


def affordable_replicates(problem: Problem, budget: int, batch: int) -> int:
    """Return how many runs can be afforded, but enough to confirm a median."""
    per_run = (budget + 10 * problem.n / batch) * _cost(problem, batch)
    return max(int(_ENSEMBLE_WORK / per_run), 28)


def affordable_passes(problem: Problem) -> int:
    """Return how many full gradients one run may take."""
    return min(max(int(_ENSEMBLE_WORK / (problem.n * _cost(problem, 1))), 30), 1000)


def is_small(problem: Problem) -> bool:
    return affordable_passes(problem) > 200


def _cost(problem: Problem, batch: int) -> float:
    """Count the entries that one update touches. A batch's gradient is dense."""
    rows = linear_part(problem).rows
    per_row = problem.d if is_dense(rows) else rows.nnz / problem.n
    return float(batch * (per_row + 10) + problem.d * (batch > 1))
