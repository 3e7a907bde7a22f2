# %% [markdown]
r"""
# 6. Projected SGD

Kale's lecture, which we read in G. Singh's scribe note, asks for less of the function. It is convex with bounded gradients, but may have kinks, and is
confined to a closed convex set $\mathcal K$, on which it has a minimiser $x^*$ and the least value $f^*$. We follow the lecture in writing $f$ and $x$. At a kink, $\nabla f(x)$ is a
*subgradient*: the slope of a plane that touches $f$ from below at $x$.

> **Projected SGD.** From $x_0\in\mathcal K$, take a step against a stochastic gradient $g_t$, and project back onto $\mathcal K$. After $T$ updates, return the mean of the iterates:
>
> $$y_{t+1}=x_t-\eta g_t,\qquad x_{t+1}=\arg\min_{x\in\mathcal K}\|x-y_{t+1}\|,\qquad\bar x_T=\frac1T\sum_{t<T}x_t.$$

The last iterate may be poor, which is why the method returns the mean.

{% call show.fold("The symbols of this chapter") %}
| Symbol | Meaning |
|:--|:--|
| $\mathcal K$, $x^*$, $f^*$ | the feasible set, a minimiser in it, and the least value |
| $D$ | the distance $\|x_0-x^*\|$ |
| $G$ | a bound on the gradient's norm, which the lecture calls $L$ |
| $\sigma^2$ | a bound on the variance of $g_t$ |
| $\mathbb{E}_t$ | the expectation given all earlier draws |
{% endcall %}
"""

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np

import sgdcheck

results = sgdcheck.Results()
np.seterr(all="ignore")  # a run that diverges just leaves the top of its plot
plt.rc("figure", figsize=(6, 3.4))
OUTSIDE = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "frameon": False}

# %%
results.show_figure("projected-paths")

# %% [markdown]
r"""
## Any step size

At a kink a step may go uphill, so the proof follows the distance to the minimiser and not the value. Its idea is that an iterate is either good, or the next one is closer.

> **Theorem** (Kale, section 3). Let $f$ be convex, with $\|\nabla f\|\leq G$ on $\mathcal K$. Let each $g_t$ be unbiased, with a variance of at most $\sigma^2$, and start at the distance $D$ from a minimiser.
> Then for every step size $\eta>0$, after $T$ updates,
>
> {{ show.inequality(result["projected-sgd-any-step"]) }}
>
> The same bound holds for the expected excess loss of the mean iterate, $\mathbb{E}f(\bar x_T)-f^*$.

Of the bound's two terms, one is for the distance to travel, which a long step size covers sooner.
The other is the noise floor, which a long step size raises. It is there even without noise, since the iterates overshoot a kink.

> **Lemma.** If $x$ is the point of $\mathcal K$ nearest to $y$, then $\|x-z\|\leq\|y-z\|$ for every $z\in\mathcal K$.

*Proof.* The segment from $x$ to $z$ lies in $\mathcal K$ and comes no nearer to $y$, so $\langle y-x,z-x\rangle\leq0$. Expanding the square then gives
$\|y-z\|^2\geq\|y-x\|^2+\|x-z\|^2$. $\blacksquare$

*Proof of the theorem.* Let $\mathbb{E}_t$ be the expectation given all earlier draws.

{{ show.proof(result["proof-of-projected-sgd"]) }}

{{ show.finding(result["projected-sgd-any-step"]) }}
"""

# %%
results.show_figure("projected-sgd-any-step")

# %% [markdown]
r"""
### Where the proof loses

{{ show.conclusion(result["proof-of-projected-sgd"]) }}
"""

# %%
results.show_figure("proof-of-projected-sgd")

# %% [markdown]
r"""
The lecture displays lines 2 to 5 as one inequality about a single update. The next figure shows it by itself, over many step sizes.

{{ show.finding(result["projected-step"]) }}
"""

# %%
results.show_figure("projected-step")

# %% [markdown]
r"""
## The best step size

> **Corollary.** Keep the assumptions of the theorem, fix the number of updates $T$, and take the step size
>
> {{ show.prescribed(result["projected-sgd"]) }}
>
> Then the mean iterate has
>
> {{ show.inequality(result["projected-sgd"]) }}

*Proof.* The product of the theorem's two terms does not depend on $\eta$. So their sum is least where they are equal, which is at this step size:

$$\frac{D^2}{2\eta T}+\frac{\eta(G^2+\sigma^2)}{2}\geq2\sqrt{\frac{D^2}{2\eta T}\cdot\frac{\eta(G^2+\sigma^2)}{2}}=\frac{D\sqrt{G^2+\sigma^2}}{\sqrt T}.\qquad\blacksquare$$
"""

# %%
results.show_figure("projected-optimal-step")

# %% [markdown]
r"""
Without noise this bound cannot be improved at all. Minimise the largest coordinate on the unit ball in $T$ dimensions, from 0, so that $D=G=1$ and $f^*=-1/\sqrt T$. As the
subgradient, take the axis of the first largest coordinate. Then each update makes at most one more coordinate nonzero. So one of them is still 0 in all of
$x_0,\dots,x_{T-1}$, and $f(\bar x_T)\geq0$. The figure adds the exact worst case over all such problems, from the solver PEPit.

{{ show.finding(result["projected-sgd"]) }}
"""

# %%
results.show_figure("projected-sgd")

# %% [markdown]
r"""
## Try it

Here the method minimises $|x|$ on $[-1,1]$ from 1, so that $D=G=1$, at many step sizes at once.
"""

# %%
sigma = 1.0
T = 200

rng = np.random.default_rng(0)
etas = np.logspace(-3, 0.5, 15)
x = np.ones((1000, len(etas)))  # 1000 runs for each step size
total, values = np.zeros_like(x), np.zeros_like(x)
for _ in range(T):
    total, values = total + x, values + np.abs(x)
    x = np.clip(x - etas * (np.sign(x) + sigma * rng.standard_normal(x.shape)), -1, 1)
bound = results.bound("projected-sgd-any-step", D=1, G=1, sigma=sigma, T=T, eta=etas)
plt.loglog(etas, bound, "k--", label="the lecture's bound")
plt.loglog(etas, values.mean(axis=0) / T, "o-", label="mean of the values")
plt.loglog(etas, np.abs(total / T).mean(axis=0), "s-", color="navy", label="value at the mean")
plt.gca().set(xlabel="step size η", ylabel="expected excess loss")
plt.legend(**OUTSIDE)
plt.show()

# %% [markdown]
r"""
**Exercise 1.** Is the bound's best step size also the best for the mean of the values? And for the value at the mean? Which line of the proof separates the two?

{% call show.fold("Answer") %}
It is close to the best for the mean of the values. The value at the mean is best at a much longer step size, because iterates on both sides of 0 cancel. Jensen's inequality, in line 6, gives that cancellation away.
{% endcall %}

**Exercise 2.** Predict how the best step size moves for `T = 2000` and for `sigma = 10`, and then look.

{% call show.fold("Answer") %}
The bound's best step size is $1/\sqrt{T(1+\sigma^2)}$. So ten times the updates shorten it about threefold, and ten times the noise about sevenfold.
{% endcall %}

**Exercise 3.** With `sigma = 0`, why does a long step size still leave a floor? And why is $\eta=1$ an exception?

{% call show.fold("Answer") %}
The gradient of $\vert x\vert$ does not shrink near 0, so the iterates hop across the kink in steps of length $\eta$. With $\eta=1$ the first update lands exactly on 0, where this code takes the subgradient 0.
{% endcall %}
"""
