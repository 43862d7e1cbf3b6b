"""HTML to a tagged PDF."""

import contextlib
import io

from reportgen.errors import MissingLibrary

INSTALL = (
    "report.pdf needs Pango. Install it with `apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` "
    "(Debian, Ubuntu) or `brew install pango` (macOS), or leave pdf out of --format."
)


try:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        import weasyprint
        from weasyprint.text.fonts import FontConfiguration
except OSError:
    weasyprint = None


def run(html: str) -> bytes:
    if weasyprint is None:
        raise MissingLibrary(INSTALL)
    fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
    return bytes(
        weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf(font_config=FontConfiguration(), pdf_tags=True)
    )
