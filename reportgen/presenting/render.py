"""A result in the formats that are asked for."""

from collections.abc import Collection
from dataclasses import dataclass

from reportgen.errors import MissingLibrary
from reportgen.presenting.blocks import Branding
from reportgen.presenting.helpers import CHARTS, PDF, Helpers
from reportgen.presenting.words import Words
from reportgen.result import Result


@dataclass(frozen=True)
class Rendered:
    contents: dict[str, bytes]
    failure: MissingLibrary | None  # the other formats are still there


def render(result: Result, formats: Collection[str], branding: Branding, helpers: Helpers) -> Rendered:
    contents, failure = {}, None
    if set(formats) != {"json"}:
        from reportgen.presenting.sections import compose

        words = Words(result)
        document = compose(words)
    pdf = None
    if {"html", "pdf"} & set(formats):
        charts = document.charts()
        drawn = helpers.submit(CHARTS, [chart.spec for chart in charts], words.style.color)
        from reportgen.presenting.formats.html import Pages

        pages = Pages(branding)
        for chart, svg in zip(charts, drawn(), strict=True):
            chart.svg = svg
        pdf = helpers.submit(PDF, pages.render(document, words, screen=False)) if "pdf" in formats else None
        if "html" in formats:
            contents["html"] = pages.render(document, words, screen=True).encode()
    if "json" in formats:
        contents["json"] = result.model_dump_json().encode() + b"\n"
    if "md" in formats:
        from reportgen.presenting.formats.markdown import markdown

        contents["md"] = markdown(words, document.page_one).encode()
    if "xlsx" in formats:
        from reportgen.presenting.formats.xlsx import workbook

        contents["xlsx"] = workbook(words, document)
    try:
        contents |= {"pdf": pdf()} if pdf else {}
    except MissingLibrary as error:
        failure = error
    return Rendered({f"report.{name}": contents[name] for name in formats if name in contents}, failure)
