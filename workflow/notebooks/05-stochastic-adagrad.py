# %% [markdown]
r"""
# 5. Stochastic AdaGrad and Ghadimi-Lan

Now the gradients are noisy, and $F$ need not be convex. As in [chapter 4](04-batch-adagrad.ipynb), $F$ is $L$-smooth, its infimum is $F^*$, and $\Delta=F(w_0)-F^*$.
Each update sees a stochastic gradient $g_t$. With $\mathbb{E}_t$ for the expectation given all earlier draws, Ward's Assumptions 2.1 and 2.2 are

$$\mathbb{E}_tg_t=\nabla F(w_t),\qquad\mathbb{E}_t\|g_t-\nabla F(w_t)\|^2\leq\sigma^2,\qquad\|\nabla F(w)\|\leq\gamma\text{ for all }w.$$

Only Theorem 3 needs the last. Least squares breaks the last two, so on real data we test the theorems with losses of bounded slope.

{% call show.fold("The symbols of this chapter") %}
| Symbol | Meaning |
|:--|:--|
| $L$, $\Delta$ | the smoothness of $F$, and the excess loss at the start |
| $\sigma$, $\gamma$ | bounds on the noise and on the gradient, which hold at every point |
| $\eta$, $b_t$ | the numerator and the denominator of the step size; plain SGD has the denominator 1 |
| $T$ | the number of updates, or *horizon* |
| $\delta$ | the probability with which a bound may fail |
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
## If the noise is known

> **Ghadimi and Lan's Corollary 2.2.** Let $F$ be $L$-smooth and bounded below, and let the gradients be unbiased with a variance of at most $\sigma^2$. Run SGD for $T$ updates, with the constant step size
>
> {{ show.prescribed(result["ghadimi-lan"]) }}
>
> Then with probability at least $1-\delta$,
>
> {{ show.inequality(result["ghadimi-lan"]) }}

*Proof.* The first chain is about one update.

| Line | $\displaystyle \mathbb{E}_tF(w_{t+1})-F(w_t)$ | Reason |
|:--|:--|:--|
| 1 | $\displaystyle \leq-\eta\|\nabla F(w_t)\|^2+\frac{\eta^2L}{2}\mathbb{E}_t\|g_t\|^2$ | Use the descent lemma, and that $g_t$ is unbiased. |
| 2 | $\displaystyle \leq-\frac\eta2\|\nabla F(w_t)\|^2+\frac{\eta^2L\sigma^2}{2}$ | The second moment is at most $\|\nabla F(w_t)\|^2+\sigma^2$, and $\eta L\leq1$. |

The second chain is about the whole run.

| Line | $\displaystyle \mathbb{E}\min_{t<T}\|\nabla F(w_t)\|^2$ | Reason |
|:--|:--|:--|
| 3 | $\displaystyle \leq\frac1T\sum_{t<T}\mathbb{E}\|\nabla F(w_t)\|^2$ | A minimum is at most the mean. |
| 4 | $\displaystyle \leq\frac{2\Delta}{\eta T}+\eta L\sigma^2$ | Sum line 2: the values of $F$ telescope, and the last is at least $F^*$. |
| 5 | $\displaystyle \leq\frac{2L\Delta}{T}+\frac{(L+2\Delta)\sigma}{\sqrt T}$ | This step size has $1/\eta\leq L+\sigma\sqrt T$ and $\eta\leq1/(\sigma\sqrt T)$. |

By Markov's inequality, a non-negative variable exceeds $1/\delta$ times its mean with probability at most $\delta$. $\blacksquare$

{{ show.finding(result["ghadimi-lan"]) }}
"""

# %%
results.show_figure("ghadimi-lan")

# %% [markdown]
r"""
## If it is not

> **Algorithm 4 (stochastic AdaGrad-Norm).** Choose any $\eta>0$ and $b_0>0$, and set
>
> $$b_{t+1}^2=b_t^2+\|g_t\|^2,\qquad w_{t+1}=w_t-\frac{\eta}{b_{t+1}}g_t.$$

Once the true gradient is small, each update adds the noise's variance to $b^2$. So $b_t$ grows like $\sigma\sqrt t$, and the method finds Ghadimi and
Lan's step size by itself. If the noise vanishes at the minimiser, $b_t$ stops growing, which is again the right thing to do.

{{ show.remark(result["adagrad-step-decay"]) }}
"""

# %%
results.show_figure("adagrad-step-decay")

# %% [markdown]
r"""
## Theorem 3

Up to a logarithm, AdaGrad-Norm has Ghadimi and Lan's rate $1/\sqrt T$, whatever $\eta$ and $b_0$ are.

> **Theorem 3.** Let $F$ be $L$-smooth and bounded below, with $\|\nabla F\|\leq\gamma$ everywhere. Let the gradients be unbiased with a variance of at most $\sigma^2$.
> Run AdaGrad-Norm for $T$ updates. Then with probability at least $1-\delta$,
>
> {{ show.inequality(result["adagrad-stochastic"], 1, ",") }}
>
> where
>
> $${{ result["adagrad-stochastic"].definitions[0] }}.$$

The proof is harder than the last. The step size depends on the very gradient that it multiplies, so the update is biased, and line 1 of Ghadimi and Lan's proof fails.
Following Ward, Wu and Bottou (*AdaGrad stepsizes*, JMLR 21, 2020), we swap in a denominator that is known before the draw, and pay for the swap with a quantity $R_t$ whose sum is only a logarithm:

$$\tilde b_t=\sqrt{b_t^2+\|\nabla F(w_t)\|^2+\sigma^2},\qquad R_t=\mathbb{E}_t\frac{\|g_t\|^2}{b_{t+1}^2}.$$

> **Lemma.** The two step sizes are close:
>
> $$\left|\frac1{\tilde b_t}-\frac1{b_{t+1}}\right|\leq\frac{\|g_t-\nabla F(w_t)\|+\sigma}{\tilde b_tb_{t+1}}.$$

*Proof.* Write $\nabla F$ for $\nabla F(w_t)$.

| Line | $\displaystyle \left\vert\frac1{\tilde b_t}-\frac1{b_{t+1}}\right\vert$ | Reason |
|:--|:--|:--|
| 1 | $\displaystyle =\frac{\left\vert\|g_t\|^2-\|\nabla F\|^2-\sigma^2\right\vert}{\tilde b_tb_{t+1}(\tilde b_t+b_{t+1})}$ | Expand the fraction by $\tilde b_t+b_{t+1}$. |
| 2 | $\displaystyle \leq\frac{\|g_t-\nabla F\|(\|g_t\|+\|\nabla F\|)+\sigma^2}{\tilde b_tb_{t+1}(\tilde b_t+b_{t+1})}$ | Factor the difference of squares, and use the triangle inequality. |
| 3 | $\displaystyle \leq\frac{\|g_t-\nabla F\|+\sigma}{\tilde b_tb_{t+1}}$ | Both $\|g_t\|+\|\nabla F\|$ and $\sigma$ are at most $\tilde b_t+b_{t+1}$. ∎ |

*Proof of Theorem 3.* Each run has a least and a mean squared gradient norm, a weighted sum, and a largest denominator:

$$M=\min_{t<T}\|\nabla F(w_t)\|^2,\qquad A=\frac1T\sum_{t<T}\|\nabla F(w_t)\|^2,\qquad S=\sum_{t<T}\frac{\|\nabla F(w_t)\|^2}{\tilde b_t},\qquad\beta^2=b_{T-1}^2+\gamma^2+\sigma^2.$$

The theorem bounds $q_{1-\delta}$, the least value that $M$ stays at or below with probability $1-\delta$.

{{ show.proof(result["proof-of-theorem-3"]) }}

The price is a very loose bound. For a long time it lies above the *starting* gradient, where even standing still would satisfy it; we then call
it *vacuous*.

{{ show.finding(result["adagrad-stochastic"]) }}
"""

# %%
results.show_figure("adagrad-stochastic")

# %% [markdown]
r"""
### Why it is vacuous for so long

{{ show.conclusion(result["proof-of-theorem-3"]) }}
"""

# %%
results.show_figure("proof-of-theorem-3")

# %% [markdown]
r"""
No single line is to blame. Markov's inequality alone costs most of $\delta^{-3/2}$, because it allows for a heavy tail that these runs do not have. Swapping the step size brings in $\sigma$ times a
logarithm, and the printed constants are generous. On real data, the minimum also lies far below the mean.
The factors multiply, and since the bound falls like $1/\sqrt T$, the wait grows like the square of their product.

### Try it

The function is $\sum_j\log(1+w_j^2)$ in 50 dimensions, so that $L=2$ and $\gamma=\sqrt{50}$. Ghadimi and Lan's step size is `told` a value for $\sigma$, and AdaGrad-Norm is told nothing.
"""

# %%
sigma = 1.0
told = 1.0
T = 5000

rng, t = np.random.default_rng(0), np.arange(1, T + 1)
for name, colour in (("Ghadimi-Lan", "C4"), ("AdaGrad-Norm", "C2")):
    w, b2, norms = np.ones(50), 1.0, []
    for _ in t:
        gradient = 2 * w / (1 + w**2)
        g = gradient + sigma * rng.standard_normal(50) / 50**0.5
        norms.append(gradient @ gradient)
        b2 += g @ g
        w = w - g / (b2**0.5 if name == "AdaGrad-Norm" else max(2, told * T**0.5))
    plt.loglog(t, np.minimum.accumulate(norms), color=colour, label=name)
known = {"L": 2, "gamma": 50**0.5, "Delta": 50 * np.log(2), "eta": 1, "b0": 1, "delta": 0.5}
plt.loglog(
    t,
    results.bound("adagrad-stochastic", T=t, sigma=sigma, **known),
    "k--",
    label="Theorem 3, δ = 1/2",
)
plt.gca().set(xlabel="updates T", ylabel="least squared gradient norm", ylim=(1e-5, 1e5))
plt.legend(**OUTSIDE)
plt.show()

# %% [markdown]
r"""
**Exercise 1.** Which hurts more, `told = 0.01` or `told = 100`? Read the answer off line 4 of Ghadimi and Lan's proof.

{% call show.fold("Answer") %}
Here the overestimate hurts more. It shortens the step size, so the term $2\Delta/(\eta T)$ grows, and $\Delta$ is large: the run has hardly moved by its end. An underestimate raises only the floor $\eta L\sigma^2$, and the step size is capped at $1/L$.
{% endcall %}

**Exercise 2.** Try `sigma = 0` and `sigma = 30`, without telling. Which method adapts?

{% call show.fold("Answer") %}
AdaGrad-Norm does. Without noise its step size stops falling, and it converges geometrically and far faster than the other. With much noise it shortens its step size, while the other keeps one that is too long and has a high floor.
{% endcall %}

**Exercise 3.** Take `T = 100_000`. When does the bound fall below the starting value, and where is the run by then?

{% call show.fold("Answer") %}
It crosses the starting value, 50, only after more than ten thousand updates. By then the run is about four orders of magnitude lower.
{% endcall %}

## Around the theorem

The journal paper behind Theorem 3 has a slightly larger constant, and a second bound that shrinks with the noise. We judge both on the same runs, and do not prove the second.

> **Theorem 2.1 of Ward, Wu and Bottou.** Keep the assumptions of Theorem 3, and its $Q$. Then with probability at least $1-\delta$,
>
> {{ show.inequality(result["adagrad-stochastic-jmlr"]) }}
>
> With that probability, also
>
> {{ show.inequality(result["adagrad-stochastic-jmlr"], 2) }}

{{ show.finding(result["adagrad-stochastic-jmlr"]) }}
"""

# %%
results.show_figure("adagrad-stochastic-jmlr")

# %% [markdown]
r"""
Both factors of Theorem 3 grow with $\sigma$. So not knowing the noise costs a further power of it in the bound, though not in these runs.

{{ show.remark(result["adagrad-noise-scaling"]) }}
"""

# %%
results.show_figure("adagrad-noise-scaling")

# %% [markdown]
r"""
Least squares is outside the theorem, but has [affine variance](01-noise.ipynb), and the rate survives.

{{ show.remark(result["adagrad-affine-variance"]) }}
"""

# %%
results.show_figure("adagrad-affine-variance")

# %% [markdown]
r"""
## How robust is it?

Ward, Wu and Bottou fix $\eta$ and vary $b_0$. We repeat their experiment on a $2000\times1000$ matrix. That shape is our reading: they print $1000\times2000$, but with 1000 weights. *Coordinate AdaGrad* keeps a denominator for each coordinate,
and one SGD divides its step size by the root of the update's number $t$.

{{ show.finding(result["ward-wu-bottou-regression"]) }}
"""

# %%
results.show_figure("ward-wu-bottou-regression")

# %% [markdown]
r"""
Robustness to $b_0$ is not robustness to $\eta$. Under noise the numerator still sets the height of the noise floor. What changes is the failure: a
poor result instead of an overflow. [The comparisons](../docs/comparisons.md#wrong-constants) set the cost of a wrong $\eta$ beside that of a wrong $\sigma$.
*RMSprop* is coordinate AdaGrad with a moving average for the sum, and *Adam* also averages the gradients.

{{ show.remark(result["adaptive-robustness"]) }}
"""

# %%
results.show_figure("adaptive-robustness")
