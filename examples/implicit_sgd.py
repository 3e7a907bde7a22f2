"""A true result: implicit SGD stays stable at every step, however long.

The update solves w' = w - eta grad f_i(w'). On least squares that is a plain step, shortened by the
row's curvature. Try it with

    sgdcheck claim examples/implicit_sgd.py --out out
"""

import sgdcheck


def implicit_step(eta, draw, state):
    return eta / (1 + eta * draw.row_norm2)


CLAIM = sgdcheck.claim(
    "Implicit SGD's error grows at most linearly, whatever the step.",
    method=lambda eta: sgdcheck.method(implicit_step, eta),
    parameters={"eta": sgdcheck.Range(1e-3, 100)},
    bound="eps0 + t*eta**2*sigma2",
)
