# %% [markdown]
r"""
# A ten-minute tour

Stochastic gradient descent minimises a mean, $F(w)=\frac1n\sum_i f_i(w)$, by looking at one term at
a time: draw $i$, and move to $w-\eta\nabla f_i(w)$. Its theory says how far the result is from the
minimiser, and how to choose the step $\eta$. We take that theory from two short texts,

- R. Ward, *Stochastic gradient descent: where optimization meets machine learning* (ICM 2022), and
- lecture 10 of S. Kale's *Optimization Methods for Machine Learning*, on projected SGD,

and put every statement in them to a test that it could fail. This notebook gives the findings. All
its formulas, verdicts and numbers are read from the pipeline's results.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
verdicts = results.table("verdicts")
results.show_table(verdicts.groupby("verdict").size().reset_index(name="statements"))

# %% [markdown]
r"""
*Holds* is evidence on the cases tried, never a proof. *Refuted* comes with a counterexample.
*Depends* is for a remark in prose that is true of some problems and not of others.
[The method](../docs/method.md) has the details.

## 1. Should the step fall?

A constant step must be short enough for the final accuracy from the very first update. A schedule
that starts long and shortens in stages need not be. In the lower row, follow Proposition 1.1's schedule
as the target falls: it starts far slower than the best constant step, and on every problem ends faster.
[The comparisons](../docs/comparisons.md) define each prescription and each rival.
"""

# %%
results.show("constant-against-piecewise")

# %% [markdown]
r"""
## 2. What if the smoothness is unknown?

Gradient descent with the step $\eta/b_0$ has a cliff: make $b_0$ a little too small, and it diverges.
AdaGrad starts from the same step, but adds each squared gradient to $b^2$, so that a step which is
too long shortens itself. Read each panel from right to left.
"""

# %%
results.show("gd-against-adagrad")

# %% [markdown]
r"""
## 3. And the noise?

With noisy gradients the right step depends on the noise $\sigma$ and on the horizon $T$. Ghadimi and
Lan's step knows both; AdaGrad knows neither. We compare them on the least squared gradient, which both
theorems bound. The middle row shows what not knowing costs, and the lower row what knowing wrongly does.
"""

# %%
results.show("tuned-against-adaptive")

# %% [markdown]
r"""
## 4. What is false as printed?

The main results stand, but two statements are false as printed. Here is the first. The search found
its counterexample and shrank it until you can check it by hand.
"""

# %%
results.show_erratum(results.errata()[0])

# %% [markdown]
r"""
## 5. Could these checks have failed?

On real data most bounds end so far above the run that a wrong constant would pass as well. So for each
bound we search for the problem that treats it worst. Where that problem comes close to the dashed
line, no smaller constant is possible.
"""

# %%
results.show("tightness")

# %% [markdown]
r"""
## Try it

Here is a tempting simplification of Ward's Theorem 1. Is it true? Then take the 2 out of
its rate, add the condition `when="eta <= 1/(2*L)"`, and run the cell again.
"""

# %%
guess = sgdcheck.bound("sgd-constant-step", "(1 - 2*eta*mu)**t * eps0 + eta*sigma2/mu")
sgdcheck.judge(guess, scale="quick")

# %% [markdown]
r"""
The chapters follow the texts: [noise](01-noise.ipynb), [Kaczmarz](02-kaczmarz.ipynb),
[steps](03-steps.ipynb), [batch AdaGrad](04-batch-adagrad.ipynb),
[stochastic AdaGrad](05-stochastic-adagrad.ipynb), [projected SGD](06-projected-sgd.ipynb) and
[networks](07-networks.ipynb). Then come the [errata](08-errata-and-tightness.ipynb), and
[your own data and bounds](09-your-own.ipynb).
"""
