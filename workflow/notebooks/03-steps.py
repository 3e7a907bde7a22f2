# %% [markdown]
r"""
# 3. Constant and piecewise-constant step sizes

At the minimiser the components' gradients cancel, but they need not be zero. So SGD with a constant
step size never comes to rest: it runs towards the minimiser, and then wanders about it. The error at which it settles is
its *noise floor*. This chapter bounds both phases, and then chooses the step size.

{% call show.fold("The symbols of this chapter") %}
| Symbol | Meaning |
|:--|:--|
| $F$, $f_i$, $w^*$ | the loss, its components, and its minimiser |
| $L$, $\mu$ | the smoothness of the components, and the strong convexity of $F$ |
| $\sigma^2$ | the mean of $\|\nabla f_i(w^*)\|^2$ |
| $e_t$, $\epsilon_0$, $\epsilon$ | the error $w_t-w^*$, its squared norm at the start, and a target for that norm |
| $\eta$ | the step size |
| $\rho$ | Theorem 1's factor for each update, $1-2\eta\mu(1-\eta L)$ |
| $T$, $K$ | a budget of updates, and a number of halvings of the error |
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
results.show_figure("region-of-confusion")

# %% [markdown]
r"""
## Theorem 1

For $F=\frac1n\sum_if_i$ with the minimiser $w^*$, draw each index $i_t$ uniformly, and set

$$g_t=\nabla f_{i_t}(w_t),\qquad w_{t+1}=w_t-\eta g_t.$$

A function is $L$-smooth if its gradient changes by at most $L\|v-w\|$ between any $v$ and $w$. Its strong convexity is $\mu>0$ if
$\langle\nabla F(v)-\nabla F(w),v-w\rangle\geq\mu\|v-w\|^2$. The *condition number* $L/\mu$ is at least 1.

> **Theorem 1.** Let each component be convex and $L$-smooth, and let $F$ be $\mu$-strongly convex. Let $\sigma^2$ be the mean of $\|\nabla f_i(w^*)\|^2$, and let
> $\epsilon_0=\|w_0-w^*\|^2$. Run SGD with independent draws and a constant step size $\eta<1/L$. Then after $t$ updates,
>
> {{ show.inequality(result["sgd-constant-step"]) }}

The paper allows every $\eta\leq1/\mu$, which is [too much](08-errata-and-tightness.ipynb); the proof shows why.

*Proof*, after Needell, Srebro and Ward. Let $e_t=w_t-w^*$ be the error, $g_t^*=\nabla f_{i_t}(w^*)$ the drawn component's gradient at the minimiser, and
$\mathbb{E}_t$ the expectation over the next draw alone. Line 3 uses [co-coercivity](01-noise.ipynb).

{{ show.proof(result["proof-of-theorem-1"]) }}

sgdcheck also finds a proof from the statement alone. That [certificate](../docs/proofs.md) is the chain above as one identity, and [a script](../figures/steps/sgd-constant-step.py) checks it.

{{ show.finding(result["sgd-constant-step"]) }}
"""

# %%
results.show_figure("sgd-constant-step")

# %% [markdown]
r"""
### Where the proof loses

Each inequality gives something away. To see how much, we evaluate every line along real runs. The figure stacks the factors that the lines add, from the measured error
up to the bound.

{{ show.conclusion(result["proof-of-theorem-1"]) }}
"""

# %%
results.show_figure("proof-of-theorem-1")

# %% [markdown]
r"""
Line 2 doubles the noise even at the minimiser, where $g_t=g_t^*$. Its other term
doubles the curvature that the contraction must absorb, which is what confines $\eta$ below $1/L$. So that is the line to improve.

## A sharper floor

Give the two terms of line 2 unequal weights. This bound is ours and not Ward's, but the change is small, and it may well be known.

> **Theorem 1, sharpened.** Keep the assumptions of Theorem 1, but allow any constant step size $\eta<2/L$. Then after $t$ updates,
>
> {{ show.inequality(result["sgd-sharp-floor"]) }}

*Proof.* Let $\alpha=\sqrt{\eta L/2}$, which is below 1, and $\rho'=1-2\eta\mu(1-\alpha)$. We go on from line 1 above.

| Line | $\displaystyle \mathbb{E}_t\|e_{t+1}\|^2$ | Reason |
|:--|:--|:--|
| 2′ | $\displaystyle \leq\|e_t\|^2-2\eta\langle e_t,\nabla F(w_t)\rangle+\frac{\eta^2}{\alpha}\mathbb{E}_t\|g_t-g_t^*\|^2+\frac{\eta^2\sigma^2}{1-\alpha}$ | The square is convex, so $\|u+v\|^2\leq\|u\|^2/\alpha+\|v\|^2/(1-\alpha)$. |
| 3′ | $\displaystyle \leq\|e_t\|^2-2\eta(1-\alpha)\langle e_t,\nabla F(w_t)\rangle+\frac{\eta^2\sigma^2}{1-\alpha}$ | Use co-coercivity, and $\eta^2L/\alpha=2\eta\alpha$. |
| 4′ | $\displaystyle \leq\rho'\|e_t\|^2+\frac{\eta^2\sigma^2}{1-\alpha}$ | Use strong convexity, which needs $\alpha<1$ for the sign. |

Since $\mu\leq L$, we have $0<2\eta\mu(1-\alpha)\leq4\alpha^2(1-\alpha)\leq16/27$. So $\rho'$ lies between 0 and 1, and line 4′ can be applied $t$ times.
The noise terms add up to at most $\eta^2\sigma^2/((1-\alpha)(1-\rho'))=\eta\sigma^2/(2\mu(1-\alpha)^2)$, which is the floor. $\blacksquare$

At $\eta L=1/2$ this is Theorem 1. Elsewhere its floor is lower, since $(\sqrt2-\sqrt{\eta L})^2=1-\eta L+(1-\sqrt{2\eta L})^2$, and it has no pole at $\eta L=1$.
Below $\eta L=1/2$ it pays for that with a slower rate, since $\alpha>\eta L$ there.

{{ show.finding(result["sgd-sharp-floor"]) }}

**Can the floor be lowered further?** Hardly. A problem that we built for the purpose, [the cones](../docs/problems.md#cones), reaches over nine tenths of it at five step sizes.
That is simulated, and not proved. It says nothing about SGD in practice, only about what these assumptions allow.

{% call show.fold("How the cones work") %}
On quadratics the mean of $e_t$ tends to 0, and so does the cross term that line 2′ bounds.
They therefore settle at no more than $\eta\sigma^2/(\mu(2-\eta L))$, which meets our floor only as $\eta L\to0$. To come close at a longer step size, a problem
must make all three lines nearly equations. The cones do so in the plane. Two rare components $(a^\top w)^2/2+a^\top w$, with $a=(1/4,\pm\sqrt{15}/4)$,
carry nearly all the noise, and throw the iterate off the first axis. On them $g_t-g_t^*$ is a multiple of $g_t^*$, and the iterate settles where that multiple is about $\alpha/(1-\alpha)$, at which line 2′ is an equation.
The other components are half the squared distances to 300 nested cones about that axis, with a slight slope that keeps the minimiser at 0. Each cone is drawn twice as often as the next narrower one.
So they turn the iterate back in small steps, which hardly shorten it, to the axis, where $F$ curves least.

Such a run takes over $10^{92}$ updates, and we [simulate it without the idle ones](../docs/method.md#tightness). We have no proof that more cones close the gap.
{% endcall %}
"""

# %%
results.show_figure("sgd-sharp-floor")

# %% [markdown]
r"""
### Try it

This is the whole experiment, on a least-squares problem. The step size is given as a share of $1/L$.
"""

# %%
share = 0.5
noise = 0.5

rng = np.random.default_rng(0)
A = rng.standard_normal((200, 5))
y = A.sum(axis=1) + noise * rng.standard_normal(200)
best, norms = np.linalg.lstsq(A, y, rcond=None)[0], np.sum(A**2, axis=1)
L, mu = norms.max(), np.linalg.eigvalsh(A.T @ A / 200)[0]
known = {"L": L, "mu": mu, "sigma2": np.mean(norms * (A @ best - y) ** 2), "eps0": best @ best}
w, errors, t = np.zeros((300, 5)), [], np.arange(1, 3001)  # 300 runs at once
for i in rng.integers(200, size=(3000, 300)):
    w -= share / L * (np.sum(A[i] * w, axis=1) - y[i])[:, None] * A[i]
    errors.append(np.mean(np.sum((w - best) ** 2, axis=1)))
plt.loglog(t, errors, label="SGD")
if share < 1:
    plt.loglog(
        t, results.bound("sgd-constant-step", eta=share / L, t=t, **known), "k--", label="Theorem 1"
    )
plt.gca().set(xlabel="updates t", ylabel="mean squared error", ylim=(1e-4, 1e3))
plt.legend(**OUTSIDE)
plt.show()

# %% [markdown]
r"""
**Exercise 1.** Try `share = 0.05`. By what factor do the floor and the time to reach it change?

{% call show.fold("Answer") %}
The floor falls about tenfold, and takes over ten times as long to reach. The floor is about proportional to $\eta$. The wait is proportional to $1/\eta$, times a logarithm that grows as the floor falls.
{% endcall %}

**Exercise 2.** What is left of the floor with `noise = 0`?

{% call show.fold("Answer") %}
Nothing. Every component then has the same minimiser, so $\sigma^2=0$, and SGD converges geometrically with a constant step size.
{% endcall %}

**Exercise 3.** Theorem 1's bound blows up at `share = 0.99`, and ends at 1. Where does the method really stop working? Try `share = 3` and `share = 20`.

{% call show.fold("Answer") %}
It still works at 3, and diverges at 20. The constant $L$ belongs to the longest row, and a typical row is much shorter. No theorem that knows only $L$ can go beyond $2/L$, since all rows might be that long.
{% endcall %}

## Corollary 1.1: choosing the step size

To reach the error $\epsilon$, make the step size short enough that the floor is below $\epsilon/2$, and wait for the exponential.

> **Corollary 1.1.** Keep the assumptions of Theorem 1, and fix a target $\epsilon\leq\epsilon_0$. Take the step size and the number of updates
>
> {{ show.prescribed(result["sgd-tuned-step"]) }}
>
> Then SGD meets the target:
>
> {{ show.inequality(result["sgd-tuned-step"]) }}

*Proof.* Let $z=\epsilon/\epsilon_0\leq1$ and $q=2(1-\eta L)$. This step size has $\eta L\leq1/2$, so $1\leq q<2$. Putting it in gives

$$\frac{\eta\sigma^2}{\mu(1-\eta L)}=\Big(1-\frac1q\Big)\epsilon,\qquad\rho^T\leq e^{-q\eta\mu T}\leq z^q,$$

since $\rho=1-q\eta\mu$ and $T\geq\log(1/z)/(\eta\mu)$.

| Line | $\displaystyle \mathbb{E}\|e_T\|^2/\epsilon$ | Reason |
|:--|:--|:--|
| 1 | $\displaystyle \leq\frac{\rho^T}{z}+\Big(1-\frac1q\Big)(1-\rho^T)$ | This is line 5 of Theorem 1's proof, divided by $\epsilon$. |
| 2 | $\displaystyle \leq z^{q-1}+\Big(1-\frac1q\Big)(1-z^q)$ | Line 1 grows with $\rho^T$, since $1/z\geq1$. |
| 3 | $\displaystyle \leq1$ | A weighted geometric mean of 1 and $z^q$ is at most their arithmetic mean: $z^{q-1}\leq\frac1q+(1-\frac1q)z^q$. ∎ |

The proof needs line 5, and not just the theorem, whose last step [gives away too much](08-errata-and-tightness.ipynb) for $\epsilon$ near $\epsilon_0$.

{{ show.finding(result["sgd-tuned-step"]) }}
"""

# %%
results.show_figure("sgd-tuned-step")

# %% [markdown]
r"""
Could a cleverer constant step size do much better? We find the best one from each candidate's exact *hitting time*, the first $t$ at
which the expected error meets the target. The Corollary knows only $L$, $\mu$ and $\sigma$, and must allow for the worst problem that has them.

{{ show.remark(result["fixed-step-unimprovable"]) }}
"""

# %%
results.show_figure("fixed-step-unimprovable")

# %% [markdown]
r"""
## Proposition 1.1: piecewise-constant step sizes

The short step size is needed only at the end. So apply the Corollary again and again, each time merely to halve the bound on the error.
The timetable is fixed in advance, and the method never observes its error.

> **Proposition 1.1.** Keep the assumptions of Theorem 1. Run SGD in the *levels* $J=1,\dots,K$. Level $J$ has the target $\epsilon_J=\epsilon_0/2^J$, and makes $T_J$ updates with the step size $\eta_J$, where
>
> $$\eta_J=\frac{\mu\epsilon_J}{2\epsilon_J\mu L+2\sigma^2},\qquad T_J=\left\lceil2\left(\frac L\mu+\frac{\sigma^2}{\mu^2\epsilon_J}\right)\right\rceil.$$
>
> Then after all $t=T_1+\dots+T_K$ updates,
>
> {{ show.inequality(result["sgd-piecewise"]) }}

*Proof.* By induction, level $J$ starts with an expected squared error of at most $2\epsilon_J$. The Corollary's proof needs only
an upper bound on the starting error, and only a lower bound on the number of updates. To halve the error it asks for

$$2\Big(\frac L\mu+\frac{\sigma^2}{\mu^2\epsilon_J}\Big)\log2\leq T_J$$

updates with the step size $\eta_J$. So the level ends with at most $\epsilon_J$. $\blacksquare$

{{ show.finding(result["sgd-piecewise"]) }}
"""

# %%
results.show_figure("sgd-piecewise")

# %% [markdown]
r"""
### What the schedule saves

The noise terms of the $T_J$ double from level to level, and $\sum_{J\leq K}2^J=2\cdot2^K-2$. So before
rounding, the sum is the paper's total, less a constant:

{{ show.inequality(result["piecewise-total"]) }}

{{ show.finding(result["piecewise-total"]) }}
"""

# %%
results.show_figure("piecewise-total")

# %% [markdown]
r"""
> **The two budgets.** Let $K\geq3$ and $\sigma^2>0$. Then the paper's total for the schedule, on the left, is less than its budget for the constant step size, on the right:
>
> {{ show.inequality(result["piecewise-beats-constant"]) }}

*Proof.* The terms in $L/\mu$ are equal. The schedule pays the last level's noise term twice, and the constant step size pays it $K$ times. $\blacksquare$

{{ show.finding(result["piecewise-beats-constant"]) }}
"""

# %%
results.show_figure("piecewise-beats-constant")

# %% [markdown]
r"""
Both budgets take $\log2$ as 1, so both are longer than the Corollary needs. Against the Corollary's own budget, the schedule as printed
loses by up to that factor where the noise is small. Against the best constant step size, the winner depends on what makes the problem hard.
[The comparisons](../docs/comparisons.md#piecewise-against-tuned) race both against tuned rivals.

The paper says only that the schedule *can* win where noise dominates, and one such problem is enough to show that. The figure also maps where it loses.

{{ show.remark(result["piecewise-is-faster"]) }}
"""

# %%
results.show_figure("piecewise-is-faster")

# %% [markdown]
r"""
## Other ways to draw

One steep component sets $L$, and so forces a short step size on all the others. Let $L_i$ be the smoothness of $f_i$, and $\bar L$ their mean.

> **Importance sampling** (Needell, Srebro and Ward). Keep the assumptions of Theorem 1. Draw $i$ with the probability $p_i=\frac1{2n}(1+L_i/\bar L)$, use the component $f_i/(np_i)$,
> and take a constant step size $\eta<1/(2\bar L)$. Then after $t$ updates,
>
> {{ show.inequality(result["importance-sampling"]) }}

*Proof.* The weighted components still have the mean $F$, and Theorem 1's proof never uses that the draws are uniform. So it is enough to bound their two constants.

| Constant | Bound | Reason |
|:--|:--|:--|
| smoothness | ${{ result["importance-sampling"].statements[1].latex }}$ | We have $np_i\geq L_i/(2\bar L)$. |
| noise | ${{ result["importance-sampling"].statements[2].latex }}$ | We have $np_i\geq1/2$. ∎ |

{{ show.finding(result["importance-sampling"]) }}
"""

# %%
results.show_figure("importance-sampling")

# %% [markdown]
r"""
In practice people shuffle the data and pass through it. Within a pass the draws are dependent, so line 1 of the
proof fails, and the theorem does not apply. Over a whole pass the noise nearly cancels, so the floor is lower.
"""

# %%
results.show_figure("random-reshuffling")
