# %% [markdown]
r"""
# A ten-minute tour

Stochastic gradient descent (SGD) minimises a mean of $n$ functions, its *components*, by looking at one
at a time. From a start $w_0$, it draws an index $i_t$ at random and moves against that component's gradient:

$$F(w)=\frac1n\sum_{i=1}^nf_i(w),\qquad w_{t+1}=w_t-\eta\nabla f_{i_t}(w_t).$$

Its theory says how far $w_t$ is from a minimiser $w^*$, and how to choose the step size $\eta$. We take that
theory from two short texts,

- R. Ward, *Stochastic gradient descent: where optimization meets machine learning* (ICM 2022), and
- G. Singh's scribe note of lecture 10 of S. Kale's *Optimization Methods for Machine Learning*, on projected SGD.

These notebooks state each result, prove it, and measure how far its bound is from real runs. This one gives
the findings. Statements, verdicts and numbers are filled in from the pipeline's results; the code cells
are yours to change, and need no build.

| Symbol | Meaning |
|---|---|
| $L$ in sections 2 and 3 | the smoothness constant of the mean: $\Vert\nabla F(v)-\nabla F(w)\Vert\leq L\Vert v-w\Vert$ |
| $L$ in Theorem 1 (section 4 and the exercise) | the largest smoothness constant of a component $f_i$, which can be far larger; Ward uses one letter for both |
| $\mu$ | the strong convexity: $\langle\nabla F(v)-\nabla F(w),v-w\rangle\geq\mu\Vert v-w\Vert^2$ |
| $\sigma$ | the size of the gradient noise |
| $\epsilon_0$ | the squared distance from the start to the minimiser |
| $F^*$, $\Delta$ | the infimum of $F$, and the *excess loss* at the start, $F(w_0)-F^*$ |
| $T$ | the *horizon*: the number of updates in a run |

A *hitting time* is the number of updates until a target is first met. [The problems](../docs/problems.md)
that we run on have a page of their own.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
verdicts = results.table("verdicts")
results.show_table(verdicts.groupby("verdict").size().reset_index(name="statements"))

# %% [markdown]
r"""
A *case* is one problem with one choice of parameters. A few statements are *proved*, by [a certificate](../docs/proofs.md) that is checked exactly.
Otherwise *holds* is evidence on the cases tried, and *refuted*
comes with a counterexample. *Depends* is for a remark in prose that is true of some problems and not of others.
*Not-refuted* means that the runs are too few to decide, *vacuous* that the bound is no better than the start, and *not-applicable*
that a hypothesis fails. Where we test a remark by a criterion of our own, a case *meets* or *misses* it.
Evidence is *exact* where an expectation is computed, and *sampled* where it is estimated from runs.
A bound's *tightness* is the largest ratio of measurement to bound that we found, so 1 means that it is attained. For a
theorem about noise it counts runs with noise, and brackets give it for single terms of the bound.
[The method](../docs/method.md) has the rest.

## 1. Should the step size fall?

A constant step size must be short enough for the final accuracy from the very first update. A piecewise-constant
one may start long, and shorten on a fixed timetable. It never looks at the error: each level is long enough
to guarantee that the bound on the expected squared error halves. [Chapter 3](03-steps.ipynb) derives both.
Follow each error under its dashed bound, and the staircase of step sizes below.

{{ show.exhibit(result["constant-against-piecewise"]) }}
A constant step size does much better when it is [tuned](../docs/comparisons.md#piecewise-against-tuned). {{ show.exhibit(result["piecewise-against-tuned"]) }}
"""

# %%
results.show_figure("constant-against-piecewise")

# %% [markdown]
r"""
## 2. What if the smoothness is unknown?

Gradient descent (GD) with the step size $\eta/b_0$ has a cliff: make $b_0$ a little too small, and it diverges.
AdaGrad-Norm takes $\eta/b$, starts from $b=b_0$, and adds each squared gradient norm to $b^2$, so that a step size which is too long
shortens itself. [Chapter 4](04-batch-adagrad.ipynb) proves that it always recovers, though it can be much slower than a good fixed step size.
Read each panel from right to left. Here $L$ is the smoothness of $F$.

{{ show.exhibit(result["gd-against-adagrad"]) }}
That has [a price](../docs/comparisons.md#adagrad-against-tuned). {{ show.exhibit(result["adagrad-against-tuned"]) }}
"""

# %%
results.show_figure("gd-against-adagrad")

# %% [markdown]
r"""
## 3. And the noise?

With noisy gradients the right step size depends on $\sigma$ and on $T$. Ghadimi and Lan's knows both, and
AdaGrad-Norm knows neither, but has its own $\eta$ to choose. [Chapter 5](05-stochastic-adagrad.ipynb) bounds the least squared gradient norm of each.
The lower row shows how AdaGrad-Norm comes down to much the same step size by itself. The comparisons also show [what a wrong constant costs](../docs/comparisons.md#wrong-constants).

{{ show.exhibit(result["tuned-against-adaptive"]) }}
"""

# %%
results.show_figure("tuned-against-adaptive")

# %% [markdown]
r"""
## 4. What is false as printed?

{% set refuted = result.values() | selectattr("verdict", "defined") | selectattr("verdict", "eq", "refuted") | list %}
{% set kinds = errata | map("kind") | list %}
{% set variants = refuted | rejectattr("erratum") | list | length %}
The main results stand. Of the {{ refuted | length }} refuted statements in the first table, {{ kinds.count("false") }} are false as printed,
{{ kinds.count("gap") }} is a gap in a proof, and {{ kinds.count("slip") }} are slips of wording or typesetting.
{{ "We made up the other%s, to show why a hypothesis is needed." % ("s" * (variants > 1)) if variants }}

Here is the first false one. The search found its counterexample, and shrank it until you can check it by hand.
In Theorem 1, $L$ is the largest smoothness constant of a component, and no longer that of $F$.

{{ show.erratum(errata[0], result) }}
"""

# %%
results.show_figure("sgd-constant-step-printed")

# %% [markdown]
r"""
## 5. How loose are the bounds?

On real data most bounds end so far above the run that a wrong constant would pass as well. So for each
bound we search for the problem that treats it worst. Where that problem comes close to the dashed
line, no smaller constant is possible. Where it does not, the bound may be loose, or the search may have missed a harder problem.
The chapters show which line of the proof gives the room away on our cases.
"""

# %%
results.show_figure("tightness")

# %% [markdown]
r"""
## Try it

Here is a tempting simplification of Ward's Theorem 1, whose `L` is that of the components. Is it true? Then take the 2 out of
its rate, add the condition `when="eta <= 1/(2*L)"`, and run the cell again.
"""

# %%
guess = sgdcheck.bound("sgd-constant-step", "(1 - 2*eta*mu)**t * eps0 + eta*sigma2/mu")
sgdcheck.judge(guess, scale="quick")

# %% [markdown]
r"""
The chapters follow the texts: [noise](01-noise.ipynb), [Kaczmarz](02-kaczmarz.ipynb),
[step sizes](03-steps.ipynb), [batch AdaGrad](04-batch-adagrad.ipynb),
[stochastic AdaGrad](05-stochastic-adagrad.ipynb), [projected SGD](06-projected-sgd.ipynb) and
[networks](07-networks.ipynb). Then come the [errata](08-errata-and-tightness.ipynb), and
[your own data and bounds](09-your-own.ipynb).
"""
