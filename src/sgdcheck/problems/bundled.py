"""The test problems that ship with sgdcheck, by the names under which the manual defines them."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from sgdcheck.core.arrays import Array
from sgdcheck.core.errors import InputError
from sgdcheck.core.seeds import generator
from sgdcheck.problems import constrained, datasets, knots, landscapes, parabolas, quadratics
from sgdcheck.problems.cones import cones
from sgdcheck.problems.domains import Domain, ball, box, simplex
from sgdcheck.problems.linear import Linear
from sgdcheck.problems.losses import ABSOLUTE, CAUCHY, HINGE, LOGISTIC
from sgdcheck.problems.members import terraces
from sgdcheck.problems.network import network
from sgdcheck.problems.problem import Problem
from sgdcheck.problems.regression import regression
from sgdcheck.problems.roots import saturating_field
from sgdcheck.problems.systems import bandlimited, fan, gaussian_system
from sgdcheck.problems.tomography import tomography

Seed = int | Sequence[int | str]
_RIDGE = 0.1


def bundled_problem(name: str, *, seed: Seed = 0, **options: Any) -> Problem:
    """Return one of the test problems that ship with sgdcheck, with its constants.

    Parameters
    ----------
    name
        Such as "Gaussian", "diabetes" or "wine" for least squares; "breast cancer" or "digits" for
        logistic regression; or "log wells", which is nonconvex. The manual's page on the problems
        defines them all, and an unknown name lists them.
    seed
        For a problem with random numbers: a number, or several numbers and names.
    **options
        The problem's own parameters, such as `ridge` for logistic regression, which is 0.1 by
        default, and `sigma` for Gaussian noise on the log wells' gradient.

    Examples
    --------
    >>> sgdcheck.bundled_problem("diabetes").d
    10
    >>> sgdcheck.bundled_problem("rare curvature", kappa=10, sigma=0.1).constants.mu
    0.1
    """
    if name not in BUNDLED:
        raise InputError(f"there is no bundled problem {name!r}. They are {', '.join(BUNDLED)}")
    signature = inspect.signature(build := BUNDLED[name])
    given = {key: value for key, value in options.items() if value is not None}
    for key in {"ridge", "sigma"} & given.keys():
        if not 0 <= given[key] < np.inf:
            raise InputError(f"{key} cannot be negative or infinite")
    if not given.get("sigma", 1) and "sigma" not in signature.parameters:
        del given["sigma"]  # no noise is what every problem has by default
    if "seed" in signature.parameters:
        given["seed"] = tuple(seed) if isinstance(seed, list | tuple) else (seed,)
    try:
        signature.bind(**given)
    except TypeError as error:
        known = ", ".join(key for key in signature.parameters if key != "seed") or "no options"
        raise InputError(f"the problem {name!r} takes {known}: {error}") from None
    return replace(build(**given), name=name)


def is_real(problem: Problem) -> bool:
    """Say whether its name is that of a bundled problem on real data."""
    return any(name in problem.name for name in ("diabetes", "wine", "breast cancer", "digits"))


def _gaussian(purpose: str, n: int, d: int, **shape: float) -> Callable[..., Problem]:
    return lambda seed: gaussian_system("", n, d, generator(*seed, purpose), **shape)


def _consistent(name: str, rows: Any, seed: tuple[Any, ...]) -> Problem:
    return regression(name, rows, rows @ generator(*seed, name).standard_normal(rows.shape[1]))


def _consistent_digits(seed: tuple[Any, ...]) -> Problem:
    pixels = datasets.digits()[0]
    return _consistent("digits consistent", pixels[:, (pixels > 0).mean(axis=0) > 0.05], seed)


def _sparse(seed: tuple[Any, ...]) -> Problem:
    from scipy.sparse import csr_array  # is slow to import

    rng = generator(*seed, "sparse")
    rows = csr_array(rng.standard_normal((400, 40)) * (rng.random((400, 40)) < 0.07))
    return _consistent("sparse with zero rows", rows, seed)


def _large_gaussian(seed: tuple[Any, ...], n: int = 2000, d: int = 1000) -> Problem:
    problem = _gaussian("regression", n, d)(seed)
    return replace(problem, start=generator(*seed, "start").random(d))


def _seven_rows() -> Problem:
    rows, labels = datasets.breast_cancer()
    return regression("", rows[::82], labels[::82], LOGISTIC, _RIDGE)


def _mixture(seed: tuple[Any, ...]) -> Problem:
    rows = (rng := generator(*seed, "mixture")).standard_normal((100, 8))
    targets = rows @ rng.dirichlet(np.ones(8)) + rng.laplace(0, 0.3, 100)
    return _within(rows, targets, ABSOLUTE, Domain(simplex))


def _median() -> Problem:
    progression = datasets.diabetes()[1][:-1]  # an odd count has one median
    objective = Linear(np.ones((len(progression), 1)), progression, ABSOLUTE)
    middle = np.array([np.median(progression)])
    return Problem(name="", objective=objective, start=np.array([5.0]), minimiser=middle)


def _climb_and_descent(slopes: Array, steps: Array, length: float) -> Problem:
    """Make a bump whose last slope goes straight on for this length."""
    bump = knots.bump(1.0, slopes, steps).objective
    assert isinstance(bump, landscapes.Landscape)
    places, derivatives, _ = bump.shape.copy()
    places[-2:] += length
    return knots.knotted("", places, derivatives, start=0.0)


def _fitted_slope(
    L: float, steps: float, first: float, slope: float, length: float, **noise: Any
) -> Problem:
    """Make a slope of about the length that step sizes with the sum `steps` cover."""
    return terraces(L, first, slope, slope, length * slope * steps * L, 0.0, **noise)


def _network(
    seed: tuple[Any, ...], inputs: Any, targets: Any, hidden: tuple[int, ...], relu: bool = True
) -> Problem:
    return network("", inputs, targets, hidden, generator(*seed), relu=relu)


_fit, _within = partial(regression, ""), partial(constrained.constrained_regression, "")
BUNDLED: dict[str, Callable[..., Problem]] = {
    "diabetes": lambda: _fit(*datasets.diabetes()),
    "diabetes consistent": lambda seed: _consistent(
        "diabetes consistent", datasets.diabetes()[0], seed
    ),
    "diabetes Cauchy": lambda: _fit(*datasets.diabetes(), CAUCHY),
    "diabetes in a box": lambda: _within(*datasets.diabetes(), ABSOLUTE, Domain(box, 0.3)),
    "median of diabetes": _median,
    "wine": lambda: _fit(*datasets.wine()),
    "wine Cauchy": lambda: _fit(*datasets.wine(), CAUCHY),
    "breast cancer": lambda ridge=_RIDGE: _fit(*datasets.breast_cancer(), LOGISTIC, ridge),
    "7 rows of breast cancer": _seven_rows,
    "breast cancer in a ball": lambda: _within(*datasets.breast_cancer(), HINGE, Domain(ball)),
    "digits": lambda ridge=_RIDGE: _fit(*datasets.digits(), LOGISTIC, ridge),
    "digits consistent": _consistent_digits,
    "digits in a ball": lambda: _within(*datasets.digits(), HINGE, Domain(ball)),
    "network": _network,
    "Gaussian": _gaussian("Gaussian", 200, 10, noise=1.0),
    "Gaussian consistent": _gaussian("Gaussian consistent", 200, 10),
    "Gaussian plane": _gaussian("plane", 50, 2, noise=1.0),
    "7 Gaussian rows": _gaussian("few", 7, 3, noise=1.0),
    "large Gaussian": _large_gaussian,
    "uneven rows": _gaussian("uneven", 200, 10, noise=0.1, row_spread=1),
    "sparse with zero rows": _sparse,
    "mixture on a simplex": _mixture,
    "least squares": lambda rows, targets, start=None: _fit(rows, targets, start=start),
    "identity": lambda d, scale=1.0: _fit(scale * np.eye(d), np.zeros(d), start=np.ones(d)),
    "fan": fan,
    "tomography": tomography,
    "bandlimited": lambda seed: bandlimited(700, 50, generator(*seed)),
    "rare curvature": lambda kappa, sigma, w0=1.0, L=1.0: parabolas.rare_curvature(
        kappa, sigma, w0, L
    ),
    "two parabolas": quadratics.two_parabolas,
    "two hinges": parabolas.two_hinges,
    "cones": cones,
    "two rows": quadratics.two_rows,
    "three rows": quadratics.three_rows,
    "parabola": lambda start=1.0: parabolas.parabola(start),
    "noisy parabola": parabolas.noisy_parabola,
    "log(1 + exp(-w))": lambda: _fit([[1.0]], [1.0], LOGISTIC),
    "soft norm": landscapes.soft_norm,
    "log wells": lambda d=50, sigma=0.0: landscapes.log_wells(np.linspace(2, 0.5, d)).with_noise(
        sigma
    ),
    "ripples": lambda: landscapes.ripples(np.linspace(0.5, 3, 10)),
    "Huber": knots.huber,
    "bump": knots.bump,
    "climb and descent": _climb_and_descent,
    "fitted slope": _fitted_slope,
    "hilltop": knots.hilltop,
    "long slope": knots.long_slope,
    "ledge": lambda: knots.knotted("", [-3, -1, 1, 3], [0, 2, 0, 2], start=0.0),
    "ramp": constrained.ramp,
    "|x|": constrained.vee,
    "max of x": constrained.largest_coordinate,
    "tilt": lambda: constrained.max_of_linear(
        "", [[-0.6, -0.8]], Domain(ball), [-0.8, -0.3], [0.6, 0.8]
    ),
    "scalar": lambda: saturating_field("", [[1]], [5]),
    "rotating field": lambda: saturating_field("", [[1, 1], [-1, 1]], [4, -3]),
}
