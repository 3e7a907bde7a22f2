# %% [markdown]
r"""
# 1. Stochastic approximation and noise

A stochastic gradient is the true gradient plus noise. Every later theorem uses just two assumptions about
that noise: its mean is zero, and its variance is under control. This chapter proves both, and then the oldest
result built on them. [The tour](00-tour.ipynb) is a gentler start.

After each result, a folded line gives its *verdict*: what came out when sgdcheck tried to break it. Open that line for the evidence.

{% call show.fold("The symbols of this chapter") %}
| Symbol | Meaning |
|:--|:--|
| $F$, $f_i$, $n$ | the loss, its components, and their number |
| $g$ | a stochastic gradient, and $\xi=g-\nabla F$ its noise |
| $\mathrm{Var}$ | the variance $\mathbb{E}\|\xi\|^2$ of one component's gradient |
| $\sigma^2$ | that variance at the minimiser $w^*$ |
| $L$, $\mu$ | the smoothness of the components, and the strong convexity of $F$ |
| $B$ | the size of a batch |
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

# %% [markdown]
r"""
## The mean

> **Algorithm 1 (SGD).** Let $F=\frac1n\sum_if_i$, and choose a start $w_0$ and step sizes $\eta_t$. At each $t=0,1,\dots$, draw $i_t$
> uniformly from $1,\dots,n$, independently of the past, and set
>
> $$g_t=\nabla f_{i_t}(w_t),\qquad w_{t+1}=w_t-\eta_tg_t.$$

For now, fix the point $w$, and let $g$ be the stochastic gradient there. The expectation $\mathbb{E}$ is over that one draw.

> **Unbiasedness** (Ward's Assumption 2.1, Kale's Definition 10.1). On average, the stochastic gradient is the true one. For each coordinate $j$,
>
> {{ show.inequality(result["unbiased-gradient"]) }}

*Proof.* Each index has the probability $1/n$. More generally, draw $i$ with any probability $p_i>0$, and take $g=\nabla f_i(w)/(np_i)$. Then

$$\mathbb{E}g=\sum_ip_i\frac{\nabla f_i(w)}{np_i}=\nabla F(w).\qquad\blacksquare$$

{{ show.finding(result["unbiased-gradient"]) }}
"""

# %%
results.show_figure("unbiased-gradient")

# %% [markdown]
r"""
## The variance

> **The second moment** (Kale, section 3). Let $\mathrm{Var}=\mathbb{E}\|g-\nabla F\|^2$ be the variance of an unbiased stochastic gradient. Then
>
> {{ show.inequality(result["second-moment"]) }}

*Proof.* Write $g=\nabla F+\xi$ and expand the square. The cross term vanishes, because $\mathbb{E}\xi=0$:

$$\mathbb{E}\|g\|^2=\|\nabla F\|^2+2\langle\nabla F,\mathbb{E}\xi\rangle+\mathbb{E}\|\xi\|^2.\qquad\blacksquare$$

This is about the mean only. The scribe note's wording [applies it to each draw](08-errata-and-tightness.ipynb), which says too much.

{{ show.finding(result["second-moment"]) }}
"""

# %%
results.show_figure("second-moment")

# %% [markdown]
r"""
> **Minibatches** (Ward, section 1). Let $g$ be the mean of $B$ components' gradients, and let $\mathrm{Var}$ be the variance of a single one. If they are drawn with replacement, then
>
> {{ show.inequality(result["minibatch-variance"]) }}
>
> If they are drawn without, then
>
> {{ show.inequality(result["minibatch-variance"], 2) }}

Ward gives no formula. These are the variances of a sample mean.

*Proof.* Let $\xi_1,\dots,\xi_B$ be the draws' noises. By symmetry all pairs have the same covariance
$\mathrm{Cov}=\mathbb{E}\langle\xi_1,\xi_2\rangle$, which does not depend on $B$. Expanding the square gives

$$\mathbb{E}\Big\|\frac1B\sum_j\xi_j\Big\|^2=\frac{\mathrm{Var}+(B-1)\mathrm{Cov}}{B}.$$

Independent draws have $\mathrm{Cov}=0$. Without replacement, the batch $B=n$ has no noise at all, so $\mathrm{Cov}=-\mathrm{Var}/(n-1)$. $\blacksquare$

A batch of $B$ also costs $B$ gradients, so what it buys is parallelism.

{{ show.finding(result["minibatch-variance"]) }}
"""

# %%
results.show_figure("minibatch-variance")

# %% [markdown]
r"""
## Noise that grows with the gradient

Many theorems assume that the variance is below one constant everywhere. Least squares already breaks
that: far from the minimiser, the rows disagree in proportion to the distance. What survives is this.

> **Affine variance** (Ward's (1.6) and (1.10), with our constants). Let each component be convex and $L$-smooth, let $F$ be $\mu$-strongly convex, and let $\sigma^2$ be
> the variance at the minimiser $w^*$. Then at every point the second moment, and so also the variance, obeys
>
> {{ show.inequality(result["affine-variance"]) }}

The proof uses a fact that will return often (Nesterov, *Introductory Lectures on Convex Optimization*, Theorem 2.1.5).

> **Co-coercivity.** If $f$ is convex and $L$-smooth, then for all $v$ and $w$,
>
> $$\|\nabla f(v)-\nabla f(w)\|^2\leq L\langle v-w,\nabla f(v)-\nabla f(w)\rangle.$$

*Proof of affine variance.* Let $e=w-w^*$, and let $g^*$ be the drawn component's gradient at $w^*$, so that $\mathbb{E}g^*=0$ and $\mathbb{E}\|g^*\|^2=\sigma^2$.

| Line | $\displaystyle \mathbb{E}\|g\|^2$ | Reason |
|:--|:--|:--|
| 1 | $\displaystyle \leq2\sigma^2+2\mathbb{E}\|g-g^*\|^2$ | Any two vectors have $\|u+v\|^2\leq2\|u\|^2+2\|v\|^2$. |
| 2 | $\displaystyle \leq2\sigma^2+2L\langle e,\nabla F\rangle$ | Apply co-coercivity to the drawn component, and take the mean. |
| 3 | $\displaystyle \leq2\sigma^2+\frac{2L}{\mu}\|\nabla F\|^2$ | Strong convexity gives $\mu\|e\|^2\leq\langle e,\nabla F\rangle\leq\|e\|\|\nabla F\|$, and so $\|e\|\leq\|\nabla F\|/\mu$. ∎ |

{{ show.finding(result["affine-variance"]) }}
"""

# %%
results.show_figure("affine-variance")

# %% [markdown]
r"""
## Robbins and Monro

SGD began as a way to find the root $w^*$ of a function $M$ from noisy readings $g_t$, whose mean given the past is $M(w_t)$.

> **Theorem** (Robbins and Monro; Blum). Assume that $M$ is continuous, that $\langle M(w),w-w^*\rangle>0$ for all $w\neq w^*$, and that the
> readings' second moment, given the past, is at most $C$. Let $w_{t+1}=w_t-\eta_tg_t$, with positive step sizes such that
>
> $$\sum_t\eta_t=\infty,\qquad\sum_t\eta_t^2<\infty.$$
>
> Then $w_t\to w^*$ with probability 1.

These assumptions are a convenient special case of theirs.

*Outline.* Let $e_t=w_t-w^*$, and let $\mathbb{E}_t$ be the expectation given the past. Expanding the square,

$$\mathbb{E}_t\|e_{t+1}\|^2\leq\|e_t\|^2-2\eta_t\langle M(w_t),e_t\rangle+\eta_t^2C.$$

The last terms have a finite sum. So by Robbins and Siegmund's theorem on almost-supermartingales, $\|e_t\|$ converges and the middle
terms have a finite sum too. If the limit were not 0, the inner product would in the end stay above a positive number, and then
$\sum_t\eta_t=\infty$ would make that sum infinite. $\blacksquare$

The first sum is the distance that the method can travel, and the second is the noise that it takes in.

{{ show.finding(result["robbins-monro"]) }}
"""

# %%
results.show_figure("robbins-monro")

# %% [markdown]
r"""
### Try it

Here $M(w)=w-5$, the noise is standard Gaussian, and $\eta_t=c/(t+1)^q$. With $c=q=1$, the iterate is exactly the mean of the
$t$ noisy values of 5 that it has seen.
"""

# %%
c = 1.0
q = 1.0

rng = np.random.default_rng(0)
w, errors = np.zeros(500), []  # 500 runs at once
for t in range(5000):
    reading = w - 5 + rng.standard_normal(500)
    w = w - c / (t + 1) ** q * reading
    errors.append(np.mean((w - 5) ** 2))
t = np.arange(1, 5001)
plt.loglog(t, errors, label="Robbins-Monro")
plt.loglog(t, 1 / t, "k:", label="a mean of t values")
plt.gca().set(xlabel="updates t", ylabel="mean squared error", ylim=(1e-5, 1e3))
plt.legend(**OUTSIDE)
plt.show()

# %% [markdown]
r"""
**Exercise 1.** `c = 0.1` still meets both conditions. How does the rate change?

{% call show.fold("Answer") %}
The run still converges, but very slowly. It forgets its start only like $\prod_t(1-c/t)\approx t^{-c}$, so the squared error falls like $t^{-2c}$. The rate $1/t$ needs $c>1/2$.
{% endcall %}

**Exercise 2.** Which condition fails with `c = 0.5; q = 2`, and which with `c = 0.5; q = 0`? Then try `c = 3; q = 0`.

{% call show.fold("Answer") %}
With $q=2$ the step sizes have a finite sum, so the run stalls before it arrives. With $q=0$ their squares have an infinite sum, and the error stays at a noise floor. With $c=3$ each update doubles the error, and the run diverges.
{% endcall %}

**Exercise 3.** `q = 0.4` breaks the second condition. Does the mean squared error still fall?

{% call show.fold("Answer") %}
Yes. It follows the noise floor of the current step size, which is about $\eta_t/2$ and tends to 0. The conditions are sufficient, and not necessary.
{% endcall %}

## Why not search for the step size?

A line search would fit the sampled component, noise and all, and so jump from one component's minimiser to the next.
That is fatal, unless they share a minimiser. Its rival here is the step size $1/(\mu t+L)$, which needs two constants that line search does without.

{{ show.remark(result["line-search-noise"]) }}
"""

# %%
results.show_figure("line-search-noise")
