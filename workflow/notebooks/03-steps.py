# %% [markdown]
r"""
# 3. Constant and piecewise steps

At the minimiser the components' gradients cancel, but none of them is zero. So SGD with a constant
step never comes to rest: it runs towards the minimiser, and then wanders about it. A shorter step
wanders less, and takes longer to get there.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
results.show("region-of-confusion")

# %% [markdown]
r"""
## Theorem 1

Expand the squared error after one update. The cross term is $-2\eta\,e^\top\nabla F$, which strong
convexity turns into a contraction. The square term is $\eta^2\Vert\nabla f_i(w)\Vert^2$. Split it into
the noise at the minimiser, which remains, and the rest, which the contraction can absorb as long as
$\eta L<1$. What is left is a recursion of the form *error ← rate × error + noise*, and its solution is
a falling exponential on a floor.

On least squares the expected error can be computed exactly, so these curves have no error bars. *Rare
curvature* is a problem on which most draws see no curvature and a few see all of it. Notice how it
follows the rate. Of the floor, our quadratics reach at most one half. The *two hinges*, whose gradients are
$1+\max(w,0)$ and $-1+\min(w,0)$, reach more.
"""

# %%
results.show("sgd-constant-step")

# %% [markdown]
r"""
## Choosing the step

To reach an error $\epsilon$, make the step short enough that the floor is below $\epsilon$, and wait for
the exponential. Corollary 1.1 prescribes the step $h(\epsilon)$ and the budget $T$:

$$h(\epsilon)=\frac{\mu\epsilon}{2\epsilon\mu L+2\sigma^2},\qquad T=2\log\frac{\epsilon_0}{\epsilon}\left(\frac{L}{\mu}+\frac{\sigma^2}{\mu^2\epsilon}\right).$$

For $\epsilon$ above $\epsilon_0/e$ its derivation has [a gap](08-errata-and-tightness.ipynb), but its
conclusion is right: every curve ends below the target.
"""

# %%
results.show("sgd-tuned-step")

# %% [markdown]
r"""
Could a cleverer constant step do much better? We find the best one by computing each candidate's exact
hitting time. The Corollary knows only $L$, $\mu$ and $\sigma$, and must allow for the worst problem that has
them. An ordinary problem allows a much longer step. It is the step that is cautious: for that step,
the budget is [within a small factor](../docs/comparisons.md) of what it needs.
"""

# %%
results.show("fixed-step-unimprovable")

# %% [markdown]
r"""
## Stages

The short step is needed only at the end. So apply the Corollary again and again, each time merely to
halve the error. Stage $J$ of Proposition 1.1 takes the step $\eta_J$ for $T_J$ updates:

$$\eta_J=h(\epsilon_0/2^J),\qquad T_J=2\left(\frac{L}{\mu}+\frac{2^J\sigma^2}{\mu^2\epsilon_0}\right).$$

The noise terms grow geometrically, and together cost about twice the last.
"""

# %%
results.show("sgd-piecewise", "piecewise-total")

# %% [markdown]
r"""
The constant step pays its noise term once for each halving, and the stages pay it about twice in all.
So they win from the third halving on, by the paper's own two formulas.
"""

# %%
results.show("piecewise-beats-constant")

# %% [markdown]
r"""
That comparison is a little unfair to the constant step, since it takes the Corollary's logarithm in
base 2. With the Corollary's own budget the winner depends on what makes the problem hard. Blue cells
favour the stages, and red cells a constant step.
"""

# %%
results.show("piecewise-is-faster")

# %% [markdown]
r"""
## Other ways to draw

One long row sets $L$, and so forces a short step on all the others. Draw long rows more often and scale
their gradients down to match: the mean stays right, and all rows look alike.
"""

# %%
results.show("importance-sampling")

# %% [markdown]
r"""
In practice people shuffle the data and pass through it. Within a pass the draws are dependent, so the
proof does not apply. Over a whole pass the noise nearly cancels, so the floor is much lower.
"""

# %%
results.show("random-reshuffling")

# %% [markdown]
r"""
## Try it

Change the noise, or the steps, which are given as shares of $1/L$. The theorem stops at a share of 1.
Where does the method really stop working?
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

noise, shares = 0.5, [0.5, 0.1, 0.02]

rng = np.random.default_rng(0)
X = rng.standard_normal((200, 5))
y = X.sum(axis=1) + noise * rng.standard_normal(200)
problem, k = sgdcheck.problem(X, y), sgdcheck.constants(X, y)
symbols = {"L": k["L_max"], "mu": k["mu"], "sigma2": k["sigma2"], "eps0": k["eps0"]}
t = np.unique(np.geomspace(1, 20_000, 40).astype(int))
for share in shares:
    eta = share / k["L_max"]
    errors = sgdcheck.run(problem, sgdcheck.sgd(eta), t, replicates=200)["distance"]
    (line,) = plt.loglog(t, errors.mean(axis=1), label=f"ηL = {share}")
    bound = results.bound("sgd-constant-step", eta=eta, t=t, **symbols)
    plt.loglog(t, bound, "--", color=line.get_color())
plt.gca().set(xlabel="updates", ylabel="mean squared error, under its dashed bound")
plt.legend()
plt.show()
