"""Numbers as people write them: 1.234,5 or $1,234.50, 90% or (12)."""

import contextlib
import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", ".", "?", "-", "\\n")
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪₫฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|INR|CNY|BRL|kr\.?|zł|Kč)"
_SPACE = "[ \u00a0\u202f\u2009]"
_GAPS = " \u00a0\u202f\u2009'’"
_UNDRESS = (  # valid for both Python's and Arrow's regular expressions, with the bytes that show a need for each
    (r"""^(?:'|=?")|"$""", "", b"'\""),
    ("[−–]", "-", b"\xe2"),
    (f"{_SPACE}*{_CURRENCY}{_SPACE}*", "", b"$UEGCJASNDPIBkzK\xc2\xe0\xe2"),
    (r"^\((.*)\)$", r"-\1", b"("),
    (r"^(.*\d)-$", r"-\1", b"-"),
    (f"{_SPACE}+%$", "%", b" \xc2\xe2"),
)


def _grouping(decimal: str) -> str:
    return "," if decimal == "." else "."


def _written(decimal: str) -> str:
    group = re.escape(_grouping(decimal))
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d{{1,3}}(?:[{_GAPS}]\d{{3}})+"
    point = re.escape(decimal)
    return rf"^[+-]?(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?$"


_WRITTEN = {decimal: _written(decimal) for decimal in ".,"}


class Unreadable(Exception):
    def __init__(self, row: int, reason: str) -> None:
        self.row, self.reason = row, reason


def readings(cell: str) -> dict[str, float]:
    """A cell's value under each decimal mark that it fits."""
    cell = cell.strip()
    if not cell.isascii() or not cell.replace(".", "").isdigit():
        for pattern, replacement, _ in _UNDRESS:
            cell = re.sub(pattern, replacement, cell)
        cell = cell.replace("%", "e-2")
    return {
        decimal: float(re.sub(rf"[^\deE+\-{decimal}]", "", cell).replace(",", "."))
        for decimal, pattern in _WRITTEN.items()
        if re.match(pattern, cell)
    }


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell leaves no doubt of."""
    return {mark for cell in cells if len(found := readings(cell)) == 1 for mark in found}


def _bytes_in(cells: pa.ChunkedArray) -> set[int]:
    buffers = (chunk.buffers()[2] for chunk in cells.chunks)
    counts = sum((np.bincount(np.frombuffer(each, np.uint8), minlength=256) for each in buffers if each), np.zeros(256))
    return set(np.flatnonzero(counts).tolist())


def parse(cells: pa.ChunkedArray, usual: str | None, fixed: bool) -> pa.ChunkedArray:
    """Text as floats. `usual` is the file's decimal mark, for a column that fits both; `fixed` allows no other."""
    import pyarrow.compute as pc

    cells = pc.utf8_trim_whitespace(cells)
    missing = pc.is_in(pc.ascii_lower(cells), pa.array(MISSING))
    cells = pc.if_else(missing, None, cells) if pc.any(missing).as_py() else cells
    present = _bytes_in(cells)
    for pattern, replacement, signs in _UNDRESS:
        if present & set(signs):
            if _CURRENCY in pattern:
                _refuse_two_currencies(cells)
            cells = pc.replace_substring_regex(cells, pattern, replacement)
    cells = pc.replace_substring(cells, "%", "e-2") if ord("%") in present else cells
    if usual and not present & set(b" '\xc2\xe2" + _grouping(usual).encode()):  # plain by now, most likely
        with contextlib.suppress(pa.ArrowInvalid):
            return (cells if usual == "." else pc.replace_substring(cells, ",", ".")).cast(pa.float64())
    bare = pc.replace_substring_regex(cells, rf"^\+|[{_GAPS}{_grouping(_decimal_of(cells, usual, fixed))}]", "")
    return pc.replace_substring(bare, ",", ".").cast(pa.float64())


def _refuse_two_currencies(cells: pa.ChunkedArray) -> None:
    import pyarrow.compute as pc

    signs = pc.struct_field(pc.extract_regex(cells, f"(?P<sign>{_CURRENCY})"), "sign")
    if len(kinds := pc.unique(signs.drop_null())) > 1:
        raise Unreadable(pc.index(signs, kinds[1]).as_py(), "is in another currency than the rows above")


def _decimal_of(cells: pa.ChunkedArray, usual: str | None, fixed: bool) -> str:
    import pyarrow.compute as pc

    marks = [usual] if fixed and usual else list(_WRITTEN)
    fits = {mark: pc.match_substring_regex(cells, _WRITTEN[mark]).fill_null(True) for mark in marks}
    whole = [mark for mark in marks if pc.all(fits[mark], min_count=0).as_py()]
    if not whole:
        likelier = max(marks, key=lambda mark: (pc.sum(fits[mark]).as_py(), mark == usual))
        raise Unreadable(pc.index(fits[likelier], False).as_py(), "is not a number, or not written like the others")
    if len(whole) > 1 and usual is None:
        row = pc.index(pc.match_substring_regex(cells, "[.,]"), True).as_py()
        if row >= 0:
            raise Unreadable(row, 'may have a decimal or a thousands mark: set decimal = "." or "," (--decimal)')
    return usual if usual and usual in whole else whole[0]
