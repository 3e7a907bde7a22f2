# %% [markdown]
r"""
# 2. The Kaczmarz method

Each equation $a_i^\top w=b_i$ of a linear system is a hyperplane. Kaczmarz's method takes one equation
at a time, and moves to the nearest point that satisfies it. It has no step to tune, and it ran in the
first CT scanner. The picture shows its whole character: a projection gains little if the last
hyperplane was nearly the same.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
results.show("kaczmarz-projections")

# %% [markdown]
r"""
## In cyclic order

If the system has a solution, that point lies on every hyperplane. Each move is then one leg of a right
triangle whose hypotenuse is the old error, so the error cannot grow. If there is no solution the
argument fails, and so does the method: find the curve that never comes down.
"""

# %%
results.show("kaczmarz-cyclic")

# %% [markdown]
r"""
With two hyperplanes the rate is known exactly. After the first projection, each further one multiplies
the error by the cosine of the angle between them. The runs lie on the dashed lines, not under them.
"""

# %%
results.show("two-hyperplanes")

# %% [markdown]
r"""
## In random order

For more hyperplanes, the cyclic rate depends on their order, and is hard to state. Strohmer and
Vershynin draw row $i$ with probability $\Vert a_i\Vert^2/\Vert A\Vert_F^2$. A projection removes
$(a_i^\top e)^2/\Vert a_i\Vert^2$ from the squared error $\Vert e\Vert^2$. The row's length cancels
against its probability, so the mean gain is $\Vert Ae\Vert^2/\Vert A\Vert_F^2$, and the smallest
singular value bounds that from below. On the identity matrix this last step loses nothing.
"""

# %%
results.show("kaczmarz-randomized")

# %% [markdown]
r"""
A projection moves along $(a_i^\top w-b_i)\,a_i$, which is the gradient of one squared residual. So this
is SGD with importance sampling, and the two runs below are one line.
"""

# %%
results.show("kaczmarz-is-sgd")

# %% [markdown]
r"""
## Which order is better?

A scanner records its rays angle by angle, so that neighbouring rows are nearly parallel: the worst
case for a cyclic sweep. Compare the two reconstructions, which cost the same. But random order repeats
some rows and misses others, and where the rows are already unlike, that makes it the loser.
"""

# %%
results.show("random-beats-cyclic")

# %% [markdown]
r"""
Strohmer and Vershynin's own example recovers a signal from samples at uneven times. A sample in a
crowd says little and has a short row, so sampling by squared norm also beats uniform sampling.
"""

# %%
results.show("bandlimited-sampling")

# %% [markdown]
r"""
## Try it

The rows below turn slowly through a half circle. Here the bound is an equation, so a mean of runs
wobbles to both sides of it. Set `shuffle = True`, so that the cyclic method
visits them in a scrambled order. Who wins then?
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

n, shuffle = 40, False

angles = np.pi * (np.random.default_rng(0).permutation(n) if shuffle else np.arange(n)) / n
rows = np.column_stack([np.cos(angles), np.sin(angles)])
problem = sgdcheck.problem(rows, np.zeros(n), start=[0, 1])
t = np.arange(21)
for name, order in {"cyclic": sgdcheck.Cyclic(), "random": sgdcheck.Uniform()}.items():
    errors = sgdcheck.run(problem, sgdcheck.kaczmarz(order), t, replicates=20_000)["distance"]
    plt.semilogy(t, errors.mean(axis=1), label=name)
singular = np.linalg.svd(rows, compute_uv=False)
symbols = {"smin": singular[-1], "fro": np.linalg.norm(rows), "residual": 0, "eps0": 1, "t": t}
plt.semilogy(t, results.bound("kaczmarz-randomized", **symbols), "k--", label="bound")
plt.gca().set(xlabel="projections", ylabel="mean squared error", xticks=t[::5])
plt.legend()
plt.show()
