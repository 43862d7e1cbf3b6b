"""Charts from the result's numbers, each with the table behind it."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from reportgen.errors import plain
from reportgen.presenting.blocks import Chart, Table
from reportgen.presenting.charts.specs import HALF, Axis, Lines, Series, Tone
from reportgen.presenting.figures import Shown, Unit, round_ticks
from reportgen.presenting.words import Words
from reportgen.result import Model

LABELLED = 6  # models; the others are drawn faintly
DRAWN = 20
TABLE_ROWS = 11
Maybes = Iterable[float | None]


@dataclass(frozen=True)
class Scale:
    title: str
    unit: Unit
    span: tuple[float, float] | None = None


def share(part: float | None, whole: float | None) -> float | None:
    return None if part is None or not whole else part / whole


def series(label: str, xs: Maybes, ys: Maybes, tone: Tone = "strong", dash: int = 0, dots: bool = False) -> Series:
    points = [(x, y) for x, y in zip(xs, ys, strict=True) if x is not None and y is not None]
    return Series(plain(label), list(dict.fromkeys(points)), tone, dash, dots)


def each_model(
    words: Words, read: Callable[[Model], tuple[Maybes, Maybes]], wide: bool = False, dots: bool = False
) -> list[Series]:
    """The recommended model has the one strong colour; the next few are told apart by their dashes."""
    found = []
    for place, name in enumerate(words.ranking[:DRAWN]):
        xs, ys = read(words.result.models[name])
        if place < LABELLED:
            tone: Tone = "strong" if not place else "dark" if place % 2 else "grey"
            found.append(
                series(words.short(name, 30 if wide else 16), xs, ys, tone, max(place - 1, 0), dots and not place)
            )
        else:
            found.append(
                series(f"{min(len(words.ranking), DRAWN) - LABELLED} more" * (place == LABELLED), xs, ys, "light")
            )
    return found


def axis(words: Words, scale: Scale, values: Sequence[float], count: int) -> Axis:
    low, high = scale.span or (min(values, default=0), max(values, default=1))
    ticks = round_ticks(low, high, count)
    labelled = [(tick, str(words.figures.tick(tick, ticks[1] - ticks[0], scale.unit))) for tick in ticks]
    return Axis(labelled, plain(scale.title))


def shown(words: Words, value: float | None, unit: Unit) -> Shown:
    figures = words.figures
    return (
        figures.money(value)
        if unit == "money"
        else figures.percent(value, 1)
        if unit == "percent"
        else figures.brief(value)
    )


def line_chart(
    words: Words,
    title: str,
    x: Scale,
    y: Scale,
    lines: list[Series],
    width: float = HALF,
    mark: tuple[float, float] | None = None,
    rule: tuple[float, str] | None = None,
) -> Chart:
    xs, ys = ([point[side] for line in lines for point in line.points] for side in (0, 1))
    spec = Lines(
        axis(words, x, xs, 4 if width == HALF else 10), axis(words, y, ys, 5), lines, width, mark=mark, rule=rule
    )
    named = [line for line in lines if line.label and line.points and line.tone not in ("naive", "light")]
    return Chart(title, y.title, spec, _behind(words, title, x, y, named))


def _behind(words: Words, title: str, x: Scale, y: Scale, lines: list[Series]) -> Table:
    """Each line at some of the first one's points."""
    ordered = [sorted(line.points) for line in lines]
    across = sorted({point[0] for point in ordered[0]}) if ordered else []
    if len(across) > TABLE_ROWS:
        wanted = (across[0] + (across[-1] - across[0]) * place / (TABLE_ROWS - 1) for place in range(TABLE_ROWS))
        across = sorted({across[min(bisect_left(across, value - 1e-9), len(across) - 1)] for value in wanted})
    rows = [
        [shown(words, value, x.unit), *(shown(words, _height(points, value), y.unit) for points in ordered)]
        for value in across
    ]
    return Table(title, [x.title, *(line.label for line in lines)], rows, left=0)


def _height(points: list[tuple[float, float]], x: float) -> float | None:
    place = bisect_left(points, (x + 1e-12 * abs(x), float("inf")))
    if not place:
        return None
    (x0, y0), (x1, y1) = points[place - 1], points[min(place, len(points) - 1)]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0) if x1 > x0 else y0 if x - x0 <= 1e-9 * abs(x) else None
