"""The report's tables as a workbook, with profit as live formulas over the counts and amounts."""

import io
import re
from dataclasses import replace
from datetime import datetime
from math import prod
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from reportgen.errors import plain
from reportgen.presenting.blocks import Chart, Document, Table
from reportgen.presenting.figures import Shown
from reportgen.presenting.sections.method import inputs
from reportgen.presenting.sections.money import line_name
from reportgen.presenting.words import Words, sentence


class _Book:
    def __init__(self, words: Words, out: io.BytesIO) -> None:
        self.words, self.book = words, xlsxwriter.Workbook(out, {"in_memory": True})
        created = datetime.fromisoformat(words.result.provenance.created).replace(tzinfo=None)
        self.book.set_properties(
            {"title": plain(words.title), "author": plain(words.style.author or ""), "created": created}
        )
        self._formats: dict[str, Any] = {}

    def format(self, **options: Any) -> Any:
        if repr(options) not in self._formats:
            self._formats[repr(options)] = self.book.add_format(options)
        return self._formats[repr(options)]

    def sheet(self, name: str, title: str, first_width: int = 44) -> Any:
        name = re.sub(r"[\[\]:*?/\\']", " ", plain(name))[:27].strip()
        count = sum(sheet.name.casefold().startswith(name.casefold()) for sheet in self.book.worksheets())
        taken = any(sheet.name.casefold() == name.casefold() for sheet in self.book.worksheets())
        sheet = self.book.add_worksheet(f"{name} {count + 1}" if taken else name)
        sheet.set_column(0, 0, first_width)
        sheet.set_column(1, 300, 19)
        sheet.hide_gridlines(2)
        sheet.write_string(0, 0, plain(title), self.format(bold=True, font_size=13))
        return sheet

    def put(self, sheet: Any, row: int, column: int, cell: str, **style: Any) -> None:
        """Text is written as text, never as a formula or a link."""
        if isinstance(cell, Shown) and cell.value is not None:
            digits = "." * bool(cell.digits) + "0" * cell.digits
            pattern = "General" if cell.digits < 0 else f"0{digits}%" if cell.unit == "percent" else f"#,##0{digits}"
            sheet.write_number(row, column, cell.value, self.format(num_format=pattern, **style))
        elif cell:
            sheet.write_string(row, column, plain(cell), self.format(**style))

    def header(self, sheet: Any, row: int, names: list[str], left: int = 1) -> None:
        for column, name in enumerate(names):
            self.put(
                sheet,
                row,
                column,
                name or " ",
                bold=True,
                bottom=1,
                text_wrap=True,
                align="left" if column < left else "right",
            )


def workbook(words: Words, document: Document) -> bytes:
    out = io.BytesIO()
    book, page = _Book(words, out), document.page_one
    sheet = book.sheet("Summary", words.title, 110)
    lines = [page.dateline, "", page.headline, " ".join((page.lead, page.range, page.follow)), ""]
    lines += [f"{each.value} {each.label}" for each in page.figures] + [
        f"{each.value}: {each.label}" for each in page.facts
    ]
    lines += [note.text for note in words.result.notes]
    lines += [
        "",
        f"Money is in {words.figures.currency}. Change the blue cells under Amounts, and the Profit sheet follows.",
    ]
    for row, line in enumerate(lines, 1):
        book.put(sheet, row, 0, line, text_wrap=True, bold=line == page.headline)
    _profit(book, _amounts(book))
    for block in document.blocks():
        table = block.table if isinstance(block, Chart) else block
        if isinstance(table, Table) and table.sheet:
            _table(book, table)
    _table(book, replace(inputs(words.result), sheet="Inputs"))
    book.book.close()
    return out.getvalue()


def _amounts(book: _Book) -> dict[str, str]:
    """Each amount's cell."""
    words, sheet, cells = book.words, book.sheet("Amounts", "The amounts assumed", 60), {}
    book.header(sheet, 2, ["Amount", "Value"])
    for row, (key, amount) in enumerate(words.result.amounts.items(), 3):
        book.put(
            sheet,
            row,
            0,
            sentence(words.amount_name(amount))
            + f", as a multiple of what {amount.column} gives" * bool(amount.column),
        )
        sheet.write_number(row, 1, amount.value, book.format(font_color="#0000ff"))
        cells[key] = f"Amounts!{xl_rowcol_to_cell(row, 1, True, True)}"
    return cells


def _profit(book: _Book, amounts: dict[str, str]) -> None:
    """A block for each rule: its counts are values, and its money is formulas."""
    words, result = book.words, book.words.result
    sheet, money = book.sheet("Profit", "Counted profit of each rule, with its decisions held", 52), "#,##0.00"
    rules = [
        (name, result.models[name].quantities, bool(result.models[name].fixed_cost), result.models[name].model_cost)
        for name in words.ranking
    ]
    rules += [
        (words.naive_label(name), option.reported, option.pays_fixed[1], 0)
        for name, option in result.what_if.naive.items()
    ]
    row = 2
    for name, quantities, pays_fixed, model_cost in rules:
        book.header(sheet, row, [name, "Count or sum", "Each", "Profit"])
        entries = [
            (line_name(words, line), quantity, line.sign, line.amounts)
            for line, quantity in zip(result.lines, quantities, strict=True)
        ]
        entries += [("Fixed cost", float(pays_fixed), -1, ["fixed_cost"])] * ("fixed_cost" in amounts)
        entries += [("Cost of the model", model_cost, -1, [])] * bool(model_cost)
        entries, first, total = [entry for entry in entries if entry[1]] or entries[:1], row + 2, 0.0
        for label, quantity, sign, keys in entries:
            row += 1
            each = sign * prod(result.amounts[key].value for key in keys)
            book.put(sheet, row, 0, label)
            sheet.write_number(
                row, 1, quantity, book.format(num_format="#,##0" if float(quantity).is_integer() else money)
            )
            formula = f"={'-' * (sign < 0)}{'*'.join(amounts[key] for key in keys) or 1}"
            sheet.write_formula(row, 2, formula, book.format(num_format=money), each)
            sheet.write_formula(row, 3, f"=B{row + 1}*C{row + 1}", book.format(num_format=money), quantity * each)
            total += quantity * each
        book.put(sheet, row + 1, 0, "Counted profit", bold=True)
        sheet.write_formula(
            row + 1, 3, f"=SUM(D{first}:D{row + 1})", book.format(num_format=money, bold=True, top=1), total
        )
        row += 3


def _table(book: _Book, table: Table) -> None:
    sheet = book.sheet(table.sheet, table.title)
    sheet.set_column(1, max(table.left - 1, 1), 30 if table.left > 1 else 19)
    book.header(sheet, 2, list(table.header), table.left)
    for place, cells in enumerate(table.rows):
        for column, cell in enumerate(cells):
            book.put(
                sheet,
                place + 3,
                column,
                cell,
                bold=place in table.strong,
                align="left" if column < table.left else "right",
            )
    book.put(sheet, len(table.rows) + 4, 0, table.footnote, italic=True)
