"""Paths in the plane: the pictures that a lecturer would draw."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sgdcheck.checking.setting import Case, Context, Setting, known
from sgdcheck.methods.kaczmarz import kaczmarz
from sgdcheck.methods.samplers import Cyclic, Uniform
from sgdcheck.methods.sgd import sgd
from sgdcheck.problems.constrained import max_of_linear
from sgdcheck.problems.domains import Domain, ball
from sgdcheck.problems.landscapes import with_noise
from sgdcheck.problems.systems import fan, gaussian_system
from sgdcheck.settings.shared.sketches import disc, hyperplanes, level_sets, sketch


def cases(context: Context) -> Iterator[Case]:
    noisy = gaussian_system("Gaussian plane", 50, 2, context.rng("plane"), noise=1.0)
    noisy = replace(noisy, start=noisy.w_star + np.array([-2.0, 1.5]))
    for step in (0.16, 0.04, 0.01):
        yield sketch(f"confusion, η = {step}", noisy, sgd(step), "SGD", 900, backdrop=level_sets)
    for name, order, series in (
        ("cyclic", Cyclic(), "cyclic"),
        ("uniform", Uniform(), "randomized"),
    ):
        method, series = kaczmarz(order), f"{series} Kaczmarz"
        yield sketch(f"projections, {name}", fan(12), method, series, 12, backdrop=hyperplanes)
    slope = np.array([-0.6, -0.8])
    tilt = with_noise(max_of_linear("tilt", [slope], Domain(ball), [-0.8, -0.3], -slope), 1.5)
    for step in (0.3, 0.06):
        name = f"projected, η = {step}"
        yield sketch(name, tilt, sgd(step), "projected SGD", 150, backdrop=disc, mean=True)


SETTING = Setting(
    method="single runs in two dimensions",
    symbols={},
    quantities={},
    cases=cases,
    plan=lambda case, context: known(),
    horizon="x",
)
