"""How long to follow a constant step."""

from sgdcheck.checking.setting import Context
from sgdcheck.core.arrays import Array, log_times
from sgdcheck.problems.problem import Problem
from sgdcheck.settings.shared.errors import longest_run

# The error settles within about this many multiples of 1/(eta mu) updates.
_SETTLING = 12


def until_settled(
    problem: Problem, step: float, context: Context, at_least: int = 100
) -> tuple[Array, str]:
    """Times through the linear phase and onto the floor, and a note if they stop short of it."""
    needed = max(_SETTLING / (step * problem.constants.mu), at_least)
    limit = longest_run(problem, context)
    note = f"checked for {limit:.3g} of the {needed:.3g} updates it needs to settle"
    return log_times(min(needed, limit), 48), note if needed > limit else ""
