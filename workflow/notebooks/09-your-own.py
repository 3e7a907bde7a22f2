# %% [markdown]
r"""
# 9. Your own data and your own bound

The same checks run on your problems and your conjectures. Everything here also works from the command
line: see [own data](../docs/own-data.md) and [own claims](../docs/own-claims.md).

## What are my constants?

We make a table whose columns have very different units, as real tables do. Replace it with
`pd.read_csv(...)`, or with arrays or a sparse matrix.
"""

# %%
import numpy as np
import pandas as pd

import sgdcheck

rng = np.random.default_rng(0)
flats = pd.DataFrame(
    {
        "area": rng.normal(70, 20, 500),
        "floor": rng.integers(0, 9, 500),
        "built": rng.integers(1900, 2020, 500),
    }
)
flats["rent"] = 12 * flats["area"] + 15 * flats["floor"] + rng.normal(0, 80, 500)

options = {"target": "rent", "intercept": True}
found = [sgdcheck.constants(flats, standardize=choice, **options) for choice in (False, True)]
table = pd.DataFrame(found)[["L_max", "L_F", "mu", "sigma2", "eps0"]]
table.insert(0, "features", ["as given", "standardised"])
sgdcheck.Results.show_table(table.assign(**{"L/mu": table["L_max"] / table["mu"]}))

# %% [markdown]
r"""
These are the constants of [the tour](00-tour.ipynb). `L_max` is its $L$, the largest smoothness constant of a row, and `L_F` is that of their mean.
Theorem 1 needs about $L/\mu$ updates to make any progress in the slowest direction. The last column is
why standardising comes before any choice of schedule.

## Which schedule should I use?

`sgdcheck.check_data(flats, out="flats", standardize=True, **options)` judges every theorem on this
table, tunes and ranks the usual schedules, and writes a report. You can also race a few by hand.
"""

# %%
import matplotlib.pyplot as plt

problem, k = sgdcheck.problem(flats, standardize=True, **options), found[1]
candidates = {
    "constant": sgdcheck.sgd(0.1 / k["L_max"]),
    "1/t": sgdcheck.sgd(lambda t: 1 / (k["L_max"] + k["mu"] * t)),
    "1/t, reshuffled": sgdcheck.sgd(
        lambda t: 1 / (k["L_max"] + k["mu"] * t), sgdcheck.Reshuffled()
    ),
}
epochs = np.array([1, 2, 5, 10, 20, 50])
for name, method in candidates.items():
    records = sgdcheck.run(problem, method, k["n"] * epochs, record=["excess"], replicates=100)
    plt.loglog(epochs, records["excess"].mean(axis=1), "o-", label=name)
plt.gca().set(xlabel="epochs", ylabel="mean excess loss")
plt.legend()
plt.show()

# %% [markdown]
r"""
## Is my bound true?

A bound borrows the setting of a built-in claim: its method, its symbols and its class of
functions. Folklore says that the step size $c/(t+t_0)$ gives an error of order $1/t$. Does it, for every $c$?
"""

# %%
folklore = sgdcheck.bound(
    "sgd-constant-step",
    "max(t0*eps0, 4*c**2*sigma2)/(t + t0)",
    step="c/(t + t0)",
    only_when="eta <= 1/(2*L)",
)
outcome = sgdcheck.judge(folklore, scale="quick")
outcome

# %% [markdown]
r"""
This counterexample breaks the constant. For a small $c\mu$ the order fails too: without noise, a parabola's squared error
falls only like $t^{-2c\mu}$. `outcome.script` holds a program that reproduces the counterexample with NumPy alone.

**Exercise.** Which condition on $c$ saves the bound?

{% call show.fold("Answer") %}
The step sizes must be long enough to forget the start at the rate $1/t$. Add `when="c*mu >= 2"`, and the search finds no counterexample.
{% endcall %}

A true bound can come back [proved](../docs/proofs.md). This one is Theorem 3.1 of Gower and others (2019).
"""

# %%
gower = sgdcheck.bound(
    "sgd-constant-step", "(1 - eta*mu)**t*eps0 + 2*eta*sigma2/mu", when="eta <= 1/(2*L)"
)
outcome = sgdcheck.judge(gower, scale="quick")
outcome.verdict, outcome.evidence

# %% [markdown]
r"""
Display `outcome` to read the certificate. `outcome.proof` holds a program that checks it with SymPy alone.

## Is my method right?

A method is one short function, which reads like its algorithm box. This one clips each gradient to length
1. Clipping only ever shortens an update, so does it keep the bound of Theorem 1? The claim names its class of functions, and that is what is searched.
[The examples](../docs/own-claims.md#a-method-and-its-claim) do the same for Nesterov's method, SAGA, FISTA and others.
"""


# %%
@sgdcheck.algorithm
def clipped(s, f, i, eta):
    g = f.grad(s.w, i)
    s.w = s.w - eta * g / np.maximum(1, np.linalg.norm(g))


theorem_1 = sgdcheck.Results()["sgd-constant-step"]["statements"][0]
claim = sgdcheck.claim(
    "Clipped SGD obeys the bound of Theorem 1.",
    method=clipped,
    parameters={"eta": sgdcheck.Range(1e-3, 1)},
    on="smooth, strongly convex, finite sum",
    bound=theorem_1["bound"],
    when=theorem_1["when"],
)
sgdcheck.judge(claim, scale="quick")
