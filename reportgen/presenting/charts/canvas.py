"""A sheet of matplotlib artists, placed in points from the bottom left.

The charts set out their own axes: matplotlib's take longer than the whole analysis, and cannot promise that no
label overlaps or is clipped.
"""

import io
import re
import unicodedata
import warnings
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

INK, MUTED, GRID = "#1b2430", "#5b6572", "#e3e6ea"
_POINTS = IdentityTransform()


@cache
def _font(size: float, bold: bool) -> FontProperties:
    path = files("reportgen.templates") / "fonts" / f"ReportSans-{'SemiBold' if bold else 'Regular'}.ttf"
    return FontProperties(
        family=["Report Sans", "sans-serif"], weight="bold" if bold else "normal", size=size, fname=str(path)
    )


@cache
def _advance(letter: str, bold: bool) -> float:
    font = get_font(_font(10, bold).get_file() or "")
    if not font.get_char_index(ord(letter)):  # the reader's own fonts will draw it
        return 0 if unicodedata.combining(letter) else 1.05 if unicodedata.east_asian_width(letter) in "WF" else 0.75
    return float(font.load_char(ord(letter), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM)


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(letter, bold) for letter in text)


def fitted(text: str, room: float, size: float, bold: bool = False, lines: int = 1) -> list[str]:
    """The text on so many lines, with its middle cut out if it must be."""
    if width_of(text, size, bold) <= room:
        return [text]
    fit = len(text[:200])
    while fit > 1 and width_of(text[:fit], size, bold) > room:
        fit -= 1
    if lines > 1:
        end = max(text.rfind(mark, fit // 2, fit) + 1 for mark in " _-/") or fit
        return [text[:end].rstrip(), *fitted(text[end:], room, size, bold, lines - 1)]
    while fit > 2 and width_of(cut := f"{text[: fit - fit // 2]}…{text[-(fit // 2) :]}", size, bold) > room:
        fit -= 1
    return [cut if fit > 2 else "…"]


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure((width / 72, height / 72), dpi=72, frameon=False)

    def line(
        self, points: Sequence[tuple[float, float]], color: str, width: float, dashes: Sequence[float] = ()
    ) -> None:
        xs, ys = zip(*points, strict=True)
        line = Line2D(xs, ys, linewidth=width, color=color, solid_capstyle="butt", transform=_POINTS, clip_on=False)
        if dashes:
            line.set_dashes(dashes)
        self.figure.add_artist(line)

    def box(self, left: float, right: float, middle: float, height: float, color: str, edge: str = "none") -> None:
        corner = (left, middle - height / 2)
        self.figure.add_artist(
            Rectangle(
                corner, right - left, height, fc=color, ec=edge, lw=0.7, zorder=2, transform=_POINTS, clip_on=False
            )
        )

    def dot(self, x: float, y: float, radius: float, color: str) -> None:
        self.figure.add_artist(
            Circle((x, y), radius, fc=color, ec="white", lw=0.6, zorder=3, transform=_POINTS, clip_on=False)
        )

    def text(
        self,
        x: float,
        middle: float,
        text: str,
        size: float,
        color: str = MUTED,
        align: Literal["left", "center", "right"] = "left",
        bold: bool = False,
    ) -> None:
        font, baseline = _font(size, bold), middle - 0.35 * size
        self.figure.add_artist(
            Text(
                x,
                baseline,
                text,
                color=color,
                ha=align,
                fontproperties=font,
                parse_math=False,
                transform=_POINTS,
                clip_on=False,
            )
        )

    def svg(self) -> str:
        """With no ids, groups or style sheet, so that any number of charts can stand in one page."""
        out = io.StringIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            FigureCanvasSVG(self.figure).print_svg(out, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))  # type: ignore[no-untyped-call]
        drawn = out.getvalue()
        width, height = self.figure.get_size_inches() * 72
        parts = re.findall(r"(?s)<path [^>]*>|<text .*?</text>", drawn)
        body = "".join(
            re.sub(r"(\.\d\d)\d+|\s(?=\s)", lambda found: found[1] or "", part) if part[1] == "p" else part
            for part in parts
        )
        body = re.sub(r'(<text [^>]*?) transform="rotate\(-?0 [^"]*"', r"\1", body)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" width="{width:g}pt" '
            f'height="{height:g}pt" stroke-linejoin="round">{body}</svg>'
        )
