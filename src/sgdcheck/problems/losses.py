"""Losses of a prediction z = a.w against a target y.

Each formula serves single numbers in the compiled loop and arrays outside it.
"""

from dataclasses import dataclass
from math import inf

import numpy as np

from sgdcheck.core.arrays import Part, Real


@dataclass(frozen=True)
class Loss:
    name: str
    value: Part
    slope: Part
    curvature: float  # the largest |second derivative| in z
    steepest: float = inf  # the largest |slope|
    convex: bool = True


def squared(z: Real, y: Real) -> Real:
    return (z - y) ** 2 / 2


def squared_slope(z: Real, y: Real) -> Real:
    return z - y


def logistic(z: Real, y: Real) -> Real:
    return np.logaddexp(0.0, -y * z)


def logistic_slope(z: Real, y: Real) -> Real:
    return -y / (1 + np.exp(y * z))


def cauchy(z: Real, y: Real) -> Real:
    return np.log1p((z - y) ** 2) / 2


def cauchy_slope(z: Real, y: Real) -> Real:
    return (z - y) / (1 + (z - y) ** 2)


def absolute(z: Real, y: Real) -> Real:
    return np.abs(z - y)


def absolute_slope(z: Real, y: Real) -> Real:
    return np.sign(z - y)


def hinge(z: Real, y: Real) -> Real:
    return np.maximum(0.0, 1 - y * z)


def hinge_slope(z: Real, y: Real) -> Real:
    return -y * (y * z < 1)


SQUARED = Loss("squared", squared, squared_slope, curvature=1.0)
LOGISTIC = Loss("logistic", logistic, logistic_slope, curvature=0.25, steepest=1.0)
CAUCHY = Loss("Cauchy", cauchy, cauchy_slope, curvature=1.0, steepest=0.5, convex=False)
ABSOLUTE = Loss("absolute", absolute, absolute_slope, curvature=inf, steepest=1.0)
HINGE = Loss("hinge", hinge, hinge_slope, curvature=inf, steepest=1.0)
