"""Tables that are in memory already: pandas, Polars, Arrow, or a mapping of arrays."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.errors import InputError
from reportgen.reading.columns import Use
from reportgen.reading.formats.table import Table

NAME = "the table"


class InMemory(Table):
    def __init__(
        self,
        name: str,
        header: Sequence[object],
        column: Callable[[int, int | None], Any],
        rows: Sequence[int] | None = None,
    ) -> None:
        """`column` gives the first so many values of a column, or all; `rows` are their numbers in a sheet."""
        super().__init__(name, header)
        self._column, self._rows = column, rows

    def preview(self, place: int) -> list[str]:
        return texts(arrow_of(self._column(place, self.preview_rows)).to_pylist())

    def cells(self, uses: dict[int, set[Use]]) -> dict[int, pa.ChunkedArray]:
        return {place: arrow_of(self._column(place, None)) for place in uses}

    def where(self, row: int) -> str:
        return super().where(row) if self._rows is None else f"row {self._rows[row]}"


def texts(values: Sequence[object]) -> list[str]:
    return ["" if value is None else str(value) for value in values]


def arrow_of(values: Any) -> pa.ChunkedArray:
    if not isinstance(values, pa.Array | pa.ChunkedArray):
        try:
            values = pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            values = pa.array([_as_text(value) for value in values])
    return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])


def _as_text(value: object) -> str:
    """For a column of mixed types. A number is written so that its point cannot pass for a thousands mark."""
    if isinstance(value, float):
        text = f"{value:.0f}" if value.is_integer() else repr(float(value))
        return text + "0" * (text[-4:-3] == "." and "e" not in text)
    return "" if value is None else str(value)


def from_object(frame: Any) -> Table:
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):  # pandas: unused columns are never converted
        named = [level for level in frame.index.names if level is not None and level not in frame.columns]
        flat = frame.reset_index(named) if named else frame
        return InMemory(NAME, list(flat.columns), lambda place, rows: flat.iloc[:rows, place])
    if isinstance(frame, Mapping):
        columns = list(frame.values())
        shapes = {np.shape(values) if hasattr(values, "shape") else (_length(values),) for values in columns}
        if len(shapes) != 1 or len(shape := next(iter(shapes))) != 1 or shape[0] < 0:
            raise InputError("each entry of the mapping must be one column, and all of one length. Check their shapes.")
        indexes = [values.index for values in columns if hasattr(values, "iloc")]
        if any(not index.equals(indexes[0]) for index in indexes):
            raise InputError("the mapping's Series have different indexes. Align them in a DataFrame, or pass arrays.")
        return InMemory(NAME, list(frame), lambda place, rows: getattr(columns[place], "iloc", columns[place])[:rows])
    if hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "dtype"):
        table = pa.table(frame)
        return InMemory(NAME, table.column_names, lambda place, rows: table.column(place)[:rows])
    raise InputError(
        f"cannot read a {type(frame).__name__}. Give a path; a pandas, Polars or Arrow table; or a mapping of arrays."
    )


def _length(values: Any) -> int:
    return len(values) if hasattr(values, "__len__") and not isinstance(values, str | Mapping) else -1
