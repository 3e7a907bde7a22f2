"""The part of a comparison that the config may change."""

from typing import Annotated, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from sgdcheck.core.options import Strict

T = TypeVar("T")

# One value, or several, of which each counts once.
Several = Annotated[
    tuple[T, ...],
    BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given]),
    Field(min_length=1),
    AfterValidator(lambda values: tuple(dict.fromkeys(values))),
]
Rising = Annotated[Several[T], AfterValidator(lambda values: tuple(sorted(values)))]


class Grid(Strict):
    """Its defaults are those of the committed figure. Each problem is run by a job of its own."""

    problems: Several[str]
