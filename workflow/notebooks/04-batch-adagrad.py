# %% [markdown]
r"""
# 4. Gradient descent and batch AdaGrad

The step sizes of the last chapter need constants that nobody knows. This chapter removes the need to know
$L$, in the simplest case: exact gradients. There are no components here, so the function that must be $L$-smooth is $F$ itself. (The tour calls that constant $L_F$. We follow Ward, and write $L$.)

{% call show.fold("The symbols of this chapter") %}
| Symbol | Meaning |
|:--|:--|
| $L$ | the smoothness of $F$ |
| $F^*$, $\Delta$ | the infimum of $F$, and the *excess loss* at the start, $F(w_0)-F^*$ |
| $\eta$, $b$ | the numerator and the denominator of the step size $h=\eta/b$ |
| $T$ | the number of updates |
| $\Phi$ | the potential in the proof of Theorem 2 |
{% endcall %}

Everything follows from one inequality.

> **The descent lemma.** Let $F$ be $L$-smooth, so that $\|\nabla F(v)-\nabla F(w)\|\leq L\|v-w\|$ for all $v$ and $w$. Then
>
> $$F(v)\leq F(w)+\langle\nabla F(w),v-w\rangle+\frac L2\|v-w\|^2.$$

*Proof.* Integrate the gradient along the segment from $w$ to $v$. At the share $\tau$ of the way, it differs from $\nabla F(w)$ by at most
$\tau L\|v-w\|$, and $\int_0^1\tau\,d\tau=1/2$. $\blacksquare$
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
## Lemma 1.1: a fixed step size

Gradient descent (GD) follows the exact gradient. The paper writes its step size as a fraction, to prepare for AdaGrad:

$$w_{t+1}=w_t-\frac\eta b\nabla F(w_t).$$

Without convexity it need not find a minimiser. But each large gradient uses up part of the height $\Delta=F(w_0)-F^*$ above the infimum $F^*$, so there cannot be many.

> **Lemma 1.1.** Let $F$ be $L$-smooth and bounded below. Run gradient descent with $b\geq\eta L$, so that its step size is at most $1/L$. Then one of the first $T$ iterates has a small gradient:
>
> {{ show.inequality(result["gd-fixed-step"]) }}

The paper gives the number of updates that reach a target. Here and in Theorem 2, we solve that for the target.

*Proof.*

{{ show.proof(result["proof-of-lemma-1-1"]) }}

*PEPit* is a solver for a method's exact worst case over a class of functions.

{{ show.finding(result["gd-fixed-step"]) }}
"""

# %%
results.show_figure("gd-fixed-step")

# %% [markdown]
r"""
### Where the proof loses

{{ show.conclusion(result["proof-of-lemma-1-1"]) }}
"""

# %%
results.show_figure("proof-of-lemma-1-1")

# %% [markdown]
r"""
Line 1 is an equation only if the gradient turns at the full rate $L$ all along the step, and then the next gradient would be small. A function cannot
both do that and stay steep. That is why the worst case stays short of the bound.

### The cliff

> **Lemma 1.1, second part.** On $F(w)=Lw^2/2$, run gradient descent with $b\leq\eta L/2$, so that its step size is at least $2/L$. Then it makes no progress. For every $T$,
>
> {{ show.inequality(result["gd-diverges"]) }}

*Proof.* Each update multiplies $w$, and so the gradient, by $1-\eta L/b\leq-1$. $\blacksquare$

{{ show.finding(result["gd-diverges"]) }}
"""

# %%
results.show_figure("gd-diverges")

# %% [markdown]
r"""
### With convexity

Ward recalls that gradient descent converges on a smooth convex function. That [needs two more hypotheses](08-errata-and-tightness.ipynb): a minimiser $w^*$,
and a step size below $2/L$. The rate is Nesterov's (Theorem 2.1.14 of his *Introductory Lectures*).

> **Theorem.** Let $F$ be convex and $L$-smooth, with a minimiser at the squared distance $\epsilon_0$ from the start. Run gradient descent with $b=1$ and $\eta<2/L$. Then its iterates converge to a minimiser, and
>
> {{ show.inequality(result["gd-convex"]) }}

*Proof.* Let $\Delta_t=F(w_t)-F^*$ and $\omega=\eta(2-\eta L)/2$. The distance to $w^*$ never grows: by [co-coercivity](01-noise.ipynb), an update lowers its square
by at least $\eta(2/L-\eta)\|\nabla F(w_t)\|^2$.

| Line | $\displaystyle \Delta_{t+1}$ | Reason |
|:--|:--|:--|
| 1 | $\displaystyle \leq\Delta_t-\omega\|\nabla F(w_t)\|^2$ | This is the descent lemma. |
| 2 | $\displaystyle \leq\Delta_t-\omega\Delta_t^2/\epsilon_0$ | By convexity, $\Delta_t\leq\|\nabla F(w_t)\|\|w_t-w^*\|$, and that distance is at most $\sqrt{\epsilon_0}$. |

Divide by $\Delta_t\Delta_{t+1}$, and use $\Delta_t\geq\Delta_{t+1}$. Each update then raises $1/\Delta_t$ by at least $\omega/\epsilon_0$, which gives the rate.

The distance to every minimiser never grows. The iterates are therefore bounded, and a subsequence
has a limit $\bar w$. Since $\Delta_t\to0$ and $F$ is continuous, $\bar w$ is a minimiser. The distance to $\bar w$ never grows and tends to 0 along the subsequence, so $w_t\to\bar w$. $\blacksquare$

{{ show.finding(result["gd-convex"]) }}
"""

# %%
results.show_figure("gd-convex")

# %% [markdown]
r"""
## Theorem 2: AdaGrad

Theorems 2 and 3 come from R. Ward, X. Wu and L. Bottou, *AdaGrad stepsizes*, JMLR 21 (2020).

> **Algorithm 3 (AdaGrad-Norm).** Choose any $\eta>0$ and $b_0>0$. Add each squared gradient norm to the squared denominator:
>
> $$b_{t+1}^2=b_t^2+\|\nabla F(w_t)\|^2,\qquad w_{t+1}=w_t-\frac{\eta}{b_{t+1}}\nabla F(w_t).$$

A step size that is too long causes large gradients, and these shorten it. So the method finds a small gradient from every $b_0$, at the rate of Lemma 1.1.

> **Theorem 2.** Let $F$ be $L$-smooth and bounded below, and run AdaGrad-Norm for $T\geq2$ updates.
>
> *Case 1.* If $b_0\geq\eta L$, so that the first step size is safe, then
>
> {{ show.inequality(result["adagrad-batch-large-b0"]) }}
>
> *Case 2.* If $b_0<\eta L$, then
>
> {{ show.inequality(result["adagrad-batch-small-b0"]) }}
>
> Moreover, the denominator stays bounded. In case 1,
>
> {{ show.inequality(result["adagrad-bmax"], 2, ",") }}
>
> and in case 2,
>
> {{ show.inequality(result["adagrad-bmax"]) }}

The paper claims the last limit in both cases, which is [false](08-errata-and-tightness.ipynb). The limit for case 1 is not in the text, but it is the one that its rate uses.

The proof below is our own. It covers both cases at once, and gives smaller constants than the paper's. It finds a *potential* $\Phi$ such that $F(w_t)/\eta+\Phi(b_t)$ never rises:

$$\Phi(b)=\begin{cases}b&\text{if }b\geq\eta L,\\\eta L\left(1+\log\frac{\eta L}{b}\right)&\text{if }b<\eta L.\end{cases}$$

It falls until $b=\eta L$, and then rises. So while the step size is too long, $F$ may climb, but only by a logarithm; afterwards, all growth of $b$ is paid for by a fall in $F$.

> **Lemma.** If $0<b\leq b'$, then
>
> $$\psi(b,b')=\frac{(b'^2-b^2)(2b'-\eta L)}{2b'^2}\geq\Phi(b')-\Phi(b).$$

*Proof.* There are three cases.

| Case | $\psi(b,b')$ | Reason |
|:--|:--|:--|
| $\eta L\leq b$ | $\geq b'-b$ | We have $(b'+b)(2b'-\eta L)\geq(b'+b)(2b'-b)\geq2b'^2$. |
| $b'\leq\eta L$ | $\geq-\eta L\log(b'/b)$ | With $z=b^2/b'^2$, we have $\psi\geq-(1-z)\eta L/2$ and $1-z\leq\log(1/z)$. |
| $b<\eta L<b'$ | $\geq\psi(\eta L,b')\geq b'-\eta L$ | Use the first case. This is enough, since $\Phi(b)\geq\eta L$. ∎ |

*Proof of Theorem 2.* Lines 8 and 9 both follow from line 7, and end case 1 and case 2.

{{ show.proof(result["proof-of-theorem-2"]) }}

Line 7 is already a sharper theorem than the printed one: in case 1 its numerator is up to four times smaller. Lines 5 to 7 also give $b_T\leq\Phi(b_0)+\Delta/\eta$.
That implies both limits on the denominator, and is half of the limit in case 2.

### Case 1: a safe first step size

{{ show.finding(result["adagrad-batch-large-b0"]) }}
"""

# %%
results.show_figure("adagrad-batch-large-b0")

# %% [markdown]
r"""
### Case 2: a first step size that is too long

{{ show.finding(result["adagrad-batch-small-b0"]) }}
"""

# %%
results.show_figure("adagrad-batch-small-b0")

# %% [markdown]
r"""
### The denominator

{{ show.finding(result["adagrad-bmax"]) }}
"""

# %%
results.show_figure("adagrad-bmax")

# %% [markdown]
r"""
### Where the proof loses

{{ show.conclusion(result["proof-of-theorem-2"]) }}
"""

# %%
results.show_figure("proof-of-theorem-2")

# %% [markdown]
r"""
On real data the loss is early in the chain. The minimum is far below the mean, since the gradient falls geometrically. And $b$ settles below $\eta L$, where
$\Phi(b)$ still holds a reserve for a rise of $F$ that never comes.

### Try it

Both methods start from the same denominator, $b_0$ = `ratio` times $\eta L$, on a least-squares problem.
"""

# %%
ratio = 0.4
eta = 1.0

rng = np.random.default_rng(0)
A, y = rng.standard_normal((40, 20)), rng.standard_normal(40)
L = np.linalg.eigvalsh(A.T @ A / 40)[-1]
for name, colour, adapts in (("GD", "C0", False), ("AdaGrad-Norm", "C2", True)):
    w, b, norms = np.zeros(20), ratio * eta * L, []
    for _ in range(200):
        g = A.T @ (A @ w - y) / 40
        norms.append(g @ g)
        b = np.sqrt(b**2 + g @ g) if adapts else b
        w = w - eta / b * g
    plt.semilogy(norms, color=colour, label=f"{name}, last step size {eta * L / b:.2g}/L")
plt.gca().set(xlabel="updates t", ylabel="squared gradient norm", ylim=(1e-10, 1e6))
plt.legend(**OUTSIDE)
plt.show()

# %% [markdown]
r"""
**Exercise 1.** Find the cliff of gradient descent, between `ratio = 0.4` and `ratio = 1`. Is there one for AdaGrad-Norm, even at `ratio = 1e-9`?

{% call show.fold("Answer") %}
The cliff is at `ratio = 0.5`, where the step size is $2/L$. AdaGrad-Norm has none. Its first update already adds the gradient to $b$, so no update is ever longer than $\eta$.
{% endcall %}

**Exercise 2.** With `ratio = 30` the two agree. Compare case 1 with Lemma 1.1 for a large $b_0$.

{% call show.fold("Answer") %}
If $b_0$ is much larger than $\Delta/\eta$, the denominator hardly grows. Case 1 then gives about $2b_0\Delta/(\eta T)$, which is Lemma 1.1 with $b=b_0$.
{% endcall %}

**Exercise 3.** AdaGrad-Norm never lengthens its step size. What does `eta = 0.01` cost it? And `eta = 100`?

{% call show.fold("Answer") %}
A small $\eta$ is costly: no update is longer than $\eta$, and the gradients pile up in $b$ while the method crawls. A large $\eta$ costs little. The gradient rises at first, until $b$ has grown enough to make the step size stable.
{% endcall %}

## The paper's remarks

The paper goes on to compare the two methods in prose, and we measure each remark. The criterion that we chose is folded under its verdict.
[The tour](00-tour.ipynb) shows the main one, that AdaGrad has no cliff. The others depend on the problem, and on $\eta$: AdaGrad never forgets,
so gradients that are large beside $b_0$ shorten its step size for good. We try $\eta=1$, and $\eta=F(w_0)$ as Ward, Wu and Bottou do.

{{ show.remark(result["adagrad-matches-gd"]) }}
"""

# %%
results.show_figure("adagrad-matches-gd")

# %% [markdown]
r"""
{{ show.remark(result["adagrad-log-factor"]) }}
"""

# %%
results.show_figure("adagrad-log-factor")

# %% [markdown]
r"""
Near a minimiser, a step size is stable only below 2 divided by the largest curvature there. On least squares that curvature is $L$ itself,
so the step size can settle far above $1/L$ only on a function that flattens towards its minimiser.

{{ show.remark(result["adagrad-limiting-step"]) }}
"""

# %%
results.show_figure("adagrad-limiting-step")

# %% [markdown]
r"""
{{ show.remark(result["adagrad-settles-quickly"]) }}
"""

# %%
results.show_figure("adagrad-settles-quickly")

# %% [markdown]
r"""
The last remark says only that AdaGrad *can* win, and one problem is enough to show that. Its rival is the step size $1/L$;
[the comparisons](../docs/comparisons.md#adagrad-against-tuned) tune both methods.

{{ show.remark(result["adagrad-beats-tuned-gd"]) }}
"""

# %%
results.show_figure("adagrad-beats-tuned-gd")
