# %% [markdown]
r"""
# 3. Constant and piecewise-constant step sizes

At the minimiser the components' gradients cancel, but they need not be zero. So SGD with a constant
step size never comes to rest: it runs towards the minimiser, and then wanders about it. The error at which it settles is
its *noise floor*. This chapter bounds both phases, and then chooses the step size.
"""

# %%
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

**The method.** For $F=\frac1n\sum_if_i$ with the minimiser $w^*$, draw each index $i_t$ uniformly, and set

$$g_t=\nabla f_{i_t}(w_t),\qquad w_{t+1}=w_t-\eta g_t.$$

A function is $L$-smooth if its gradient changes by at most $L\|v-w\|$ between any $v$ and $w$. Its strong convexity is $\mu>0$ if
$\langle\nabla F(v)-\nabla F(w),v-w\rangle\geq\mu\|v-w\|^2$. The *condition number* $L/\mu$ is at least 1.

**Theorem 1.**

{{ show.theorem(result["sgd-constant-step"]) }}

The paper allows every $\eta\leq1/\mu$, which is [too much](08-errata-and-tightness.ipynb); the proof shows why.

*Proof*, after Needell, Srebro and Ward. Let $e_t=w_t-w^*$ be the error, $g_t^*=\nabla f_{i_t}(w^*)$ the drawn component's gradient at the minimiser, and
$\mathbb{E}_t$ the expectation over the next draw alone. Line 3 uses [co-coercivity](01-noise.ipynb).

{{ show.proof(result["proof-of-theorem-1"]) }}

{{ show.finding(result["sgd-constant-step"]) }}

sgdcheck finds that [certificate](../docs/proofs.md) from the statement alone, and [a script](../figures/steps/sgd-constant-step.py) checks it.
It is the proof above as one identity, with a term for what each line gives away.

<details><summary>The certificate</summary>

{{ show.certificate(result["sgd-constant-step"]) }}

</details>
"""

# %%
results.show_figure("sgd-constant-step")

# %% [markdown]
r"""
### Where the proof loses

Each line above is evaluated along real runs, with the expectation over the next draw taken exactly, and a line that is
false fails the build. The same numbers say how much each line gives away on these two problems.

{{ show.exhibit(result["proof-of-theorem-1"]) }}
"""

# %%
results.show_figure("proof-of-theorem-1")

# %% [markdown]
r"""
On the problems in this figure, line 2 gives away the most. It doubles the noise even at the minimiser, where $g_t=g_t^*$. And its other term
doubles the curvature that the contraction must absorb, which is what confines $\eta$ below $1/L$.

That loss belongs to these two problems. At $\eta L=1/2$ the cones, which are defined below, reach over nine tenths of the floor in simulation, so there
all the lines together give away less than a tenth. At any other step size the floor can be lowered, by giving the two terms of line 2 unequal weights.

### A sharper floor

This bound is ours and not Ward's, but the change to the proof is small, and it may well be known.

{{ show.theorem(result["sgd-sharp-floor"]) }}

*Proof.* Let $r=\sqrt{\eta L/2}$, which is below 1, and $\rho=1-2\eta\mu(1-r)$. From line 1 above,

$$\begin{aligned}\mathbb{E}_t\|e_{t+1}\|^2&\leq\|e_t\|^2-2\eta\langle e_t,\nabla F(w_t)\rangle+\frac{\eta^2}{r}\mathbb{E}_t\|g_t-g_t^*\|^2+\frac{\eta^2\sigma^2}{1-r}&&(2')\\&\leq\|e_t\|^2-2\eta(1-r)\langle e_t,\nabla F(w_t)\rangle+\frac{\eta^2\sigma^2}{1-r}&&(3')\\&\leq\rho\|e_t\|^2+\frac{\eta^2\sigma^2}{1-r}&&(4')\end{aligned}$$

- Line 2′ splits the noise with unequal weights: $\|a+b\|^2\leq\|a\|^2/r+\|b\|^2/(1-r)$, since the square is convex.
- Line 3′ is co-coercivity, with $\eta^2L/r=2\eta r$.
- Line 4′ is strong convexity, and needs $r<1$.

Since $\mu\leq L$, we have $0<2\eta\mu(1-r)\leq4r^2(1-r)\leq16/27$. So $\rho$ lies between 0 and 1, and line 4′ can be applied $t$ times.
The noise terms add up to at most $\eta^2\sigma^2/((1-r)(1-\rho))=\eta\sigma^2/(2\mu(1-r)^2)$, which is the floor. $\blacksquare$

At $\eta L=1/2$ this is Theorem 1. Elsewhere its floor is lower, since $(\sqrt2-\sqrt{\eta L})^2=1-\eta L+(1-\sqrt{2\eta L})^2$, and it has no pole at $\eta L=1$.
Below $\eta L=1/2$ it pays for that with a slower rate than Theorem 1's, since $r>\eta L$ there.

{{ show.finding(result["sgd-sharp-floor"]) }}

**Can the floor be lowered further?** On quadratics the mean of $e_t$ tends to 0, and so does the cross term that line 2′ bounds.
They therefore settle at no more than $\eta\sigma^2/(\mu(2-\eta L))$, which meets our floor only as $\eta L\to0$. To come close at a longer step size, a problem
must make all three lines nearly equations. [The cones](../docs/problems.md#cones) do so in the plane. Two rare components $(a^\top w)^2/2+a^\top w$, with $a=(1/4,\pm\sqrt{15}/4)$,
carry nearly all the noise, and throw the iterate off the first axis. On them $g_t-g_t^*$ is a multiple of $g_t^*$, and the iterate settles where that multiple is about $r/(1-r)$, at which line 2′ is an equation.
The other components are half the squared distances to 300 nested cones about that axis, with a slight slope that keeps the minimiser at 0. Each cone is drawn twice as often as the next narrower one.
So they turn the iterate back in small steps, which hardly shorten it, to the axis, where $F$ curves least.

Such a run takes over $10^{92}$ updates, and we [simulate it without the idle ones](../docs/method.md#tightness). It says nothing about SGD in practice, only about what these assumptions allow.
**That the floor is sharp is simulated, and not proved.** The cones reach over nine tenths of it at five step sizes, and we have no proof that more cones close the gap.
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
1. Try `share = 0.05`. By what factor do the floor and the time to reach it change?
2. What is left of the floor with `noise = 0`?
3. Theorem 1's bound blows up at `share = 0.99`, and ends at 1. Where does the method really stop working? Try `share = 3` and `share = 20`.

## Corollary 1.1: choosing the step size

To reach the error $\epsilon$, make the step size short enough that the floor is below $\epsilon/2$, and wait for the exponential.

**Corollary 1.1.** Keep the assumptions of Theorem 1, fix a target $\epsilon$, and run SGD for $t=T$ updates.

{{ show.statements(result["sgd-tuned-step"]) }}

*Proof.* Let $u=\epsilon/\epsilon_0\leq1$ and $p=2(1-\eta L)$. This step size has $\eta L\leq1/2$, so $1\leq p<2$. Putting it in gives

$$\frac{\eta\sigma^2}{\mu(1-\eta L)}=\Big(1-\frac1p\Big)\epsilon,\qquad\rho^T\leq e^{-p\eta\mu T}\leq u^p,$$

since $\rho=1-p\eta\mu$ and $T\geq\log(1/u)/(\eta\mu)$. Then

$$\begin{aligned}\frac{\mathbb{E}\|e_T\|^2}{\epsilon}&\leq\frac{\rho^T}{u}+\Big(1-\frac1p\Big)(1-\rho^T)&&(1)\\&\leq u^{p-1}+\Big(1-\frac1p\Big)(1-u^p)&&(2)\\&\leq1&&(3)\end{aligned}$$

1. This is line 5 of the last proof, divided by $\epsilon$.
2. Line 1 grows with $\rho^T$, since $1/u\geq1$.
3. A weighted geometric mean of 1 and $u^p$ is at most their arithmetic mean: $u^{p-1}\leq\frac1p+(1-\frac1p)u^p$. $\blacksquare$

The proof needs line 5, and not just the theorem, whose last step [gives away too much](08-errata-and-tightness.ipynb) for $\epsilon$ near $\epsilon_0$.

{{ show.finding(result["sgd-tuned-step"]) }}
"""

# %%
results.show_figure("sgd-tuned-step")

# %% [markdown]
r"""
Could a cleverer constant step size do much better? We find the best one from each candidate's exact *hitting time*, the first $t$ at
which the expected error meets the target. The Corollary knows only $L$, $\mu$ and $\sigma$, and must allow for the worst problem that has them.

{{ show.briefly(result["fixed-step-unimprovable"]) }}
"""

# %%
results.show_figure("fixed-step-unimprovable")

# %% [markdown]
r"""
## Proposition 1.1: piecewise-constant step sizes

The short step size is needed only at the end. So apply the Corollary again and again, each time merely to halve the bound on the error.
The timetable is fixed in advance, and the method never observes its error.

**Proposition 1.1.** Keep the assumptions of Theorem 1. Run SGD in the *levels* $J=1,\dots,K$, where level $J$ has the target $\epsilon$, and makes $T_J$ updates with the
step size $\eta_J$. Let $t=T_1+\dots+T_K$.

{{ show.statements(result["sgd-piecewise"]) }}

*Proof.* By induction, level $J$ starts with an expected squared error of at most $2\epsilon$, twice its target. The Corollary's proof needs only
an upper bound on the starting error, and only a lower bound on the number of updates. With $u=1/2$ it asks for

$$2\Big(\frac L\mu+\frac{\sigma^2}{\mu^2\epsilon}\Big)\log2\leq T_J$$

updates with the step size $\eta_J$. So the level ends with at most $\epsilon$. $\blacksquare$

{{ show.finding(result["sgd-piecewise"]) }}
"""

# %%
results.show_figure("sgd-piecewise")

# %% [markdown]
r"""
**The total.** The noise terms of the $T_J$ double from level to level, and $\sum_{J\leq K}2^J=2\cdot2^K-2$. So before
rounding, the sum is the paper's total, less a constant:

{{ show.statements(result["piecewise-total"]) }}
"""

# %%
results.show_figure("piecewise-total")

# %% [markdown]
r"""
**Against a constant step size.** The paper compares that total $T$, on the left below, with a budget $T'$ for the constant step size, on the right.

{{ show.statements(result["piecewise-beats-constant"]) }}

*Proof.* The terms in $L/\mu$ are equal. The schedule pays the last level's noise term twice, and the constant step size pays it $K$ times. $\blacksquare$
"""

# %%
results.show_figure("piecewise-beats-constant")

# %% [markdown]
r"""
Both budgets take $\log2$ as 1, so both are longer than the Corollary needs. Against the Corollary's own budget, the schedule as printed
loses by up to that factor where the noise is small. Against the best constant step size, the winner depends on what makes the problem hard.
[The comparisons](../docs/comparisons.md#piecewise-against-tuned) race both against tuned rivals.

The paper says only that the schedule *can* win where noise dominates, and one such problem is enough to show that. The figure also maps where it loses.

{{ show.briefly(result["piecewise-is-faster"]) }}
"""

# %%
results.show_figure("piecewise-is-faster")

# %% [markdown]
r"""
## Other ways to draw

One steep component sets $L$, and so forces a short step size on all the others. Let $L_i$ be the smoothness of $f_i$, and $\bar L$ their mean.

**Importance sampling** (Needell, Srebro and Ward). Keep the assumptions of Theorem 1, but draw $i$ with the probability $p_i=\frac1{2n}(1+L_i/\bar L)$, and use the component $f_i/(np_i)$.

{{ show.statements(result["importance-sampling"]) }}

*Proof.* The weighted components still have the mean $F$. The second line bounds their smoothness, and holds since $np_i\geq L_i/(2\bar L)$. The third bounds their noise at the
minimiser, and holds since $np_i\geq1/2$. The first is then Theorem 1, whose proof never uses that the draws are uniform. $\blacksquare$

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
