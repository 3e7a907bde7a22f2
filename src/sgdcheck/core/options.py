"""What a user may say about a data set or a bound, whether in the config, in Python or as flags."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from sgdcheck.core.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
MOST_CATEGORIES = 100
MOST_OWN_STEPS = 12
MOST_WORK = 10**9
# One text may stand for a list of one.
Texts = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda given: (given,) if isinstance(given, str | float | int) else given),
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Preparation(Strict):
    """How a table becomes a problem. The data is changed only on request."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    target: str | None = Field(None, description="the column to predict (default: the last)")
    features: tuple[str, ...] | None = Field(
        None, description="the columns to predict it from, as A,B (default: all others)"
    )
    loss: Literal["squared", "logistic"] = Field("squared", description="the loss of one row")
    ridge: float = Field(0.0, ge=0, description="add ridge |w|^2/2 to the loss")
    intercept: bool = Field(False, description="add a constant feature, as the last weight")
    standardize: bool = Field(False, description="scale each feature to mean 0 and variance 1")
    center_target: bool = Field(
        False, description="subtract the target's mean, so that a ridge cannot shrink it"
    )
    totals: Literal["error", "drop", "keep"] = Field(
        "error", description="what to do with rows that look like totals or means of other rows"
    )
    missing: Literal["error", "drop", "mean"] = Field(
        "error", description="what to do with missing values"
    )
    text: Literal["error", "drop", "one-hot"] = Field(
        "error",
        description=f"what to do with text columns; one-hot takes {MOST_CATEGORIES} texts at most",
    )
    na: Texts | None = Field(
        None,
        description="the cells that stand for a missing value, as A,B; among text, no others do",
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="a table's decimal mark (default: a dot, unless dots separate thousands)"
    )
    thousands: Literal[",", ".", "'", "space"] | None = Field(
        None, description="what separates thousands in a table's numbers"
    )

    @property
    def decimal_mark(self) -> str:
        return self.decimal or ("," if self.thousands == "." else ".")

    @property
    def thousands_mark(self) -> str | None:
        return " " if self.thousands == "space" else self.thousands

    @model_validator(mode="after")
    def _marks_differ(self) -> Self:
        if self.decimal_mark == self.thousands:
            raise ValueError("one mark cannot be both --decimal and --thousands")
        return self

    @model_validator(mode="after")
    def _centres_no_classes(self) -> Self:
        if self.center_target and self.loss == "logistic":
            raise ValueError("--center-target is for the squared loss, since classes have no mean")
        return self


class Source(Preparation):
    """A file, and how to read it."""

    path: Path = Field(description="CSV, TSV, Excel, LIBSVM, Matrix Market, Parquet or NumPy")
    rhs: Path | None = Field(None, description="a file with the right-hand side of a matrix")
    format: Literal["csv", "xlsx", "libsvm", "mtx", "parquet", "npy", "npz"] | None = Field(
        None, description="the file's format (default: by its name)"
    )
    separator: str | None = Field(
        None, min_length=1, description="the character between a table's columns, or tab or space"
    )
    sheet: str | None = Field(None, description="a workbook's sheet, if several hold numbers")
    encoding: str = Field(
        "utf-8-sig", description="a text file's encoding, such as cp1252 or utf-16"
    )
    skip: int | None = Field(None, ge=0, description="how many lines stand above the data")
    footer: int = Field(0, ge=0, description="how many filled lines stand below the data")
    header: Literal["yes", "no", "two"] | None = Field(
        None, description="whether a table's first row holds names, or its first two are a header"
    )


class Trial(Strict):
    """What to try on a data set."""

    eps: float = Field(
        2**-10,
        gt=1e-10,
        lt=1,
        description="the target error, as a share of that of the start or of predicting the mean",
    )
    budget: int | None = Field(
        None,
        ge=10,
        description=(
            f"the updates of one run, which may touch at most {MOST_WORK:,} matrix entries "
            "(default: by the data's size)"
        ),
    )
    batch: int = Field(1, ge=1, le=4096, description="the batch size")
    step: Texts | None = Field(
        None,
        description=(
            "your own schedule, such as '1/(L + mu*t)'; repeat it to rank up to "
            f"{MOST_OWN_STEPS} of them"
        ),
    )

    @model_validator(mode="after")
    def _has_few_steps(self) -> Self:
        if len(self.step or ()) > MOST_OWN_STEPS:
            raise ValueError(f"--step may be given {MOST_OWN_STEPS} times at most")
        return self


class Dataset(Source, Trial):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")


class Conjecture(Strict):
    """A user's bound, in the experiment of a built-in claim."""

    like: str = Field(description="the id of the claim whose setting to use")
    bound: str = Field(description="your bound, in the symbols that `sgdcheck show` lists")
    when: tuple[str, ...] = Field((), description="add a hypothesis, such as 'eta <= 1/(2*L)'")
    only_when: tuple[str, ...] | None = Field(
        None, description="replace the claim's conditions on the parameters"
    )
    step: str | None = Field(None, description="replace the step size, such as 'c/(t + t0)'")
    quantity: str | None = Field(
        None, description="bound another quantity, such as excess or average-distance"
    )
    batch: int = Field(1, ge=1, le=10_000, description="the batch size")
    free: str | None = Field(
        None, description="find the smallest value of this constant that survives"
    )
    sense: Literal["expectation", "probability"] | None = Field(
        None,
        description=(
            "whether the bound holds in expectation, or with probability 1 - delta (default, "
            "where the setting has delta: the latter only if the bound or a condition uses it)"
        ),
    )

    @property
    def in_expectation(self) -> bool:
        """Of a bound in an experiment that has delta."""
        texts = " ".join((self.bound, *self.when, *(self.only_when or ())))
        return self.sense == "expectation" if self.sense else not re.search(r"\bdelta\b", texts)

    @property
    def changes(self) -> dict[str, Any]:
        """What the bound asks of the runs, as fields of their context."""
        asked = self.model_dump(include={"step", "quantity", "batch"})
        return asked | {"in_expectation": self.in_expectation, "is_paper": False}

    @model_validator(mode="after")
    def _free_is_a_name(self) -> Self:
        if self.free is not None and not self.free.isidentifier():
            raise ValueError("the free constant must be a name, such as C")
        return self


def validated(model: type[Model], given: object) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems = []
        for fault in error.errors():
            where = ".".join(str(part) for part in fault["loc"])
            what = "no such key" if fault["type"] == "extra_forbidden" else fault["msg"]
            shown = (
                ""
                if fault["type"] in ("missing", "extra_forbidden")
                else f" (got {fault['input']!r})"
            )
            problems.append(
                f"{where}: {what}{shown}" if where else what.removeprefix("Value error, ")
            )
        raise InputError("; ".join(problems)) from None
