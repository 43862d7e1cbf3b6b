"""What every format offers: a header, a look at the first rows, and then only the columns that are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import pyarrow as pa

from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.columns import Column, Use, column_of
from reportgen.settings.labels import fold, tidy

PREVIEW_ROWS, PREVIEW_CELLS = 500, 100_000


class Table(ABC):
    decimal: str | None = None  # the mark to assume where a column fits both

    def __init__(self, name: str, header: Sequence[object]) -> None:
        if len(header) > limits.MAX_COLUMNS:
            raise InputError(f"{name} has {len(header):,} columns, and the limit is {limits.MAX_COLUMNS:,}. Drop some.")
        self.name, self.header = name, [tidy(str(cell)) for cell in header]
        self.keys = [fold(cell) for cell in self.header]
        self.preview_rows = min(PREVIEW_ROWS, max(20, PREVIEW_CELLS // max(len(header), 1)))

    @abstractmethod
    def preview(self, place: int) -> list[str]:
        """A column's first cells, as text."""

    @abstractmethod
    def cells(self, uses: dict[int, set[Use]]) -> dict[int, pa.ChunkedArray]:
        """Whole columns, without the rows that are empty."""

    def where(self, row: int) -> str:
        return f"row {row + 1}"

    def find(self, name: str) -> int | None:
        """The column of that name: as spelled, or else in any letter case."""
        for header, wanted in ((self.header, tidy(name)), (self.keys, fold(name))):
            if header.count(wanted) > 1:
                raise InputError(f'{self.name} has more than one column named "{name}". Rename or remove the others.')
            if wanted in header:
                return header.index(wanted)
        return None

    def load(self, uses: dict[int, set[Use]], decimal: str | None) -> list[Column]:
        cells = self.cells(uses)
        if not len(next(iter(cells.values()))):
            raise InputError(f"{self.name} has a header but no rows. Export the scores again.")
        columns = []
        for place in sorted(uses):
            column, marks = cells.pop(place), (decimal or self.decimal, decimal is not None)
            columns += [
                column_of(self.header[place], self.name, use, column, self._locate, marks) for use in uses[place]
            ]
            if column.nbytes > 20e6:
                del column
                pa.default_memory_pool().release_unused()
        return columns

    def _locate(self, row: int) -> tuple[str, str]:
        return self.name, self.where(row)
