"""What to draw, in plain values that can be sent to another process. Sizes are in points."""

from dataclasses import dataclass, field
from typing import Literal

FULL, HALF = 495, 238
Tone = Literal["strong", "soft", "dark", "grey", "light", "naive"]


@dataclass(frozen=True)
class Axis:
    ticks: list[tuple[float, str]]
    title: str = ""
    span: tuple[float, float] | None = None  # the first and last tick, unless given


@dataclass(frozen=True)
class Series:
    label: str
    points: list[tuple[float, float]]
    tone: Tone = "grey"
    dash: int = 0
    dots: bool = False


@dataclass(frozen=True)
class Lines:
    x: Axis
    y: Axis
    series: list[Series]
    width: float = HALF
    mark: tuple[float, float] | None = None
    rule: tuple[float, str] | None = None  # a labelled upright line


@dataclass(frozen=True)
class Bar:
    label: str
    spans: list[tuple[float, float, Tone]]
    text: str = ""
    whisker: tuple[float, float] | None = None
    bold: bool = False


@dataclass(frozen=True)
class Bars:
    x: Axis
    bars: list[Bar]
    pitch: float = 20
    rule: float | None = None
    key: list[tuple[str, Tone]] = field(default_factory=list)
    size: float = 8  # of the labels
