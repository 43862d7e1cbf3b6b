"""SAS7BDAT files, through ReadStat: pandas' own reader cuts some files' column names short."""

from typing import Any

import pyarrow as pa
import pyreadstat

from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.columns import Use
from reportgen.reading.formats.memory import arrow_of, texts
from reportgen.reading.formats.table import PREVIEW_ROWS, Table
from reportgen.reading.source import Source


class Sas(Table):
    def __init__(self, source: Source, encoding: str | None) -> None:
        self.name, self._path, self._encoding = source.name, source.path, encoding
        self._first = self._read(row_limit=PREVIEW_ROWS)[0]
        self._names = list(self._first)
        super().__init__(source.name, self._names)

    def _read(self, **options: Any) -> Any:
        try:
            return pyreadstat.read_sas7bdat(
                self._path, encoding=self._encoding, output_format="dict", disable_datetime_conversion=True, **options
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
            raise InputError(f"{self.name} is a damaged SAS table: {error}. Copy or export it again.") from None

    def preview(self, place: int) -> list[str]:
        return texts(self._first[self._names[place]])

    def cells(self, uses: dict[int, set[Use]]) -> dict[int, pa.ChunkedArray]:
        # Each cell is a Python object for a while, which is thrice the size.
        limits.refuse_too_many(self.name, self._read(metadataonly=True)[1].number_rows or 0, 3 * len(uses))
        columns = self._read(usecols=[self._names[place] for place in uses])[0]
        return {place: arrow_of(columns.pop(self._names[place])) for place in uses}
