# %% [markdown]
r"""
# 5. Stochastic AdaGrad and Ghadimi-Lan

Now the gradients are noisy, and $F$ need not be convex.

## If the noise is known

Take expectations in the descent inequality of the last chapter. An update gains about
$\eta\Vert\nabla F\Vert^2$, and loses $\eta^2L\sigma^2/2$ to noise. Over $T$ updates, the mean squared
gradient is therefore about $\Delta/(\eta T)+\eta L\sigma^2$, and a step proportional to
$1/(\sigma\sqrt T)$ balances the two. Markov's inequality turns that mean into a probability.

The theorem is about the best iterate, and the best iterate rewards luck: in one dimension, noise alone
soon carries a run across a point where the gradient vanishes. Compare the slopes in the two panels.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
results.show("ghadimi-lan")

# %% [markdown]
r"""
## If it is not

Once the true gradient is small, each update adds about $\sigma^2$ to AdaGrad's $b^2$. So $b_t$ grows like
$\sigma\sqrt t$, and the method finds the step above by itself. If the noise vanishes at the minimiser,
$b_t$ stops growing, which is again the right thing to do.
"""

# %%
results.show("adagrad-step-decay")

# %% [markdown]
r"""
The proof is harder than that suggests. The step depends on the very gradient that it multiplies, so the
update is biased. Theorem 3 swaps in a step that is known before the draw, and pays for the swap with
the logarithmic sum of the last chapter. It needs a bounded gradient, so least squares is outside it.

The price is a very loose bound. For a long time it lies above the *starting* gradient, where even
standing still would satisfy it; we call such points vacuous. So we run for millions of updates, include
a case that is slow on purpose, and add a broken method that must cross the dashed line.
"""

# %%
results.show("adagrad-stochastic")

# %% [markdown]
r"""
The journal paper behind Theorem 3 has a slightly larger constant, and a second bound that shrinks with
the noise. We judge both on the same runs.
"""

# %%
results.show("adagrad-stochastic-jmlr")

# %% [markdown]
r"""
Not knowing $\sigma$ costs a further power of it in the bound, but not in these runs. And
outside the theorem, on least squares, the rate survives.
"""

# %%
results.show("adagrad-noise-scaling", "adagrad-affine-variance")

# %% [markdown]
r"""
## How robust is it?

Ward, Wu and Bottou fix $\eta$ and vary $b_0$ over eight decades. We repeat their experiment at its
published size. Crosses along the top are runs that diverged.
"""

# %%
results.show("ward-wu-bottou-regression")

# %% [markdown]
r"""
Robustness to $b_0$ is not robustness to $\eta$. Under noise the numerator still sets the height of the
floor, and the range of values that work is about as narrow as SGD's. What changes is the failure: a
poor result instead of an overflow.
"""

# %%
results.show("adaptive-robustness")

# %% [markdown]
r"""
## Try it

Sweep the step for three methods. Then set `noise = 0`, and see whose valley widens.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

noise, updates = 1.0, 2000

rng = np.random.default_rng(0)
X = rng.standard_normal((200, 10))
problem = sgdcheck.problem(X, X.sum(axis=1) + noise * rng.standard_normal(200))
methods = {
    "SGD": sgdcheck.sgd,
    "AdaGrad-Norm": lambda eta: sgdcheck.adagrad_norm(eta, b0=0.01),
    "Adam": sgdcheck.adam,
}
steps = np.logspace(-4, 1, 11)
for name, method in methods.items():
    runs = [sgdcheck.run(problem, method(eta), [updates], replicates=100) for eta in steps]
    errors = [np.median(run["distance"]) for run in runs]
    plt.loglog(steps, np.clip(errors, 1e-12, 100), "o-", label=name)
plt.gca().set(xlabel="η", ylabel="median squared error, cut off at 100")
plt.legend()
plt.show()
