"""Specs to SVG."""

import threading
from collections.abc import Callable

import matplotlib
from matplotlib.colors import to_hex, to_rgb

from reportgen.presenting.charts.canvas import GRID, INK, MUTED, Canvas, fitted, width_of
from reportgen.presenting.charts.specs import FULL, Axis, Bars, Lines, Tone

SMALL = 7
LINES_HEIGHT = 150
_DASHES = ((), (4, 1.5), (1, 1.3), (6, 1.5, 1, 1.5), (2.2, 2.2))
_STYLED = (
    "figure.",
    "text.",
    "lines.",
    "patch.",
    "path.",
    "svg.",
    "font.",
)  # reset, whatever the user's own charts look like
_LOCK = threading.Lock()  # matplotlib is not thread-safe
Palette = dict[Tone, str]


def run(specs: list[Bars | Lines], color: str) -> list[str]:
    red, green, blue = (1 - 0.42 * (1 - part) for part in to_rgb(color))
    palette: Palette = {"strong": color, "soft": to_hex((red, green, blue)), "dark": "#3d4652", "grey": "#7d8794"}
    palette |= {"light": "#c9ced6", "naive": "#ffffff"}
    with _LOCK, matplotlib.rc_context():
        ours = {key: value for key, value in matplotlib.rcParamsDefault.items() if key.startswith(_STYLED)}
        matplotlib.rcParams.update(ours | {"svg.fonttype": "none"})
        return [(_bars(spec, palette) if isinstance(spec, Bars) else _lines(spec, palette)).svg() for spec in specs]


def _scale(axis: Axis, start: float, end: float) -> Callable[[float], float]:
    low, high = axis.span or (axis.ticks[0][0], axis.ticks[-1][0])
    return lambda value: start + (end - start) * min(max((value - low) / (high - low), 0), 1)


def _x_labels(canvas: Canvas, axis: Axis, x: Callable[[float], float], y: float, width: float) -> None:
    """As many as fit side by side."""
    widest = max(width_of(label, SMALL) for _, label in axis.ticks) + 5
    gap = x(axis.ticks[1][0]) - x(axis.ticks[0][0]) if len(axis.ticks) > 1 else widest
    for value, label in axis.ticks[:: int(widest // gap) + 1]:
        half = width_of(label, SMALL) / 2
        canvas.text(min(max(x(value), half), width - half), y, label, SMALL, align="center")


def _bars(spec: Bars, palette: Palette) -> Canvas:
    size, pitch, bottom = spec.size, spec.pitch, 14 + 11 * bool(spec.x.title)
    top = bottom + pitch * len(spec.bars)
    canvas = Canvas(FULL, top + (16 if spec.key else 2))
    lines = 2 if pitch >= 2.3 * size else 1
    room = min(max(width_of(bar.label, size, bar.bold) for bar in spec.bars) + 1, 185 if lines > 1 else 235)
    texts = max(width_of(bar.text, size, bar.bold) for bar in spec.bars)
    x = _scale(spec.x, room + 10, FULL - texts - 12)
    for value, _ in spec.x.ticks:
        canvas.line([(x(value), bottom), (x(value), top)], GRID, 0.5)
    _x_labels(canvas, spec.x, x, bottom - 8, FULL)
    if spec.x.title:
        canvas.text((room + FULL - texts) / 2, 5, spec.x.title, SMALL, align="center")
    for place, bar in enumerate(spec.bars):
        y, height = top - pitch * (place + 0.5), min(pitch * 0.62, 34)
        label = fitted(bar.label, room, size, bar.bold, lines)
        for number, line in enumerate(label):
            canvas.text(0, y + size * 1.12 * ((len(label) - 1) / 2 - number), line, size, INK, bold=bar.bold)
        for start, end, tone in bar.spans:
            canvas.box(x(start), x(end), y, height, palette[tone], palette["dark"] if tone == "naive" else "none")
        if bar.whisker:
            low, high = map(x, bar.whisker)
            canvas.line([(low, y), (high, y)], "white", 2.4)
            canvas.line([(low, y - 3), (low, y + 3), (low, y), (high, y), (high, y + 3), (high, y - 3)], INK, 0.9)
        if bar.text:
            canvas.text(FULL, y, bar.text, size, INK, "right", bar.bold)
    if spec.rule is not None:
        canvas.line([(x(spec.rule), bottom), (x(spec.rule), top)], INK, 0.7, (3, 2.5))
    left = room + 10
    for name, tone in spec.key:
        canvas.box(left, left + 7, top + 9, 7, palette[tone], palette["dark"] if tone == "naive" else "none")
        canvas.text(left + 10, top + 9, name, SMALL)
        left += width_of(name, SMALL) + 22
    return canvas


def _lines(spec: Lines, palette: Palette) -> Canvas:
    canvas, bottom, top = Canvas(spec.width, LINES_HEIGHT), 25, LINES_HEIGHT - (14 if spec.rule else 5)
    drawn = [series for series in spec.series if series.points]
    labelled = [series for series in drawn if series.label]
    room = min(
        max((width_of(each.label, SMALL, each.tone == "strong") for each in labelled), default=-11) + 1,
        spec.width * 0.29,
    )
    left, right = max(width_of(label, SMALL) for _, label in spec.y.ticks) + 5, spec.width - room - 18
    x, y = _scale(spec.x, left, right), _scale(spec.y, bottom, top)
    for value, label in spec.y.ticks:
        canvas.line([(left, y(value)), (right, y(value))], GRID if value else MUTED, 0.5)
        canvas.text(left - 4, y(value), label, SMALL, align="right")
    _x_labels(canvas, spec.x, x, bottom - 9, spec.width)
    title = fitted(spec.x.title, spec.width, SMALL)[0]
    canvas.text(max((left + right) / 2, width_of(title, SMALL) / 2), 4.5, title, SMALL, align="center")
    if spec.rule:
        at, half = x(spec.rule[0]), width_of(spec.rule[1], SMALL) / 2
        canvas.line([(at, bottom), (at, top + 3)], INK, 0.6, (3, 2.5))
        canvas.text(min(max(at, half), spec.width - half), top + 9, spec.rule[1], SMALL, INK, "center")

    def stroke(points: list[tuple[float, float]], tone: Tone, dash: int) -> None:
        color = palette["grey" if tone == "naive" else tone]
        canvas.line(points, color, {"strong": 1.8, "naive": 0.5}.get(tone, 0.9), _DASHES[dash % len(_DASHES)])

    for series in reversed(drawn):
        points = [(x(across), y(up)) for across, up in series.points]
        stroke(points, series.tone, series.dash)
        for across, up in points if series.dots else ():
            canvas.dot(across, up, 2.2, palette[series.tone])
    if spec.mark:
        canvas.dot(x(spec.mark[0]), y(spec.mark[1]), 3.6, palette["strong"])

    # Lines that end together are labelled in the order given, each beside a piece of its line.
    ends = [(round(y(max(each.points)[1])), -place) for place, each in enumerate(labelled)]
    order = sorted(range(len(labelled)), key=lambda place: ends[place])
    for place, height in zip(order, _spread([ends[place][0] for place in order], bottom, top), strict=True):
        series = labelled[place]
        strong = series.tone == "strong"
        stroke([(right + 3, height), (right + 15, height)], series.tone, series.dash)
        label = fitted(series.label, room, SMALL, strong)[0]
        canvas.text(right + 18, height, label, SMALL, INK if strong else MUTED, bold=strong)
    return canvas


def _spread(heights: list[int], low: float, high: float) -> list[float]:
    """Ascending heights, moved apart just enough for a line of text each."""
    gap, moved = SMALL + 2, [float(height) for height in heights]
    for place in range(len(moved)):
        moved[place] = max(moved[place], moved[place - 1] + gap if place else low)
    for place in reversed(range(len(moved))):
        moved[place] = min(moved[place], moved[place + 1] - gap if place + 1 < len(moved) else high)
    return moved
