"""The errors that a user can act on. Each says what is wrong, where, and what to do."""

import re
from collections.abc import Iterable


class ReportgenError(Exception):
    """Something outside the input stopped the run: no room, no Pango."""

    exit_status = 1


class MissingLibrary(ReportgenError):
    """One format cannot be made on this machine."""


class InputError(ReportgenError, ValueError):
    """The data or the settings cannot give a right report."""

    exit_status = 2


def plain(text: str) -> str:
    """Without the characters that steer a terminal, reorder text or break XML."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def quoted(names: Iterable[object], most: int = 12) -> str:
    """A short list of the user's own names, for a message."""
    texts = [str(name) for name in names]
    shown = ", ".join(f'"{text[:80]}"' for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The nearest known name, or else the choices."""
    import difflib

    by_case = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(wrong.casefold(), by_case, n=1)
    return f'Did you mean "{by_case[nearest[0]]}"?' if nearest else f"Choose from {quoted(by_case.values(), 20)}."
