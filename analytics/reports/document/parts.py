"""What a document is made of. Every writer takes a title and a list of these."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

if TYPE_CHECKING:
    import pandas as pd

    from oncohort.analytics.exports import Chart


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    text: str
    #: From 2, as the title is 1.
    level: int


@dataclass(frozen=True)
class Text:
    kind: Literal["paragraph", "note", "warning", "code"]
    text: str


@dataclass(frozen=True)
class Items:
    kind: ClassVar[str] = "items"
    texts: list[str]


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    caption: str
    columns: list[str]
    rows: list[list[str]]
    #: The table as it was given, and the unrounded one behind it. Both are for Excel.
    given: "pd.DataFrame"
    data: "pd.DataFrame | None"


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    caption: str
    chart: "Chart"


Part = Heading | Text | Items | Table | Figure
