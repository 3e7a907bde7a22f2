# %% [markdown]
r"""
# 4. Batch AdaGrad

The steps of the last chapter need constants that nobody knows. This chapter removes the need to know
$L$, in the simplest case: exact gradients.

## A fixed step

On an $L$-smooth function, a step $s$ lowers $F$ by at least $s(1-sL/2)\Vert\nabla F\Vert^2$. All that
follows comes from this one inequality. It gives progress as long as $s<2/L$, and on a convex function
with a minimiser, progress means convergence.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
results.show("gd-convex")

# %% [markdown]
r"""
Without convexity we cannot promise a minimiser, only a small gradient. Each update with a large
gradient uses up part of the height $\Delta$ that is there to be lost, so there cannot be many. The
*bump* is a function built against the method: it is steep exactly where the iterates land, and as flat
as it can be between them. The diamonds mark the worst that any smooth function can do, and the bump
meets them at the horizon that it was built for.
"""

# %%
results.show("gd-fixed-step")

# %% [markdown]
r"""
Beyond $2/L$ each update overshoots a parabola's minimum by more than it started from.
"""

# %%
results.show("gd-diverges")

# %% [markdown]
r"""
## Theorem 2

AdaGrad uses the step $\eta/b_t$, and adds each squared gradient to $b^2$. If $b_0\geq\eta L$, every update
descends. The sum of the squared gradients is then limited by $\Delta$, hence so is $b_t$, and the
argument for a fixed step goes through with the last and shortest step.
"""

# %%
results.show("adagrad-batch-large-b0")

# %% [markdown]
r"""
If $b_0$ is too small, then either a gradient is already small, or $b_t$ soon grows past $\eta L$. Until
then $F$ may rise. But the damage is a sum of terms $\Vert g_t\Vert^2/b_t^2$, each an increment of $b^2$
divided by $b^2$, and such a sum is at most a logarithm. That is why a tiny $b_0$ costs so little.
"""

# %%
results.show("adagrad-batch-small-b0", "adagrad-bmax")

# %% [markdown]
r"""
## The remarks

The paper goes on to compare the two methods in prose. We turn each remark into a criterion that can be
measured. [The tour](00-tour.ipynb) shows the main one, that AdaGrad has no cliff. The others depend on
the problem, and on $\eta$: AdaGrad never forgets, so gradients that are large beside $\eta$ shorten its step
for good. We try $\eta=1$, and $\eta=F(w_0)$ as Ward, Wu and Bottou do. In each right-hand panel, look for
problems on both sides of the dotted line.
"""

# %%
results.show("adagrad-matches-gd", "adagrad-log-factor")

# %% [markdown]
r"""
The reverse can happen too. A logistic loss is much flatter near its minimiser than $L$ says, so there
AdaGrad keeps a step that no theorem would allow, and wins. The paper says that it *can*, and one problem
is enough to show that.
"""

# %%
results.show("adagrad-limiting-step", "adagrad-settles-quickly", "adagrad-beats-tuned-gd")

# %% [markdown]
r"""
## Try it

Watch the step adjust itself on $w^2/2$, where $L=1$. Then move the start out to 100.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

start, eta = 0.3, 1.0

problem = sgdcheck.problem([[1.0]], [0.0], start=[start])
t = np.arange(9)
for b0 in [0.01, 0.3, 1, 3]:
    method = sgdcheck.adagrad_norm(eta, b0, sgdcheck.FullBatch())
    b = sgdcheck.run(problem, method, t, record=["b"])["b"][:, 0]
    plt.semilogy(t, eta / b, "o-", label=f"b₀ = {b0}")
plt.axhline(2, color="k", linestyle="--", label="2/L, where a fixed step fails")
plt.gca().set(xlabel="updates", ylabel="step η/b")
plt.legend()
plt.show()
