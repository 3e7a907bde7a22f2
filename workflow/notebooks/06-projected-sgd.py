# %% [markdown]
r"""
# 6. Projected SGD

The lecture asks for less of the function: convex with bounded gradients, but perhaps with kinks, and
confined to a convex set. The method steps, projects back onto the set, and in the end returns the mean
of its iterates. No single iterate need be good. The picture shows why their mean is.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
results.show("projected-paths")

# %% [markdown]
r"""
## One update

At a kink a step may go uphill, so the proof follows the distance to the minimiser and not the value.
Three facts make it up. Projecting onto a convex set brings a point no further from any point of the
set. Expanding the squared distance exposes the term $\nabla f(x_t)^\top(x_t-x^\ast)$. And by convexity
that term is at least the excess value. In words: an iterate is either good, or the next one is closer.

The expansion is an identity, so each curve lies on its bound until the projection acts. In the box it
acts at once, since that run starts in a corner.
"""

# %%
results.show("projected-step")

# %% [markdown]
r"""
## Adding up

Sum over the updates. The distances telescope, and leave only the first. Divide by $T$, and let Jensen's
inequality pass from the mean of the values to the value at the mean. Two terms remain: one for the
journey, which a long step shortens, and one for the rattling, which it worsens.
"""

# %%
results.show("projected-sgd-any-step")

# %% [markdown]
r"""
A sum of two terms with a fixed product is least where they are equal. That gives the step.
"""

# %%
results.show("projected-optimal-step")

# %% [markdown]
r"""
## The rate

This bound cannot be improved at all. Minimise the largest coordinate on a ball in $T$ dimensions. Each
gradient reveals one coordinate, so after $T-1$ updates one of them is still untouched, and the value
has not moved. The diamonds are the worst case over all such problems, from a semidefinite program.
"""

# %%
results.show("projected-sgd")

# %% [markdown]
r"""
## Try it

The whole method fits in a few lines of NumPy. Here it minimises $|x|$ on $[-1,1]$ from 1, so that
$D=G=1$. Change the noise or the horizon, and see whether the bound's best step is also the method's.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

sigma, T = 1.0, 200

rng = np.random.default_rng(0)
steps = np.logspace(-3, 0.5, 15)
x = np.ones((2000, len(steps)))
total, values = np.zeros_like(x), np.zeros_like(x)
for _ in range(T):
    total, values = total + x, values + np.abs(x)
    x = np.clip(x - steps * (np.sign(x) + sigma * rng.standard_normal(x.shape)), -1, 1)
bound = results.bound("projected-sgd-any-step", D=1, G=1, sigma=sigma, T=T, eta=steps)
plt.loglog(steps, bound, "k--", label="bound")
plt.loglog(steps, values.mean(axis=0) / T, "o-", label="mean of the values")
plt.loglog(steps, np.abs(total / T).mean(axis=0), "s-", label="value at the mean")
plt.gca().set(xlabel="step η", ylabel="expected excess")
plt.legend()
plt.show()
