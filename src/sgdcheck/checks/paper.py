"""What a paper declares beyond its claims: its `paper.toml`, and its figures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from sgdcheck.core.options import Strict


@dataclass(frozen=True)
class DeclaredFigure:
    """A function that draws a figure, with the figure's words. `figure` makes one."""

    id: str
    draw: Callable[..., Any]
    title: str
    caption: str
    table: Callable[[Any], Any] | None = None
    table_caption: str = ""

    def __call__(self, *measurements: Any) -> Any:
        return self.draw(*measurements)


def figure(
    id: str,
    *,
    title: str,
    caption: str,
    table: Callable[[Any], Any] | None = None,
    table_caption: str = "",
) -> Callable[[Callable[..., Any]], DeclaredFigure]:
    """Declare that a function in a paper's folder draws a figure of the gallery.

    The function returns a matplotlib figure, and is called in the house style. If the id is that of
    a claim, it replaces the default figure, and is given the claim's measurements as a data frame
    with a row for each point. Otherwise it takes no argument, and stands alone in its file's
    `CHAPTER`. Labelled artists get one legend, and what is drawn is written to `ID.csv`.

    The measurements have a column for each symbol, and these:

    - `case`, `problem`, `role`, `quantity` and `series` say what was measured.
    - `value` is what is judged, or else the mean of an expectation, or the median run.
    - `low` and `high` are the runs at 10% and 90%.
    - `bound` is NaN where the claim does not apply, and `violated` says where it fails.
    - `method`, `source` and `latex` name the method, the bound and the quantity.
    - `seed` is the build's, for `bundled_problem`.

    Parameters
    ----------
    id
        That of a claim, or a new one.
    title, caption
        The figure's one point, and what is drawn.
    table, table_caption
        A function from the measurements to a data frame to show as well, and what that holds.

    Examples
    --------
    >>> @sgdcheck.figure("my-theorem", title="The error falls", caption="SGD on the wine data.")
    ... def falling(table):
    ...     figure, (axes,) = sgdcheck.panels("wine")
    ...     sgdcheck.plot_runs(axes, table.query("problem == 'wine'"), "t")
    ...     return figure
    >>> falling(pd.DataFrame({"problem": "wine", "t": [1, 2], "value": [4, 3]})).axes[0].has_data()
    True
    """
    return lambda draw: DeclaredFigure(id, draw, title, caption, table, table_caption)


class Headline(Strict):
    """A numbered result, which gets a row in the README and leads the gallery."""

    title: str
    says: str = ""  # the result in words, if the claim's own are too technical for the README
    proof: str | None = None  # the id of its checked proof
    printed: str | None = None  # the id of the statement as printed, where that is false
    when: str = ""  # the repair, in a few words


class Overview(Strict):
    """One figure, made of a panel from each of several others."""

    heading: str
    caption: str
    problems: list[str]
    panels: dict[str, tuple[int, str]]  # by figure: which panel, and its new title
    series: dict[str, str]  # those to keep, and their new names


class Paper(Strict):
    name: str = Field(pattern=r"^\w[\w-]*$")  # of its folder
    title: str
    citation: str = ""
    note: str = ""  # opens its errata
    markdown: bool = False  # whether the words of its claims and figures are Markdown
    position: int = 1  # among the papers
    chapters: dict[str, str] = Field({})  # titles, by the names that its modules give as CHAPTER
    headlines: dict[str, Headline] = Field(
        {}
    )  # by claim; by default every claim without an erratum
    slips: list[tuple[str, str, str]] = Field([])  # where, as printed, and as meant
    coverage: dict[str, list[str] | str] = Field(
        {}
    )  # by item: its claims, or why there can be none
    overview: Overview | None = None
    figures: dict[str, list[str]] = Field({})  # by heading: the stems of those that rules draw

    @property
    def stems(self) -> list[str]:
        """The stems of the figures that it lists under headings of its own."""
        return [stem for listed in self.figures.values() for stem in listed]

    @property
    def ids(self) -> set[str]:
        """The ids of the claims and figures that it mentions."""
        checks = (ids for ids in self.coverage.values() if isinstance(ids, list))
        rows = (filter(None, (row.proof, row.printed)) for row in self.headlines.values())
        return set(self.headlines).union(
            *checks, *rows, self.overview.panels if self.overview else ()
        )
