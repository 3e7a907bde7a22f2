"""Judges the convergence theory of stochastic gradient descent, and your own bounds and data.

The names load on first use, so that the Snakefile and its jobs import only what they need.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "api": ("bound", "check_data", "claim", "constants", "judge", "method", "problem", "read_data"),
    "classes.family": ("Range",),
    "core.errors": ("InputError",),
    "methods.adagrad": ("adagrad_norm",),
    "methods.coordinatewise": ("adam", "coordinate_adagrad", "rmsprop"),
    "methods.kaczmarz": ("kaczmarz",),
    "methods.method": ("algorithm",),
    "methods.prescriptions": ("ghadimi_lan_step",),
    "methods.program": ("Start",),
    "methods.samplers": ("Cyclic", "FullBatch", "Reshuffled", "Uniform", "Weighted"),
    "methods.schedules": ("Piecewise",),
    "methods.sgd": ("sgd",),
    "pipeline.launch": ("WORKFLOW", "lock"),
    "plots.facets": ("lay_out", "line_styles", "set_style"),
    "report.reader": ("Results",),
    "toolkit.bounds": ("bound_value",),
    "toolkit.exact": ("ExactSGD",),
    "toolkit.gallery": ("save_figure",),
    "toolkit.summaries": ("quantiles", "span"),
    "toolkit.prescribed": ("constant_budget", "constant_step", "piecewise_schedule"),
    "toolkit.problem_files": ("bundled_problem", "load_problem", "save_problem"),
    "toolkit.running": ("run",),
    "toolkit.tuning": ("tune",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
