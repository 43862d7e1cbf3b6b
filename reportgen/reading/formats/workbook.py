"""Excel and OpenDocument workbooks."""

import re
import zipfile
from functools import reduce
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reportgen.errors import InputError, quoted, suggestion
from reportgen.reading import limits
from reportgen.reading.formats.header import MAX_TITLE_ROWS, find_header
from reportgen.reading.formats.memory import InMemory, texts
from reportgen.reading.formats.table import Table
from reportgen.reading.source import Source
from reportgen.settings.labels import find

MAX_CELLS = 100_000_000
Rows = list[list[Any]]


def read_workbook(source: Source, sheet: str | None) -> Table:
    try:
        _refuse_stray_cell(source)
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = _sheets(source.name, book, sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{source.name} cannot be read as a workbook: {error}. Save it again, unprotected.") from None
    if len(sheets) > 1:
        tables = {name: rows for name, rows in sheets.items() if _has_scores(rows)} or sheets
        if len(tables) > 1:
            raise InputError(f"{source.name} has tables on the sheets {quoted(tables)}. Choose one with --sheet.")
        sheets = tables
    rows = next(iter(sheets.values()), [])
    numbers = [number for number, row in enumerate(rows, 1) if any(cell != "" and str(cell).strip() for cell in row)]
    first = find_header(source.name, [texts(rows[number - 1]) for number in numbers[: 2 * MAX_TITLE_ROWS]])
    header = [f"{cell:g}" if isinstance(cell, float) else cell for cell in rows[numbers[first] - 1]]
    body = numbers[first + 1 :]

    def column(place: int, count: int | None) -> list[Any]:
        return [None if (cell := rows[number - 1][place]) == "" else cell for number in body[:count]]

    return InMemory(source.name, header, column, body)


def _sheets(name: str, book: CalamineWorkbook, wanted: str | None) -> dict[str, Rows]:
    listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in listed if wanted or each.visible == SheetVisibleEnum.Visible]
    if wanted is not None:
        place = find(wanted, names)
        if place is None:
            raise InputError(f'{name} has no sheet "{wanted}". {suggestion(wanted, names)}')
        names = [names[place]]
    sheets = {each: book.get_sheet_by_name(each, load_merged_cells=False) for each in names}
    return {each: sheet.to_python(skip_empty_area=False) for each, sheet in sheets.items() if sheet.height}


def _has_scores(rows: Rows) -> bool:
    """Notes and covers have hardly any numbers."""
    filled = [row for row in rows[:200] if sum(cell != "" for cell in row) > 1]
    return sum(any(re.fullmatch(r"[\d.,% -]*\d[\d.,% ]*", str(cell)) for cell in row) for row in filled) > 2


def _refuse_stray_cell(source: Source) -> None:
    """The reader holds the whole rectangle of a sheet, so one far-off cell could ask for terabytes."""
    if not zipfile.is_zipfile(source.path):
        return
    with zipfile.ZipFile(source.path) as archive:
        for member in archive.namelist():
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                content = archive.read(member)
                last = re.match(rb'<(?:\w+:)?row [^>]*?\br="(\d+)', content[content.rfind(b"<row ") :][:200])
                wide = {found[1] for found in re.finditer(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', content)}
                width = max((reduce(lambda sum_, code: 26 * sum_ + code - 64, each, 0) for each in wide), default=26)
                cells = width * (int(last[1]) if last else 0)
                if cells > MAX_CELLS or (wide and 40 * cells > limits.memory_at_hand()):
                    raise InputError(
                        f"{source.name} has a sheet that spans about {cells:,} cells. "
                        "Delete any stray cell far from the table, or save the table as CSV."
                    )
