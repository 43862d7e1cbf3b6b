"""The document as HTML: one file for the screen, or the source of the PDF."""

import base64
import re
from importlib.resources import files
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from reportgen.errors import InputError, plain
from reportgen.presenting.blocks import Branding, Document
from reportgen.presenting.explorer import explorer_data, what_if_inputs, what_if_terms
from reportgen.presenting.sections.method import inputs
from reportgen.presenting.words import Words

ASSETS = files("reportgen.templates")
ENTRY, BASE = "report.html", "base.html"


def data_address(content: bytes | str, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content.encode() if isinstance(content, str) else content).decode()}"


def _font(weight: str, extension: str) -> str:
    return data_address((ASSETS / "fonts" / f"ReportSans-{weight}.{extension}").read_bytes(), f"font/{extension}")


def _unbroken(text: str) -> Markup:
    """A line that ended on a minus sign would turn a loss into a gain."""
    return Markup(re.sub(r"−\S+", r'<span class="whole">\g<0></span>', str(escape(plain(text)))))


def _finalize(value: Any) -> Any:
    return plain(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


class Pages:
    """Loading compiles the templates, which can be done while the charts are drawn."""

    def __init__(self, branding: Branding) -> None:
        self.branding = branding
        loader = jinja2.FileSystemLoader([*filter(None, [branding.templates]), str(ASSETS)])
        engine = SandboxedEnvironment if branding.templates else jinja2.Environment
        self.engine = engine(
            loader=loader,
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=_finalize,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.engine.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self.engine.globals |= {
            "font": _font,
            "asset": lambda name: (ASSETS / re.sub(r"[^\w.]", "", name)).read_text("utf-8"),
        }
        self.engine.filters |= {"data_address": data_address, "unbroken": _unbroken}
        for name in (BASE, "blocks.html"):
            self._guarded(self.engine.get_template, name)

    def render(self, document: Document, words: Words, screen: bool) -> str:
        explore = screen and (not words.style.sections or "analyst" in words.style.sections)
        variables = {
            "document": document,
            "page": document.page_one,
            "result": words.result,
            "figures": words.figures,
            "style": words.style,
            "logo": self.branding.logo,
            "screen": screen,
            "explorer": explore
            and {"data": explorer_data(words), "inputs": what_if_inputs(words), "terms": what_if_terms(words)},
            "words": words,
            "inputs": inputs(words.result),
        }
        return str(self._guarded(lambda: self.engine.get_template(ENTRY).render(variables)))

    def _guarded(self, work: Any, *arguments: Any) -> Any:
        try:
            return work(*arguments)
        except Exception as error:  # a user's template can raise anything
            if not self.branding.templates:
                raise
            line = f", {error.name} line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
            raise InputError(
                f"report.templates{line}: {error}. docs/report.md lists the blocks and variables."
            ) from None
