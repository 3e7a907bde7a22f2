"""Noise of two values, whose every path can be followed for a few updates."""

from sgdcheck.core.arrays import Array
from sgdcheck.methods.samplers import EveryPath, Sampler
from sgdcheck.problems.problem import Problem

LONGEST_ENUMERATION = 8  # in draws


def needs_sampling(problem: Problem) -> bool:
    """Whether it has several components, or Gaussian noise."""
    return problem.objective.n > 1 or (problem.noise is not None and problem.noise.outcomes is None)


def every_path(sampler: Sampler, times: Array) -> tuple[Sampler, Array, int]:
    """A sampler that takes each path, the times within its reach, and the number of paths."""
    reached = times[times <= LONGEST_ENUMERATION // sampler.batch]
    return EveryPath(sampler), reached, 2 ** (sampler.batch * int(reached.max(initial=0)))
