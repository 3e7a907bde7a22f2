"""The methods of the third headline comparison."""

from sgdcheck.methods.adagrad import adagrad_norm
from sgdcheck.methods.method import Method
from sgdcheck.methods.prescriptions import ghadimi_lan_step
from sgdcheck.methods.samplers import Sampler
from sgdcheck.methods.sgd import sgd

MISTUNING = 30


def contenders(L: float, sigma: float, T: int, sampler: Sampler | None = None) -> dict[str, Method]:
    tuned = ghadimi_lan_step(L, sigma, T)
    return {
        "SGD, step too long": sgd(1 / L, sampler),
        "SGD, step too short": sgd(tuned / MISTUNING, sampler),
        "Ghadimi-Lan": sgd(tuned, sampler),
        "AdaGrad-Norm": adagrad_norm(1.0, 1.0, sampler),
    }
