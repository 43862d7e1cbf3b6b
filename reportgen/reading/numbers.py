"""Numbers as people write them: 1.234,5 or $1,234.50, 90% or (12)."""

import re
from collections.abc import Iterable

import pyarrow as pa

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", ".", "?", "-", "\\n")
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪₫฿¢]|USD|EUR|GBP|CHF|JPY|CAD|AUD|SEK|NOK|DKK|PLN|INR|CNY|BRL|kr\.?|zł|Kč)"
_SPACE = "[ \u00a0\u202f\u2009]"
_GAPS = " \u00a0\u202f\u2009'’"
_UNDRESS = (  # valid for both Python's and Arrow's regular expressions
    (r"""^(?:'|=?")|"$""", ""),
    ("[−–]", "-"),
    (f"{_SPACE}*{_CURRENCY}{_SPACE}*", ""),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
    (f"{_SPACE}*%$", "e-2"),
)


def _written(decimal: str) -> str:
    group = re.escape("," if decimal == "." else ".")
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
        for pattern, replacement in _UNDRESS:
            cell = re.sub(pattern, replacement, cell)
    return {
        decimal: float(re.sub(rf"[^\deE+\-{decimal}]", "", cell).replace(",", "."))
        for decimal, pattern in _WRITTEN.items()
        if re.match(pattern, cell)
    }


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell leaves no doubt of."""
    return {mark for cell in cells if len(found := readings(cell)) == 1 for mark in found}


def parse(cells: pa.ChunkedArray, usual: str | None, fixed: bool) -> pa.ChunkedArray:
    """Text as floats. `usual` is the file's decimal mark, for a column that fits both; `fixed` allows no other."""
    import pyarrow.compute as pc

    cells = pc.utf8_trim_whitespace(cells)
    cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING)), None, cells)
    for pattern, replacement in (("", ""), *_UNDRESS):  # most columns need few of these
        if pattern == _UNDRESS[2][0]:
            signs = pc.struct_field(pc.extract_regex(cells, f"(?P<sign>{_CURRENCY})"), "sign")
            if len(kinds := pc.unique(signs.drop_null())) > 1:
                raise Unreadable(pc.index(signs, kinds[1]).as_py(), "is in another currency than the rows above")
        if pattern:
            cells = pc.replace_substring_regex(cells, pattern, replacement)
        if pattern in ("", _UNDRESS[-1][0]):
            marks = [usual] if fixed and usual else list(_WRITTEN)
            fits = {mark: pc.match_substring_regex(cells, _WRITTEN[mark]).fill_null(True) for mark in marks}
            if whole := [mark for mark in marks if pc.all(fits[mark], min_count=0).as_py()]:
                break
    if not whole:
        likelier = max(marks, key=lambda mark: (pc.sum(fits[mark]).as_py(), mark == usual))
        raise Unreadable(pc.index(fits[likelier], False).as_py(), "is not a number, or not written like the others")
    if (
        len(whole) > 1
        and usual is None
        and (row := pc.index(pc.match_substring_regex(cells, "[.,]"), True).as_py()) >= 0
    ):
        raise Unreadable(row, 'may have a decimal or a thousands mark: set decimal = "." or "," (--decimal)')
    mark = usual if usual in whole else whole[0]
    bare = pc.replace_substring_regex(cells, rf"^\+|[{_GAPS}{',' if mark == '.' else '.'}]", "")
    return pc.replace_substring(bare, ",", ".").cast(pa.float64())
