"""CSV and its relatives. Arrow reads the rows; Python's reader looks at the head, and finds lines for messages."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.columns import Use
from reportgen.reading.formats.header import MAX_TITLE_ROWS, find_header, is_blank
from reportgen.reading.formats.pieces import read_in_pieces
from reportgen.reading.formats.table import PREVIEW_ROWS, Table
from reportgen.reading.numbers import decimal_marks
from reportgen.reading.source import BLOCK, Source
from reportgen.reading.text import encoding_of
from reportgen.settings.schema import Data

HEAD = 2 * limits.MAX_LINE
SEPARATORS = "\t;|,"  # of two that a header holds, the comma is the likelier to be part of a name
_NUMBER = re.compile(r'(?:^|[\t;|,])[\s"$€£+-]*\d[\d.,]*(?:[eE][+-]?\d+)?[\s"%€]*(?:[\t;|,]|$)')
_ENCODE = 'Save it as UTF-8, or set encoding (--encoding), as in "cp1251".'


class Delimited(Table):
    def __init__(self, source: Source, data: Data) -> None:
        self.path, self._fixed_decimal = source.path, data.decimal
        text, self.encoding = _head(source, data.encoding)
        self.separator = data.separator or _separator(text)
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=self.separator)
        try:
            rows = [(row, reader.line_num) for row in islice(filter(None, reader), MAX_TITLE_ROWS + PREVIEW_ROWS)]
        except csv.Error as error:
            raise _broken(source.name, reader.line_num, error) from None
        first = find_header(source.name, [row for row, _ in rows])
        (header, self.skipped), body = rows[first], [row for row, _ in rows[first + 1 :] if not is_blank(row)]
        widths = {len(row) for row in body}
        if len(widths) == 1 and (extra := widths.pop() - len(header)):
            if extra > 0 and all(is_blank(row[-extra:]) for row in body):  # a separator ends each row
                header = header + [""] * extra
            elif extra < 0 and is_blank(header[extra:]):
                header = header[:extra]
        super().__init__(source.name, header)
        self._body = body[: self.preview_rows]
        self._line_length = len(text.encode(self.encoding, "replace")) / max(text.count("\n"), text.count("\r"), 1)
        if any(len(row) != len(header) for row in self._body):
            self._audit()

    def preview(self, place: int) -> list[str]:
        return [row[place] for row in self._body]

    def where(self, row: int) -> str:
        return f"line {next(islice((line for line, cells in self._records() if not is_blank(cells)), row, None))}"

    def cells(self, uses: dict[int, set[Use]]) -> dict[int, pa.ChunkedArray]:
        rows = int(self.path.stat().st_size / self._line_length)
        limits.refuse_too_many(self.name, rows, len(uses))
        numeric = [place for place in uses if "number" in uses[place]]
        marks = decimal_marks(cell for place in numeric for cell in self.preview(place)[:25])
        self.decimal = marks.pop() if len(marks) == 1 else "." if not marks and self.separator == "," else None
        texts = {
            place: pa.dictionary(pa.int32(), pa.string()) if uses[place] == {"label"} else pa.string() for place in uses
        }
        decimal = self._fixed_decimal or self.decimal
        floats = {place: pa.float64() for place in uses if uses[place] == {"number"} and decimal}
        try:
            parse = partial(self._read, texts | floats, decimal or ".")
            whole = self._quoted or self.encoding != "utf_8"
            table = parse() if whole else read_in_pieces(self.path, parse, rows)
        except (pa.ArrowInvalid, UnicodeError):
            try:
                table = self._read(texts, ".", invalid_row_handler=self._skip_if_blank)
            except (pa.ArrowInvalid, UnicodeError) as error:
                self._audit(errors="strict")
                raise InputError(
                    f"{self.name} cannot be read as a table: {str(error)[:200]}. Export it again."
                ) from None
        if self._quoted and self._lines() > self.skipped + table.num_rows:
            self._audit()
        return dict(zip(uses, self._without_blank_rows(table).columns, strict=True))

    def _read(
        self, types: dict[int, pa.DataType], decimal: str, piece: Any = None, first: bool = True, **parsing: Any
    ) -> pa.Table:
        names = [str(place) for place in range(len(self.header))]
        wide = self._line_length > 1000
        return arrow_csv.read_csv(
            piece or pa.OSFile(str(self.path)),
            arrow_csv.ReadOptions(
                column_names=names,
                skip_rows=self.skipped if first else 0,
                encoding=self.encoding,
                block_size=limits.MAX_LINE * (4 if wide else 1),
                use_threads=not parsing and self.encoding == "utf_8",  # Arrow's threads must not call Python
            ),
            arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=self._quoted, **parsing),
            arrow_csv.ConvertOptions(
                column_types={names[place]: kind for place, kind in types.items()},
                include_columns=[names[place] for place in types],
                null_values=[""],
                decimal_point=decimal,
            ),
        )

    def _skip_if_blank(self, row: Any) -> str:
        return "skip" if is_blank(row.text.replace('"', "").split(self.separator)) else "error"

    def _blocks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            yield from iter(partial(file.read, BLOCK), b"")

    @cached_property
    def _quoted(self) -> bool:
        return any(b'"' in block for block in self._blocks())

    def _lines(self) -> int:
        """At least as many as there are, counting an unended last one."""
        lines, block = 0, b""
        for block in self._blocks():
            lines += block.count(b"\n") or block.count(b"\r")
        return lines + (not block.rstrip(b"\0").endswith((b"\n", b"\r")))

    def _without_blank_rows(self, table: pa.Table) -> pa.Table:
        if any(pa.types.is_floating(column.type) and not column.null_count for column in table.columns):
            return table
        import pyarrow.compute as pc

        blank = np.ones(table.num_rows, bool)
        for column in table.columns:
            if blank.any() and pa.types.is_floating(column.type):
                blank &= column.is_null().to_numpy()
            elif blank.any():
                blank &= pc.equal(pc.utf8_trim_whitespace(column.cast(pa.string())), "").to_numpy()
        if blank.any() and table.num_columns < len(self.header):  # the other columns may hold something
            blank = np.array([is_blank(cells) for _, cells in self._records() if len(cells) == len(self.header)])
        return table.filter(~blank) if blank.any() else table

    def _records(self, errors: str = "replace") -> Iterator[tuple[int, list[str]]]:
        """Each row under the header, with the line that it starts on."""
        with self.path.open(encoding=self.encoding, errors=errors, newline="") as file:
            lines = iter(partial(file.readline, limits.MAX_LINE), "")
            reader, line = csv.reader(islice(lines, self.skipped, None), delimiter=self.separator), self.skipped
            try:
                for cells in reader:
                    yield line + 1, cells
                    line = self.skipped + reader.line_num
            except csv.Error as error:
                raise _broken(self.name, line + 1, error) from None
            except UnicodeError:
                raise InputError(
                    f"{self.name} starts as {self.encoding} but is not, after line {line}. {_ENCODE}"
                ) from None

    def _audit(self, errors: str = "replace") -> None:
        """Name the first row that is cut short or too long, or whose open quote swallows other rows."""
        width = len(self.header)
        for line, cells in self._records(errors):
            inner = (text for cell in cells if "\n" in cell or "\r" in cell for text in cell.splitlines()[1:])
            if any(text.count(self.separator) >= width - 1 and _NUMBER.search(text) for text in inner):
                raise _broken(self.name, line, "a quote is opened but not closed")
            if len(cells) != width and not is_blank(cells):
                cause = "Was the file cut off, or is that a footer?"
                if len(cells) > width:
                    cause = f'Does a value hold "{self.separator}" without quotes, or the header lack a name?'
                raise InputError(
                    f"{self.name}: line {line} has {len(cells)} values, but the header on line {self.skipped} has "
                    f"{width}. {cause} Correct the line, or set separator (--separator)."
                )


def _broken(name: str, line: int, reason: object) -> InputError:
    return InputError(f"{name}: line {line} is too long or broken ({reason}). Correct it, or export the file again.")


def _head(source: Source, encoding: str | None) -> tuple[str, str]:
    """The first whole lines, and their encoding."""
    with source.path.open("rb") as file:
        head = file.read(HEAD)
    cut = len(head) == HEAD
    encoding = encoding or encoding_of(head.rstrip(bytes(range(128, 256))) if cut else head)
    try:
        text = head.decode(encoding or "ascii", "replace").removeprefix("\ufeff")
    except LookupError:
        raise InputError(f'data.encoding: "{encoding}" is unknown. {_ENCODE}') from None
    if not encoding or text.count("\0") > 1 + len(text) / 1000:
        raise InputError(f"{source.name} is neither text nor a Parquet, Excel or SAS table. If it is text: {_ENCODE}")
    end = max(text.rfind("\n"), text.rfind("\r")) + 1
    if cut and len(text) - end > len(text) // 2:
        raise _broken(source.name, len(text[:end].splitlines()) + 1, f"the limit is {limits.MAX_LINE:,} bytes")
    return text[:end] if cut else text, encoding


def _separator(text: str) -> str:
    """Sniffed on the header alone, where no decimal comma can mislead: the line above the first with a number."""
    lines = [
        line for line in text[: limits.MAX_LINE].splitlines()[: 2 * MAX_TITLE_ROWS] if line.strip(SEPARATORS + ' "')
    ]
    headers = [
        line
        for line, below in pairwise(lines)
        if _NUMBER.search(below) and not _NUMBER.search(line) and set(line) & set(below) & set(SEPARATORS)
    ]
    header = re.sub(r'"[^"]*"|\'', "x", [*headers, *lines, ""][0] if len(headers) < 2 else max(headers, key=len))
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    return sniffer.sniff(header[:2000].replace('"', "") + ",", SEPARATORS).delimiter
