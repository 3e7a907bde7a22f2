# %% [markdown]
r"""
# 8. Errata and tightness

A check is worth what it can reject. This chapter shows the statements that ours did reject, and then
measures how small an error they would have caught in the rest.
"""

# %% tags=["hide-input"]
import sgdcheck

results = sgdcheck.Results()

# %% [markdown]
r"""
## What needs a repair

{% set kinds = errata | map("kind") | list %}
We found {{ kinds.count("false") }} statements that are false as printed, {{ kinds.count("gap") }} gap in a proof, and {{ kinds.count("slip") }} slips of wording or typesetting.
Each has a short repair, and none affects either text's conclusions. We worked from conversions of both texts, and leave out the misprints that a
conversion may have made.

Each section uses the symbols of its theorem's chapter. In the counterexamples, `last` is the number of updates $T$, and `share` is $\epsilon/\epsilon_0$.

### Theorem 1's step size

{{ show.erratum(result["sgd-constant-step-printed"], result) }}
"""

# %%
results.show_figure("sgd-constant-step-printed")

# %% [markdown]
r"""
### Theorem 2's limit on the denominator

{{ show.erratum(result["adagrad-bmax-printed"], result) }}
"""

# %%
results.show_figure("adagrad-bmax-printed")

# %% [markdown]
r"""
### From Theorem 1 to Corollary 1.1

{{ show.erratum(result["sgd-tuned-step-proof"], result) }}
"""

# %%
results.show_figure("sgd-tuned-step-proof")

# %% [markdown]
r"""
### Slips

These are slips of wording or typesetting. [The errata page](../docs/errata.md#slips) gives each one's counterexample and figure.

{% for claim in errata if claim | kind == "slip" %}
**{{ show.place(claim) }}.**
{{ show.quote(claim) }}{{ claim.erratum.printed }} *Repair:* {{ claim.erratum.correction }}

{% endfor %}

### A variant of ours

One more statement is refuted, but it is no erratum: we made it up, to show why a hypothesis is needed.

{{ result["ghadimi-lan-printed"].says }} {{ result["ghadimi-lan-printed"].credit }}

{{ show.finding(result["ghadimi-lan-printed"]) }}
"""

# %%
results.show_figure("ghadimi-lan-printed")

# %% [markdown]
r"""
## How tight are the true bounds?

A bound's *tightness* is the largest ratio of measurement to bound that we found. Most bounds are equations at the start, so the
first updates do not count. A tightness near 1 means that the bound as a whole cannot be lowered, though
one of its terms may be.

A low tightness does not show that a bound is loose, since a problem that we have not tried may come closer.
Theorem 1's floor is an example. The search reaches less than two thirds of it, but [the cones](../docs/problems.md#cones), which were built for the purpose, reach over nine tenths in simulation.
Nor is the gap to real data a flaw. It is the price of covering every problem with the same constants.
"""

# %%
results.show_figure("tightness")

# %% [markdown]
r"""
## Would we notice a wrong constant?

We damage each true bound mechanically: shrink a constant, drop a term, improve an exponent, loosen a
hypothesis. Then we try to refute that *mutant* as we would any claim. One that is refuted, or *killed*, marks a part of
the bound that is needed, and that the check can see.

{% set mutants = result.values() | selectattr("mutants", "defined") | map(attribute="mutants") | sum(start=[]) %}
Of the {{ mutants | length }} mutants, {{ mutants | selectattr("killed") | list | length }} are killed, and {{ mutants | selectattr("status", "eq", "proved") | list | length }} are true: they follow from
[a certificate](../docs/proofs.md) or from a sharper bound that we prove below. The other {{ mutants | selectattr("status", "eq", "open") | list | length }} are *open*. Each of those is a better theorem or a blind spot of the search.
[The table of mutants](../figures/audit.csv) gives the closest that any case came to each, and [the method](../docs/method.md#what-survives) sorts them.

### Sharper bounds that the survivors led to

{% call show.fold("Theorem 2 has one bound for both cases") %}
[Chapter 4](04-batch-adagrad.ipynb) gives $b_T\leq\Phi(b_0)+\Delta/\eta$ from any $b_0$. The squared gradients add up to $b_T^2-b_0^2$, so the least
is at most that over $T$.
{% endcall %}

{% call show.fold("Case 1 of Theorem 2 holds with the factor 2/3") %}
The function $F+L\|w\|^2/2$ is convex and $2L$-smooth, so it lies above each tangent by at least the squared change of its gradient
over $4L$ (Nesterov, Theorem 2.1.5). Let a step of size $h\leq1/L$ take the gradient of $F$ from $u$ to $v$. By that inequality $F$ falls by at least

$$\frac{1-hL}{4L}\|u-v\|^2+\frac h4\left((3-hL)\|u\|^2+\|v\|^2\right),$$

and so by $3h/4$ times the lesser of the two squared gradients. Chapter 4 gives $h\geq\eta/(b_0+\Delta/\eta)$.
After $T-1$ updates the least squared gradient is therefore at most $4\Delta(b_0+\Delta/\eta)/(3\eta(T-1))$.
{% endcall %}

{% call show.fold("Importance sampling needs neither factor of 2") %}
Theorem 1 holds for it with $\bar L$ in the place of $L$. Split a component's gradient into its value $v$ at the minimiser and the rest $u$. Then

$$\|u+v\|^2\leq(1+\bar L/L_i)\|u\|^2+(1+L_i/\bar L)\|v\|^2.$$

In the second moment the component has the weight $2/(1+L_i/\bar L)$, which turns the right side into
$2\bar L\|u\|^2/L_i+2\|v\|^2$. Co-coercivity now gives line 3 of [Theorem 1's proof](03-steps.ipynb) with $\bar L$, and the other lines stand.
{% endcall %}

{% call show.fold("Ghadimi and Lan's bound can lose a factor in either term") %}
It holds with $L+\Delta$ for $L+2\Delta$. It also holds with no $\delta$ in its first term.

If $\eta=1/L$, the descent lemma's term that is linear in the noise cancels.
So on every path the mean squared gradient is at most $2L\Delta/T$ plus the mean squared noise, whose expectation is at most $\sigma^2\leq L\sigma/\sqrt T$.

If $\eta<1/L$, summing line 1 of
[their proof](05-stochastic-adagrad.ipynb) bounds the expected minimum by $(L+2\Delta)\sigma/((2-\eta L)\sqrt T)$. That is at most $L\Delta/T+(L+\Delta)\sigma/\sqrt T$, since $2/(2-\eta L)\leq1+\eta L$.

In either case Markov's inequality gives both forms.
{% endcall %}

{% call show.fold("Corollary 1.1 needs no condition on its target") %}
For $\epsilon>\epsilon_0$ it prescribes no update, and the start is within the target.
{% endcall %}

{% call show.fold("Proposition 1.1 holds with the factor 39/50") %}
Let $z=1/(2(1-\eta_JL))$, which lies between $1/2$ and $1$. Level $J$ starts from at most
$2\epsilon_J$, and shrinks that by a factor $q\leq\exp(-1/z)\leq z/e$. Its floor is $(1-z)\epsilon_J$, and counts with the weight $1-q$. So it ends at no more than
$(1-z+z(1+z)/e)\,\epsilon_J$, which is convex in $z$, and below $39\epsilon_J/50$ at both ends.
{% endcall %}

### How much room is there in each constant?

For Theorem 1, the table gives the smallest factor on each bracketed part that no case refutes. On a hypothesis, the factor divides its limit. A factor of 1 is sharp.
"""

# %% tags=["hide-input"]
constants = results.table("constants")
parts = constants.query("claim == 'sgd-constant-step'")
results.show_table(parts.drop(columns="claim"))

# %% [markdown]
r"""
## Try it

Ask for a constant instead of guessing it. How large must the floor of Theorem 1 be? The answer is what the
cases tried need, and other problems may need more.
"""

# %%
question = sgdcheck.bound(
    "sgd-constant-step",
    "(1 - eta*mu)**t * eps0 + C*eta*sigma2/mu",
    when="eta <= 1/(2*L)",
    free="C",
)
sgdcheck.judge(question, scale="quick", seed=0)

# %% [markdown]
r"""
**Exercise.** Could a harder problem need a much larger `C`?

{% call show.fold("Answer") %}
No. For these step sizes $1-\eta L\geq1/2$, so Theorem 1 shows that 2 is enough. Quadratics need at most 2/3, the [two hinges](../docs/problems.md#two-hinges) need more than 1,
and the simulated cones need the most.
{% endcall %}
"""
