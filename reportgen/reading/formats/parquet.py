"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import pyarrow as pa
from pyarrow import parquet

from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.columns import Use
from reportgen.reading.formats.memory import texts
from reportgen.reading.formats.table import Table
from reportgen.reading.source import Source


class Parquet(Table):
    def __init__(self, source: Source) -> None:
        self.name, self._path = source.name, source.path
        with self._opened() as file:
            self._fields, self._size = file.schema_arrow.names, file.metadata.num_rows
        super().__init__(source.name, self._fields)

    @contextmanager
    def _opened(self) -> Iterator[parquet.ParquetFile]:
        try:
            with parquet.ParquetFile(self._path, buffer_size=1 << 16, pre_buffer=False) as file:
                yield file
        except (pa.ArrowException, OSError, UnicodeError) as error:
            if isinstance(error, MemoryError):
                raise
            raise InputError(f"{self.name} is a damaged Parquet file: {error}. Copy or export it again.") from None

    @cached_property
    def _first(self) -> list[list[str]]:
        with self._opened() as file:
            for batch in file.iter_batches(self.preview_rows, use_threads=False):
                return [texts(column.to_pylist()) if not pa.types.is_temporal(column.type) else [] for column in batch]
        return [[] for _ in self._fields]

    def preview(self, place: int) -> list[str]:
        return self._first[place]

    def cells(self, uses: dict[int, set[Use]]) -> dict[int, pa.ChunkedArray]:
        limits.refuse_too_many(self.name, self._size, len(uses))
        with self._opened() as file:
            table = file.read([self._fields[place] for place in uses])
        return {place: table.column(self._fields[place]) for place in uses}
