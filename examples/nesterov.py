"""Nesterov's accelerated gradient, as in Theorem 3.18 of Bubeck, Convex Optimization (2015).

The hint names the vector whose squared norm, beside the excess loss, makes the potential.
"""

import sgdcheck


@sgdcheck.algorithm(previous=sgdcheck.Start.ITERATE)
def nesterov(s, f, i, eta, beta):
    ahead = s.w + beta * (s.w - s.previous)
    s.w, s.previous = ahead - eta * f.grad(ahead, i), s.w


def tuned(L, mu):
    return nesterov(eta=1 / L, beta=(L**0.5 - mu**0.5) / (L**0.5 + mu**0.5))


CLAIM = sgdcheck.claim(
    "Nesterov's method converges at the accelerated rate.",
    method=tuned,
    on="smooth, strongly convex",
    quantity="excess",
    bound="(L + mu)/2*eps0*exp(-t/sqrt(L/mu))",
    hint="w - w_star + (sqrt(L/mu) - 1)*(w - previous)",
)
