# %% [markdown]
r"""
# 2. The Kaczmarz method

Each equation $a_i^\top w=y_i$ of a linear system $Aw=y$ is a hyperplane. Kaczmarz's method takes one equation
at a time, and moves to the nearest point that satisfies it:

$$w_{t+1}=w_t-\frac{a_i^\top w_t-y_i}{\|a_i\|^2}a_i.$$

It has no step size to tune; all that is left to choose is the order of the rows. Throughout, $A$ has $n$ nonzero rows and full
column rank, $w^*$ is the least-squares solution, and $e_t=w_t-w^*$ is the error. The system is *consistent* if $Aw^*=y$.

{% call show.fold("The symbols of this chapter") %}
| Symbol | Meaning |
|:--|:--|
| $A$, $a_i$, $y$ | the matrix, its rows, and the right side |
| $e_t$, $\epsilon_0$ | the error $w_t-w^*$, and its squared norm at the start |
| $r$ | the residual $y-Aw^*$ |
| $s_{\min}$, $\|A\|_F$ | the least singular value of $A$, and the root of the sum of its squared entries |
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
results.show_figure("kaczmarz-projections")

# %% [markdown]
r"""
## In cyclic order

> **Theorem** (Kaczmarz; von Neumann and Halperin). On a consistent system, visit the rows in turn. Then the error never
> grows, and $w_t\to w^*$.

*Proof.* The solution lies on every hyperplane. So an update removes the error's part along $a_i$, and by Pythagoras' theorem

$$\|e_{t+1}\|^2=\|e_t\|^2-\frac{(a_i^\top e_t)^2}{\|a_i\|^2}.$$

A *sweep* through all rows is a linear map of the error. If it leaves the norm unchanged, no update moved, so $Ae=0$ and $e=0$.
The map thus shortens every unit vector, and since the unit sphere is compact, its norm is below 1. $\blacksquare$

{{ show.finding(result["kaczmarz-cyclic"]) }}
"""

# %%
results.show_figure("kaczmarz-cyclic")

# %% [markdown]
r"""
With two hyperplanes the rate is known exactly. The norm below is the error after $k$ rounds, from the worst start at distance 1.

> **Two hyperplanes** (Aronszajn; Kayalar and Weinert). Let two hyperplanes meet at the angle $\theta\leq\pi/2$. Let $P_1$ and $P_2$ project the error onto them, and $P$ onto their intersection. Then for every $k\geq1$,
>
> {{ show.inequality(result["two-hyperplanes"]) }}

*Proof.* Only the error's part in the plane of the two normals changes, and there the hyperplanes are two lines at the angle $\theta$.
The first projection at worst changes nothing. Each of the other $2k-1$ drops a perpendicular from one line onto the other,
which multiplies the norm by $\cos\theta$. $\blacksquare$

{{ show.finding(result["two-hyperplanes"]) }}
"""

# %%
results.show_figure("two-hyperplanes")

# %% [markdown]
r"""
## In random order

For more hyperplanes, the cyclic rate depends on their order, and is hard to state. A random order has a simple rate.

> **Algorithm 2 (randomized Kaczmarz).** At each update, draw row $i$ independently, with the probability $\|a_i\|^2/\|A\|_F^2$, and project onto its hyperplane.

Ward gives no formula for its rate. The rate below is Strohmer and Vershynin's, and the second term is Zouzias and Freris's.

> **Theorem.** Let $s_{\min}$ be the least singular value of $A$, and let $r=y-Aw^*$, which is 0 for a consistent system. Start at the squared distance $\epsilon_0$ from $w^*$.
> Then after $t$ updates of randomized Kaczmarz,
>
> {{ show.inequality(result["kaczmarz-randomized"]) }}

*Proof.* Let $\mathbb{E}_t$ be the expectation over the next draw.

| Line | $\displaystyle \mathbb{E}_t\|e_{t+1}\|^2$ | Reason |
|:--|:--|:--|
| 1 | $\displaystyle =\mathbb{E}_t\left[\|e_t\|^2-\frac{(a_i^\top e_t)^2}{\|a_i\|^2}+\frac{r_i^2}{\|a_i\|^2}\right]$ | The update removes the error's part along $a_i$, and puts $r_ia_i/\|a_i\|^2$ in its place. |
| 2 | $\displaystyle =\|e_t\|^2-\frac{\|Ae_t\|^2}{\|A\|_F^2}+\frac{\|r\|^2}{\|A\|_F^2}$ | Each row's squared length cancels against its probability. That is the reason for this choice of probabilities. |
| 3 | $\displaystyle \leq\left(1-\frac{s_{\min}^2}{\|A\|_F^2}\right)\|e_t\|^2+\frac{\|r\|^2}{\|A\|_F^2}$ | Every vector has $\|Ae\|\geq s_{\min}\|e\|$. |

Apply line 3 to each of $t$ updates, and bound the geometric series by its infinite sum. $\blacksquare$

The second term of the bound is a *noise floor*: the level at which the error stops falling.

{{ show.finding(result["kaczmarz-randomized"]) }}
"""

# %%
results.show_figure("kaczmarz-randomized")

# %% [markdown]
r"""
### Try it

The rows below are unit vectors that turn slowly through a half circle. Both singular values are equal, so the bound is an
equation, and a mean of runs wobbles to both sides of it.
"""

# %%
n = 40
shuffle = False

rng = np.random.default_rng(0)
angles = np.pi * (rng.permutation(n) if shuffle else np.arange(n)) / n
A, t = np.column_stack([np.cos(angles), np.sin(angles)]), np.arange(21)
for name, colour in (("cyclic", "#882255"), ("randomized", "#1aa7b8")):
    w, errors = np.tile([0.0, 1.0], (20_000, 1)), []  # many runs at once; y and w* are 0
    for k in t:
        errors.append(np.mean(np.sum(w**2, axis=1)))
        a = A[k % n] if name == "cyclic" else A[rng.integers(n, size=len(w))]
        w = w - np.sum(a * w, axis=1, keepdims=True) * a
    plt.semilogy(t, errors, color=colour, label=name)
bound = results.bound(
    "kaczmarz-randomized", smin=(n / 2) ** 0.5, fro=n**0.5, residual=0, eps0=1, t=t
)
plt.semilogy(t, bound, "k--", label="Strohmer and Vershynin")
plt.gca().set(xlabel="projections", ylabel="mean squared error", xticks=t[::5], ylim=(1e-8, 2))
plt.legend(**OUTSIDE)
plt.show()

# %% [markdown]
r"""
**Exercise 1.** With `shuffle = True`, the cyclic method visits the rows in a scrambled order. Who wins then?

{% call show.fold("Answer") %}
A scrambled order wins against the mean of the random runs. It is now one typical random order, and the mean is dominated by the rare runs that draw similar rows in a row.
{% endcall %}

**Exercise 2.** Try `n = 3` and `n = 1000`. Why does the randomized method not care? Predict the cyclic method's slope from the two-hyperplane theorem.

{% call show.fold("Answer") %}
For every $n\geq2$ these rows have $s_{\min}^2/\|A\|_F^2=1/2$, so each random projection halves the expected squared error. Neighbouring rows meet at the angle $\pi/n$, so each cyclic projection multiplies it by $\cos^2(\pi/n)$. That is $1/4$ for $n=3$, and nearly 1 for a large $n$.
{% endcall %}

## Kaczmarz is SGD

Least squares is the mean of $f_i(w)=\frac12(a_i^\top w-y_i)^2$. Draw $i$ with the probability $p_i=\|a_i\|^2/\|A\|_F^2$, and divide the gradient
by $np_i$ so that it [stays unbiased](01-noise.ipynb). With the step size $\eta=n/\|A\|_F^2$, the update is

$$\eta\frac{\nabla f_i(w)}{np_i}=\frac{a_i^\top w-y_i}{\|a_i\|^2}a_i,$$

which is the projection. So randomized Kaczmarz is SGD with *importance sampling*.

{{ show.finding(result["kaczmarz-is-sgd"]) }}
"""

# %%
results.show_figure("kaczmarz-is-sgd")

# %% [markdown]
r"""
## Which order is better?

A scanner records its rays angle by angle, so that neighbouring rows are nearly parallel: the worst
case for a cyclic sweep. But random order repeats some rows and misses others, and where the rows are already unlike, that makes it the loser.

{{ show.remark(result["random-beats-cyclic"]) }}
"""

# %%
results.show_figure("random-beats-cyclic")

# %% [markdown]
r"""
Strohmer and Vershynin's own example recovers a signal from samples at uneven times. A sample in a
crowd says little and has a short row, so it is drawn less often.

{{ show.finding(result["bandlimited-sampling"]) }}
"""

# %%
results.show_figure("bandlimited-sampling")
