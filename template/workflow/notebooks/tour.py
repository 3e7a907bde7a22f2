# %% [markdown]
r"""
# A tour

The build fills statements and verdicts in from its results, and then runs the code.

{{ show.judged(result["linear-to-a-floor"]) }}
"""

# %%
import sgdcheck

results = sgdcheck.Results()

# %%
results.show_figure("linear-to-a-floor")

# %% [markdown]
r"""
## An erratum

{{ show.erratum(result["linear-to-a-floor-printed"], result) }}
"""

# %%
results.show_figure("linear-to-a-floor-printed")
