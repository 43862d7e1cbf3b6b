"""From model scores and a profit matrix to an executive report."""

from typing import TYPE_CHECKING, Any

from reportgen.errors import InputError, ReportgenError
from reportgen.version import VERSION

if TYPE_CHECKING:
    from reportgen.api import Report, analyze, decide

__all__ = ["InputError", "Report", "ReportgenError", "analyze", "decide"]
__version__ = VERSION


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    from reportgen import api

    return getattr(api, name)
