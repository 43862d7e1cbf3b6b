"""What a document is made of. All of it is text by now; templates only lay it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from reportgen.presenting.charts.specs import Bars, Lines


@dataclass(frozen=True)
class Branding:
    logo: str | None = None  # a data: address
    templates: str | None = None  # a folder


@dataclass(frozen=True)
class Text:
    kind: ClassVar = "text"
    text: str


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    strong: Sequence[int] = ()  # the rows that stand out
    left: int = 1  # how many columns hold words
    footnote: str = ""
    sheet: str = ""  # its name in the workbook

    @cached_property
    def crowded(self) -> bool:
        """Whether the figures, which never wrap, need a smaller type to fit the page."""
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        return sum(max(width, 7) + 2 for width in widths[self.left :]) + 20 * bool(self.left) > 104


@dataclass
class Chart:
    kind: ClassVar = "chart"
    title: str
    caption: str
    spec: Bars | Lines
    table: Table
    svg: str = ""


@dataclass(frozen=True)
class Pair:
    kind: ClassVar = "pair"
    charts: Sequence[Chart]


Block = Text | Bullets | Table | Chart | Pair


@dataclass(frozen=True)
class Section:
    name: str
    label: str
    heading: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class KeyFigure:
    value: str
    label: str


@dataclass(frozen=True)
class PageOne:
    dateline: str
    headline: str
    lead: str
    range: str
    follow: str
    figures: list[KeyFigure]
    chart: Chart
    facts: list[KeyFigure]
    warnings: list[str]
    commentary: str


@dataclass(frozen=True)
class Document:
    title: str
    page_one: PageOne
    sections: list[Section] = field(default_factory=list)

    def blocks(self) -> Iterator[Block]:
        yield self.page_one.chart
        for section in self.sections:
            for block in section.blocks:
                yield from block.charts if isinstance(block, Pair) else [block]

    def charts(self) -> list[Chart]:
        return [block for block in self.blocks() if isinstance(block, Chart)]
