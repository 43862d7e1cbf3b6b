"""Where the header is in rows of text, when titles or empty rows may stand above it."""

from collections import Counter

from reportgen.errors import InputError
from reportgen.reading.numbers import MISSING, readings

MAX_TITLE_ROWS = 50
_LOOKED_AT = 200  # columns


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(" \t\r\n\u00a0\ufeff\x1a")


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_header(name: str, rows: list[list[str]]) -> int:
    """The fullest row above the data, and of equals the last. The data starts where the columns of numbers do."""
    places = [place for place, row in enumerate(rows) if not is_blank(row)][: 2 * MAX_TITLE_ROWS]
    if not places:
        raise InputError(f"{name} is empty. Export the scores again.")
    last = [rows[place][:_LOOKED_AT] for place in places[len(places) // 2 :][-5:]]
    counts = Counter(column for row in last for column, cell in enumerate(row) if readings(cell))
    numeric = [column for column, count in counts.items() if 2 * count > len(last)]

    def is_data(row: list[str]) -> bool:
        cells = [row[column].strip().casefold() for column in numeric if column < len(row)]
        values = [cell for cell in cells if cell not in MISSING and not cell.startswith("#")]
        numbers = sum(bool(readings(cell)) for cell in values)
        full = len(row) >= min(map(len, last)) and 2 * _filled(row[:_LOOKED_AT]) > min(map(_filled, last))
        return full and any(cells) and 2 * numbers >= len(values)

    def fullness(place: int) -> tuple[int, int]:
        return _filled(rows[place]), place

    # A title's line may pass for data ("Year,2026"), so the data must go on for two rows.
    pairs = zip(places, [*places[1:], places[-1]], strict=True)
    start = next((one for one, two in pairs if is_data(rows[one]) and is_data(rows[two])), places[0])
    above = [place for place in places if place < start]
    header = max(above, key=fullness, default=start)
    if fullness(header)[0] < fullness(start)[0] - 1:  # classes as names make a header pass for data: y,0,1
        header = start
    if all(readings(cell) for cell in rows[header] if cell.strip()):
        raise InputError(f"{name} has no header: its first row is all numbers. Add a row of column names.")
    return header
