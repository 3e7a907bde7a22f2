"""Where a tightness counts. `bound` stands for the bound's value."""

# A bound on the least gradient says something only where it is below the first one.
INFORMATIVE = "bound < first"
# A search would make any slighter noise vanish.
NOISY = "sigma**2 >= first"
WITH_NOISE = (NOISY, INFORMATIVE)
NOISE_DOMINATES = "sigma2/(mu**2*eps) >= L/mu"


def dominant(term: str) -> str:
    """Return the condition under which a tightness is that of one term."""
    return f"{term} >= 0.99*bound"


def rate_and_floor(rate: str, floor: str, name: str = "floor") -> dict[str, tuple[str, ...]]:
    return {"rate": (dominant(rate), "bound <= eps0/2"), name: (dominant(floor),)}


def start_and_noise(start: str, noise: str) -> dict[str, tuple[str, ...]]:
    """Split a bound on the least gradient, whose terms fall like 1/T and 1/sqrt(T)."""
    return {
        "1/T term without noise": (dominant(start), "sigma <= 0", INFORMATIVE),
        "1/√T term": (dominant(noise), *WITH_NOISE),
        "with noise, vacuous or not": (NOISY,),
    }
