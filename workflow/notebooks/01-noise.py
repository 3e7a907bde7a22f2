# %% [markdown]
r"""
# 1. Stochastic approximation and noise

A stochastic gradient $g$ is the true gradient plus noise. Every later theorem uses just two facts
about it: the noise has mean zero, and its variance is under control. This chapter checks both, and
then the oldest result built on them.

## The mean

There are finitely many possible draws, so nothing is sampled here. We make the engine take each one,
and weigh the results by their probabilities. Points on the diagonal are unbiased. The control draws
some rows more often than others and forgets to compensate; a check that passed it would be worthless.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
results.show("unbiased-gradient")

# %% [markdown]
r"""
## The variance

Write $g=\nabla F+\xi$ and expand the square. The cross term has mean zero, which leaves Pythagoras'
theorem. It is a statement about the mean only: the lecture's wording, which
[applies it to each draw](08-errata-and-tightness.ipynb), says too much.
"""

# %%
results.show("second-moment")

# %% [markdown]
r"""
Averaging a batch cancels noise. Independent draws add their variances; distinct rows are negatively
correlated, and do a little better. A batch of $B$ also costs $B$ gradients, so it buys parallelism and
not a free lunch.
"""

# %%
results.show("minibatch-variance")

# %% [markdown]
r"""
Many theorems assume that the variance is below one constant everywhere. Least squares already breaks
that: far from the minimiser, the rows disagree in proportion to the distance. What survives is an
affine bound. Split $\nabla f_i(w)$ into its value at the minimiser and the rest; smoothness and
convexity bound the rest by the excess loss, and strong convexity bounds that by the gradient. Each
curve is flat near the minimiser and then climbs without limit.
"""

# %%
results.show("affine-variance")

# %% [markdown]
r"""
## Robbins and Monro

How can noisy readings find an exact root? Two conditions on the steps $a_n$ are enough. Their sum is
the distance that the method can travel, so let it be infinite. The sum of their squares is the noise
that it takes in, so let it be finite. In the figure, summable steps stop short, and constant ones
never settle. The second condition is not necessary: $1/\sqrt n$ breaks it, and still converges in mean
square. The rotating field is not the gradient of anything: this is root finding.
"""

# %%
results.show("robbins-monro")

# %% [markdown]
r"""
Why not choose each step by line search? Because it would fit the sampled component, noise and all,
and so jump from one component's minimiser to the next. That is fatal unless they share a minimiser.
"""

# %%
results.show("line-search-noise")

# %% [markdown]
r"""
## Try it

Estimate the mean of some numbers by SGD with the steps $c/(t+1)^p$. With $c=p=1$ the iterate is
exactly the mean of the draws so far. Which powers find the answer? What happens for a small `c`?
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

c, powers = 0.5, [0, 0.6, 1, 2]

numbers = 5 + np.random.default_rng(0).standard_normal(100)
problem = sgdcheck.problem(np.ones((100, 1)), numbers)
times = np.unique(np.geomspace(1, 10_000, 30).astype(int))
for p in powers:
    method = sgdcheck.sgd(lambda t, p=p: c / (t + 1.0) ** p)
    errors = sgdcheck.run(problem, method, times, replicates=200)["distance"]
    plt.loglog(times, errors.mean(axis=1), label=f"p = {p}")
plt.gca().set(xlabel="updates", ylabel="mean squared error")
plt.legend()
plt.show()
