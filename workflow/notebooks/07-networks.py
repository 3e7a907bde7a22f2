# %% [markdown]
r"""
# 7. Networks

A network's loss is not convex, so why should the theory of least squares say anything about it? The
paper's answer is that a wide network is nearly a linear model. It states no theorem here, so this chapter is a set of experiments.

A network with $m$ layers maps an input $z_0=x$ through

$$u_j=W_jz_{j-1}+c_j,\qquad z_j=\phi(u_j),\qquad h(x;w)=u_m,$$

where the *activation* $\phi$, such as $\max(u,0)$, acts on each coordinate, and $w$ gathers all $p$ weights in the $W_j$ and $c_j$. On $n$ rows, the residuals are
$r_i=h(x_i;w)-y_i$, and the loss is $F(w)=\|r\|^2/(2n)$.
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
## Backpropagation

For one row, let $d_j$ be the gradient of $r_i^2/2$ in $u_j$. The chain rule gives these from the output backwards, and with them every partial derivative:

$$d_m=r_i,\qquad d_{j-1}=\phi'(u_{j-1})\odot W_j^\top d_j,\qquad\nabla_{W_j}=d_jz_{j-1}^\top,\qquad\nabla_{c_j}=d_j,$$

where $\odot$ multiplies coordinate by coordinate. That costs about as much as a second forward pass. With one layer it is the gradient of least squares, which is the rule of Widrow and Hoff's Adaline.

{{ show.finding(result["backpropagation"]) }}
"""

# %%
results.show_figure("backpropagation")

# %% [markdown]
r"""
## The kernel regime

Let $J$ be the $n\times p$ Jacobian of the residuals in the weights, so that $\nabla F=J^\top r/n$. To first order in $\eta$, gradient descent changes the residuals by

$$r_{t+1}\approx r_t-\eta J\nabla F=(I-\eta\Theta)r_t,\qquad\Theta=JJ^\top/n.$$

This $\Theta$ is the *tangent kernel*. If it stayed as it began, the residuals would be those of a least-squares problem, the *linearised model*. In a wide network many weights
share the work, so each moves very little, and $\Theta$ nearly does stay. That needs the right start: each $W_j$ is standard Gaussian, and is divided by the root of its
number of inputs. We test only this *kernel regime*, and not the paper's open question.

{{ show.remark(result["wide-network-linear"]) }}
"""

# %%
results.show_figure("wide-network-linear")

# %% [markdown]
r"""
The paper calls such a loss locally strongly convex. It [cannot be](08-errata-and-tightness.ipynb) near a point that fits the data: there the Hessian is $J^\top J/n$, whose rank is
at most $n<p$. But a linear rate needs less. Let $\lambda$ be the least eigenvalue of $\Theta$. Then

$$\|\nabla F\|^2=\frac{r^\top\Theta r}{n}\geq\frac{\lambda\|r\|^2}{n}=2\lambda F,$$

which is the *Polyak-Łojasiewicz inequality*: a large loss means a large gradient. So as long as $\lambda$ keeps half of its first value $\lambda_0$, we have $\|\nabla F\|^2\geq\lambda_0F$.
Wherever $F$ is $L$-smooth and $\eta\leq1/L$, the [descent lemma](04-batch-adagrad.ipynb) then gives

$$F(w_{t+1})\leq F(w_t)-\frac\eta2\|\nabla F(w_t)\|^2\leq\Big(1-\frac{\eta\lambda_0}{2}\Big)F(w_t).$$

{{ show.finding(result["wide-network-pl"]) }}
"""

# %%
results.show_figure("wide-network-pl")

# %% [markdown]
r"""
### Try it

This trains one hidden layer of `width` units on ten points, beside its linearised model.
"""

# %%
width = 16
scale = 2.0

rng = np.random.default_rng(0)
X, y = rng.standard_normal((10, 20)) / np.sqrt(20), scale * rng.standard_normal(10)
W, a = rng.standard_normal((20, width)), rng.choice([-1, 1], width) / np.sqrt(width)
gates = (1 - np.tanh(X @ W) ** 2) * a
kernel = (X @ X.T) * (gates @ gates.T) / 10
eta, linear, losses = 0.05 / np.linalg.eigvalsh(kernel)[-1], np.tanh(X @ W) @ a - y, []
for _ in range(300):
    hidden = np.tanh(X @ W)
    r = hidden @ a - y
    losses.append([np.mean(r**2) / 2, np.mean(linear**2) / 2])
    W -= eta * X.T @ (r[:, None] * (1 - hidden**2) * a) / 10
    linear -= eta * kernel @ linear
plt.semilogy(np.array(losses)[:, 0], label="the network")
plt.semilogy(np.array(losses)[:, 1], color="grey", label="its linearised model")
plt.gca().set(xlabel="updates t", ylabel="loss")
plt.legend(**OUTSIDE)
plt.show()

# %% [markdown]
r"""
**Exercise 1.** The curves should meet as the network widens. Try `width = 2` and `width = 4096`.

{% call show.fold("Answer") %}
With two units the curves part early. With 4096 they lie on one another: each unit's weights move only by about $1/\sqrt{\mathrm{width}}$, so the kernel hardly changes.
{% endcall %}

**Exercise 2.** Larger targets give the weights further to go. Is `width = 4096; scale = 30` still wide?

{% call show.fold("Answer") %}
No, the curves part again. Each unit moves in proportion to $\mathrm{scale}/\sqrt{\mathrm{width}}$, so what counts as wide depends on the size of the targets.
{% endcall %}

## Do piecewise-constant step sizes help?

If networks are nearly least squares, halving the step size should help them as it did in [chapter 3](03-steps.ipynb). We give both schedules the same grid of first step sizes, which reaches beyond the best one on both sides.
Halving helps once a run has reached its noise floor, and this short run of a small network has barely done so. The test can neither confirm the remark nor refute it.

{{ show.remark(result["network-piecewise"]) }}
"""

# %%
results.show_figure("network-piecewise")
