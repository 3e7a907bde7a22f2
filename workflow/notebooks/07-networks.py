# %% [markdown]
r"""
# 7. Networks

A network's loss is not convex, so why should the theory of least squares say anything about it? The
paper's answer is that a wide network is nearly a linear model. First we need its gradient.

## Backpropagation

The chain rule, applied from the output backwards, gives every partial derivative for about the cost of
a second forward pass. We compare it with finite differences of a forward pass that was written
separately. With no hidden layer it is the gradient of Adaline, or of polynomial regression.
"""

# %%
import sgdcheck

results = sgdcheck.Results()
results.show("backpropagation")

# %% [markdown]
r"""
## The kernel regime

Let $J$ be the Jacobian of the predictions in the weights. To first order, an update multiplies the
residuals by $I-\eta K$, where $K=JJ^\top/n$ is the *tangent kernel*. If $K$ stayed as it began, this would
be least squares. In a wide network many weights share the work, so each moves very little, and $K$
nearly does stay. Look for lines that fall with the width, and for a loss that falls in a straight line.
"""

# %%
results.show("wide-network-linear")

# %% [markdown]
r"""
The paper calls such a loss locally strongly convex. It [cannot be](08-errata-and-tightness.ipynb): with
more weights than rows, there are directions in which no prediction changes. But a linear rate needs
less. The squared gradient is $r^\top Kr/n$ for the residuals $r$, so as long as $K$ stays positive
definite, a large loss means a large gradient. That is the Polyak-Łojasiewicz inequality.
"""

# %%
results.show("wide-network-pl")

# %% [markdown]
r"""
## Do stages help?

If networks are nearly least squares, halving the step should help them as it did in
[chapter 3](03-steps.ipynb). We give both kinds of schedule the same grid of first steps. Stages help
once a run has reached its floor, and this short run of a small network has barely done so. The test
can neither confirm the remark nor refute it.
"""

# %%
results.show("network-piecewise")

# %% [markdown]
r"""
## Try it

Train one hidden layer on ten points, beside the linear model that is its tangent at the start. Each
solid line should approach its dashed one as the width grows. Does it still, with `scale = 10`, when
the network has further to go?
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

widths, scale, updates = [8, 64, 2048], 2.0, 300

rng = np.random.default_rng(0)
X, y = rng.standard_normal((10, 20)) / np.sqrt(20), scale * rng.standard_normal(10)
for width in widths:
    W, a = rng.standard_normal((20, width)), rng.choice([-1, 1], width) / np.sqrt(width)
    gates = (1 - np.tanh(X @ W) ** 2) * a
    kernel = (X @ X.T) * (gates @ gates.T)
    eta = 0.05 / np.linalg.eigvalsh(kernel)[-1]
    linear, losses = np.tanh(X @ W) @ a - y, []
    for _ in range(updates):
        hidden = np.tanh(X @ W)
        residuals = hidden @ a - y
        losses.append([np.mean(residuals**2) / 2, np.mean(linear**2) / 2])
        W -= eta * X.T @ (residuals[:, None] * (1 - hidden**2) * a)
        linear -= eta * kernel @ linear
    real, tangent = np.transpose(losses)
    (line,) = plt.semilogy(real, label=f"width {width}")
    plt.semilogy(tangent, "--", color=line.get_color())
plt.gca().set(xlabel="updates", ylabel="loss; dashed for the tangent model")
plt.legend()
plt.show()
