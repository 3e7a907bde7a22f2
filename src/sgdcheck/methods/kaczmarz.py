"""The Kaczmarz method (Ward, (1.7) and Algorithm 2), on a least-squares problem's rows."""

from sgdcheck.core.arrays import Array
from sgdcheck.methods.method import Draw, Method, Rule
from sgdcheck.methods.samplers import Cyclic, Sampler, Uniform, Weighted
from sgdcheck.methods.schedules import Step, as_schedule


def projection_step(relaxation: float, draw: Draw, state: Array) -> float:
    """The gradient is (a.w - b) a, so this step lands on the row's hyperplane."""
    return relaxation / draw.row_norm2 if draw.row_norm2 > 0 else 0.0


def kaczmarz(sampler: Sampler, relaxation: Step = 1.0) -> Method:
    """Project onto one row's hyperplane at a time. A zero row leaves the iterate where it is."""
    return Method(Rule(projection_step), as_schedule(relaxation), sampler)


def by_squared_norm(row_norms2: Array) -> Weighted:
    """Strohmer and Vershynin's sampler. The rule's own step takes the place of a correction."""
    return Weighted(row_norms2 / row_norms2.sum(), corrected=False)


def row_orders(row_norms2: Array) -> dict[str, Sampler]:
    return {"cyclic": Cyclic(), "uniform": Uniform(), "squared norm": by_squared_norm(row_norms2)}
