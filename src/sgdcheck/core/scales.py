"""How much evidence a run gathers, from least to most."""

from typing import Literal, TypeAlias, get_args

Scale: TypeAlias = Literal["quick", "default", "thorough"]
SCALES: tuple[str, ...] = get_args(Scale)
