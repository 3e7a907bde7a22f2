# %% [markdown]
r"""
# A ten-minute tour

This tour runs stochastic gradient descent (SGD) on one small problem. You will see it move, meet the theorem
that explains what you saw, and then race three ways to choose its step size. Every code cell is yours to change.

## SGD in motion

We fit a line to $n$ noisy points $(x_i,y_i)$. The two weights $w$ are its slope and its intercept. With $a_i=(x_i,1)$,
each point has its own loss $f_i$, called a *component*, and we want the minimiser $w^*$ of their mean $F$:

$$f_i(w)=\frac12(a_i^\top w-y_i)^2,\qquad F(w)=\frac1n\sum_{i=1}^nf_i(w).$$

SGD never looks at all the points together. At each update it draws one index $i$ at random, and moves against that
component's gradient. How far it moves is set by the *step size* $\eta$:

$$w_{t+1}=w_t-\eta\nabla f_i(w_t).$$
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import sgdcheck

n, rng = 100, np.random.default_rng(0)
x = rng.uniform(-1, 2, n)
A, y = np.column_stack([x, np.ones(n)]), 3 * x + 1 + rng.standard_normal(n)
best = np.linalg.lstsq(A, y)[0]


def one_gradient(w):
    i = rng.integers(n, size=len(w))
    return (np.sum(A[i] * w, axis=1) - y[i])[:, None] * A[i]


def descend(step_size, updates, gradient=one_gradient, runs=200):
    """Make many runs from w = 0, and return their iterates by update and run."""
    path = [np.zeros((runs, 2))]
    for t in range(updates):
        g = gradient(path[-1])
        path.append(path[-1] - step_size(t, g) * g)
    return np.array(path)


def constant(eta):
    return lambda t, g: eta


# %% tags=["hide-input"]
results = sgdcheck.Results()
plt.rc("figure", figsize=(7.5, 3), autolayout=True)
plt.rc("axes.spines", top=False, right=False)
plt.rc("legend", frameon=False)
BLUE, ORANGE, GREEN, PURPLE = "#0173b2", "#de8f05", "#029e73", "#8a55b8"

slopes, intercepts = np.meshgrid(np.linspace(-0.3, 4.2, 60), np.linspace(-0.3, 2.7, 60))
loss = np.mean((slopes[..., None] * x + intercepts[..., None] - y) ** 2, axis=2) / 2
for axes, eta in zip(plt.subplots(1, 2, sharey=True)[1], (0.1, 0.01), strict=True):
    path = descend(constant(eta), 300, runs=1)[:, 0]
    axes.contour(slopes, intercepts, np.sqrt(loss), 10, colors="lightgrey", linewidths=0.8)
    axes.plot(*path.T, ".-", color=BLUE, linewidth=0.6, markersize=2)
    axes.plot(*best, "k*", markersize=12)
    axes.set(title=f"300 updates with η = {eta}", xlabel="slope", ylabel="intercept")
    axes.label_outer()
plt.show()

# %% [markdown]
r"""
The grey curves are level sets of $F$, and the star is $w^*$. The long step size arrives quickly, and then keeps jumping about,
because every point pulls towards a line of its own. The short one is calm, but slow. All that follows is about this trade-off.

## Theorem 1: fast, and then a floor

Four numbers describe the problem.

- The *smoothness* $L$ is the largest curvature of any one component. It limits how long a step can safely be.
- The *strong convexity* $\mu$ is the least curvature of $F$ in any direction. It sets the speed.
- The *noise* $\sigma^2$ is the mean of $\|\nabla f_i(w^*)\|^2$: how much the components disagree at the minimiser.
- The first error is $\epsilon_0=\|w_0-w^*\|^2$.

> **Theorem 1.** Let each component be convex and $L$-smooth, and let their mean be $\mu$-strongly convex.
> Run SGD with a constant step size $\eta<1/L$. Then after $t$ updates,
>
> {{ show.inequality(result["sgd-constant-step"]) }}

The first term shrinks by a fixed factor at every update, which is about $1-2\eta\mu$ for a short step. The second term never shrinks: it is the *noise floor*, about $\eta\sigma^2/\mu$.
**So halving a short step size halves the floor, and doubles the wait.** [Chapter 3](03-steps.ipynb) proves this in six lines.
"""

# %%
squared_norms = np.sum(A**2, axis=1)
L, mu = squared_norms.max(), np.linalg.eigvalsh(A.T @ A / n)[0]
sigma2, eps0 = np.mean(squared_norms * (A @ best - y) ** 2), best @ best


def error(path):
    """Return the mean squared distance to the minimiser at each update."""
    return np.sum((path - best) ** 2, axis=2).mean(axis=1)


t, constants = np.arange(1001), {"L": L, "mu": mu, "sigma2": sigma2, "eps0": eps0}
for eta, colour in ((0.1, "navy"), (0.01, BLUE)):
    bound = results.bound("sgd-constant-step", eta=eta, t=t, **constants)
    plt.semilogy(error(descend(constant(eta), 1000)), color=colour, label=f"SGD, η = {eta}")
    plt.semilogy(bound, "--", color=colour, label="its bound in Theorem 1")
plt.gca().set(xlabel="updates t", ylabel="mean squared error")
plt.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
r"""
## First comparison: should the step size fall?

A constant step size must be short enough for the final accuracy from the very first update. Why not start long, and shorten it
as the floor comes near? Ward's Proposition 1.1 does that on a fixed timetable, with *piecewise-constant* step sizes. Each level lasts just long enough to halve
Theorem 1's bound. We race it against a whole range of constant step sizes.
"""

# %%
targets = eps0 / 2 ** np.arange(1, 12)
step_sizes = mu * targets / (2 * targets * mu * L + 2 * sigma2)
timetable = np.repeat(step_sizes, np.ceil(1 / (step_sizes * mu)).astype(int))

for eta in 0.1 / 2 ** np.arange(8):
    (fixed,) = plt.loglog(error(descend(constant(eta), len(timetable))), color=BLUE, alpha=0.4)
(falling,) = plt.loglog(error(descend(lambda t, g: timetable[t], len(timetable))), color=ORANGE)
plt.gca().set(xlabel="updates t", ylabel="mean squared error", xlim=(1, None))
plt.legend([fixed, falling], ["constant step sizes", "piecewise-constant"], loc="lower left")
plt.show()

# %% [markdown]
r"""
Each blue curve stops at its own floor, and a lower floor takes longer to reach. The orange curve keeps falling, and in the end lies beneath them all.
**A falling step size wins if you want high accuracy. For a rough answer, a well-chosen constant one is as good or better.**

## Second comparison: what if you do not know a safe step size?

That timetable needs $L$, $\mu$ and $\sigma$, which nobody tells you. Take the simplest case first: *gradient descent* uses the exact gradient of $F$, so it has no noise.
It only needs the largest curvature $L_F$ of $F$. The step size $1/L_F$ is safe, and beyond $2/L_F$ each update overshoots by more than it gains.

*AdaGrad-Norm* needs no such number. It starts from any step size $\eta/b_0$, and adds up the squares of the gradients $g_t$ that it has seen:

$$b_{t+1}^2=b_t^2+\|g_t\|^2,\qquad w_{t+1}=w_t-\frac{\eta}{b_{t+1}}g_t.$$

A step that is too long causes large gradients, and large gradients shorten the step.
"""


# %%
def adagrad_norm(b0, eta=1.0):
    total = b0**2

    def step_size(t, g):
        nonlocal total
        total = total + np.sum(g**2, axis=1, keepdims=True)
        return eta / np.sqrt(total)

    return step_size


def exact_gradient(w):
    return (w @ A.T - y) @ A / n


L_F = np.linalg.eigvalsh(A.T @ A / n)[-1]
for axes, multiple in zip(plt.subplots(1, 2, sharey=True)[1], (1, 3), strict=True):
    fixed = descend(constant(multiple / L_F), 60, exact_gradient)
    adaptive = descend(adagrad_norm(L_F / multiple), 60, exact_gradient)
    axes.semilogy(error(fixed), color=BLUE, label="gradient descent")
    axes.semilogy(error(adaptive), color=GREEN, label="AdaGrad-Norm")
    axes.set(title=f"Starting from the step size ${multiple}/L_F$", ylim=(1e-6, 1e4))
    axes.set(xlabel="updates t", ylabel="squared error")
    axes.label_outer()
plt.legend()
plt.show()

# %% [markdown]
r"""
**Gradient descent wins if you know the safe step size, and explodes if you guess too long. AdaGrad-Norm can be slower, but converges from any first step.**
That is Theorem 2, which [chapter 4](04-batch-adagrad.ipynb) proves even for losses that are not convex.

## Third comparison: and if the gradients are noisy too?

Now we go back to one point at a time, with a budget of $T$ updates. Ghadimi and Lan prescribe the constant step size

$$\eta=\min\left(\frac1{L_F},\frac1{\sigma\sqrt T}\right),$$

which balances the wait against the floor, but needs the noise level $\sigma$. AdaGrad-Norm is told nothing. Near the minimiser each update adds about $\sigma^2$
to $b^2$, so its step size falls like $1/(\sigma\sqrt t)$ all by itself.
"""

# %%
T, sigma = 3000, np.sqrt(sigma2)
guesses = {"the true σ": sigma, "30σ": 30 * sigma, "σ/30": sigma / 30}
for (name, told), colour in zip(guesses.items(), (PURPLE, "indigo", "plum"), strict=True):
    path = descend(constant(min(1 / L_F, 1 / (told * np.sqrt(T)))), T)
    plt.loglog(error(path), color=colour, label=f"Ghadimi-Lan, told {name}")
plt.loglog(error(descend(adagrad_norm(1), T)), color=GREEN, label="AdaGrad-Norm, told nothing")
plt.gca().set(xlabel="updates t", ylabel="mean squared error", xlim=(1, None))
plt.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
r"""
**AdaGrad-Norm ends about where Ghadimi and Lan's step size does, without knowing the noise.** A badly wrong guess of $\sigma$ makes their step too long or too short, though a mild error matters little and can even help.
AdaGrad-Norm still has its own $\eta$, which is 1 here, and [a wrong one is costly too](../docs/comparisons.md#wrong-constants).
Theorem 3, in [chapter 5](05-stochastic-adagrad.ipynb), bounds its gradient. (It assumes bounded gradients, so our line fit only illustrates it.)

## The same three races on real data

One small problem proves nothing. Here are the three comparisons on a real data set. [Their own page](../docs/comparisons.md) has more problems, and tunes every loser.
"""

# %%
results.show_figure("comparisons")

# %% [markdown]
r"""
## Is every theorem true?

The theory comes from two short texts: R. Ward, *Stochastic gradient descent: where optimization meets machine learning* (ICM 2022), and
G. Singh's scribe note of lecture 10 of S. Kale's *Optimization Methods for Machine Learning*. Their main results stand, but not every line does.

Theorem 1 is printed with the condition $\eta\leq1/\mu$, where we wrote $\eta<1/L$. That allows too much, as one small problem shows.
We say that the printed statement is *refuted*. [Chapter 8](08-errata-and-tightness.ipynb) has the other repairs.
"""

# %%
results.show_figure("sgd-constant-step-printed")

# %% [markdown]
r"""
sgdcheck searches for such counterexamples. If it finds none, the statement *holds* on the cases tried, which is evidence and no proof.
If it also finds a proof that it can check exactly, the statement is *proved*, as the repaired Theorem 1 is. [The method](../docs/method.md) has the other verdicts.

## Try it

Theorem 1 would be easier to remember without its two factors $1-\eta L$. Is it still true?
"""

# %%
guess = sgdcheck.bound("sgd-constant-step", "(1 - 2*eta*mu)**t * eps0 + eta*sigma2/mu")
sgdcheck.judge(guess, scale="quick").verdict

# %% [markdown]
r"""
Delete `.verdict` to see the counterexample. Can you mend the guess, for step sizes up to $1/(2L)$?

{% call show.fold("Answer") %}
For such step sizes $1-\eta L\geq1/2$. So Theorem 1 gives the bound `(1 - eta*mu)**t * eps0 + 2*eta*sigma2/mu`. Put that in,
add `when="eta <= 1/(2*L)"`, and it comes back with a proof.
{% endcall %}

## Where to go next

| Chapter | Its question |
|---|---|
| [1. Noise](01-noise.ipynb) | What must we assume of a stochastic gradient? |
| [2. Kaczmarz](02-kaczmarz.ipynb) | Why take equations in a random order? |
| [3. Step sizes](03-steps.ipynb) | Why is Theorem 1 true, and which step size should you take? |
| [4. Batch AdaGrad](04-batch-adagrad.ipynb) | Can a method find its own step size? |
| [5. Stochastic AdaGrad](05-stochastic-adagrad.ipynb) | Can it do so under noise? |
| [6. Projected SGD](06-projected-sgd.ipynb) | What if the loss has kinks, or constraints? |
| [7. Networks](07-networks.ipynb) | What does all this say about neural networks? |
| [8. Errata and tightness](08-errata-and-tightness.ipynb) | What is false, and what could be sharper? |
| [9. Your own](09-your-own.ipynb) | What about your data, or your bound? |
"""
