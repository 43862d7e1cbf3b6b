"""A loaded column, which knows where each of its cells came from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from reportgen.dataset import Array, Coded
from reportgen.errors import InputError
from reportgen.reading import numbers
from reportgen.reading.limits import MAX_LABELS
from reportgen.settings.labels import fold, tidy, truth

Use = Literal["number", "label", "id"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    file: str
    use: Use
    values: Any  # floats, with NaN for a missing one; places in `labels`; or an Arrow array of ids
    locate: Callable[[int], tuple[str, str]]  # a row's file, and its line or row there
    labels: tuple[str, ...] = ()
    fault: str | None = None  # raised only if the column turns out to be needed

    def sound(self) -> "Column":
        if self.fault:
            raise InputError(self.fault)
        return self

    def take(self, rows: Array) -> "Column":
        return replace(self, values=self.values.take(rows), locate=lambda row: self.locate(int(rows[row])))

    def refuse(self, rows: Array, what: str, advice: str) -> None:
        """If any of these rows is marked."""
        if count := int(np.count_nonzero(rows)):
            file, place = self.locate(int(np.argmax(rows)))
            where = place if count == 1 else f"{count:,} rows (first: {place})"
            raise InputError(f'{file}: column "{self.name}" {what} on {where}. {advice}')

    def coded(self, yes_no: bool = False) -> Coded:
        """The labels in order, with spellings of one label made one. `yes_no` also joins 1, true and yes."""
        labels = self.sound().labels
        known = [label for label in labels if fold(label) not in numbers.MISSING]
        keys = [(yes_no and all(map(truth, known)) and truth(label)) or fold(label) for label in labels]
        counts = np.bincount(self.values, minlength=len(labels)) if len(set(keys)) < len(keys) else np.ones(len(keys))
        shown: dict[str, str] = {}
        for _, label, key in sorted(zip(-counts, map(tidy, labels), keys, strict=True)):
            shown.setdefault(key, key if key.lstrip("+-").isdigit() and label.startswith(key) else label)
        places = {key: place for place, key in enumerate(sorted(shown))}
        table = np.array([places[key] for key in keys], np.uint8 if len(places) < 256 else np.uint16)
        return Coded(table[self.values], tuple(shown[key] for key in places))


def column_of(
    name: str,
    file: str,
    use: Use,
    cells: pa.ChunkedArray,
    locate: Callable[[int], tuple[str, str]],
    decimal: tuple[str | None, bool],
) -> Column:
    blank = Column(name, file, use, np.broadcast_to(np.uint8(0), len(cells)), locate)
    try:
        if use == "number":
            return replace(blank, values=_floats(cells, decimal))
        if use == "id":
            return replace(blank, values=as_text(cells).combine_chunks())
        codes, labels = _labels(cells)
    except numbers.Unreadable as error:
        fault = f'column "{name}" has "{str(cells[error.row])[:40]}" on {locate(error.row)[1]}, which {error.reason}.'
        return replace(blank, fault=f"{file}: {fault}" + ("" if "--" in fault else " Correct it."))
    except pa.ArrowException:
        return replace(blank, fault=f'{file}: column "{name}" holds {cells.type}, not {use}s. Name another column.')
    if len(labels) > 5 * MAX_LABELS:
        return replace(blank, fault=too_many_labels(blank, len(labels)))
    return replace(blank, values=codes, labels=tuple(label or "" for label in labels.to_pylist()))


def too_many_labels(column: Column, count: int) -> str:
    return (
        f'{column.file}: column "{column.name}" has {count:,} different values, and the limit is {MAX_LABELS:,}. '
        "Group them; or, if it is an outcome and an amount, give profit.per_unit."
    )


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_floating(cells.type):
        whole = _array(cells, np.float64)
        if (np.abs(whole) < 2**63).all() and (whole == whole.round()).all():
            cells = cells.cast(pa.int64(), safe=False)
    return cells if cells.type == pa.string() else cells.cast(pa.string())


def _array(cells: pa.ChunkedArray, dtype: type) -> Array:
    """Arrow's own `to_numpy` imports pandas, which takes longer than reading most files."""
    parts = [
        chunk.to_numpy(False) if chunk.null_count else np.from_dlpack(chunk) for chunk in cells.chunks if len(chunk)
    ]
    if len(parts) == 1:
        return np.asarray(parts[0], dtype)
    return np.concatenate([np.empty(0, dtype), *parts], dtype=dtype, casting="unsafe")


def _floats(cells: pa.ChunkedArray, decimal: tuple[str | None, bool]) -> Array:
    kind = cells.type
    if pa.types.is_boolean(kind) or pa.types.is_null(kind):
        cells = cells.cast(pa.float64())
    elif pa.types.is_decimal(kind):
        cells = cells.cast(pa.string()).cast(pa.float64())
    elif not (pa.types.is_floating(kind) or pa.types.is_integer(kind)):
        cells = numbers.parse(as_text(cells), *decimal)
    return _array(cells, np.float64)


def _labels(cells: pa.ChunkedArray) -> tuple[Array, pa.Array]:
    if pa.types.is_dictionary(cells.type) and cells.null_count:
        cells = cells.cast(cells.type.value_type)
    if not pa.types.is_dictionary(cells.type):
        plain = pa.types.is_primitive(cells.type) and not pa.types.is_null(cells.type)
        cells = (cells if plain else as_text(cells)).dictionary_encode(null_encoding="encode")
    cells = cells.unify_dictionaries()
    labels = as_text(pa.chunked_array([cells.chunks[0].dictionary]))
    indices = pa.chunked_array([chunk.indices for chunk in cells.chunks], cells.type.index_type)
    return _array(indices, np.uint8 if len(labels) < 256 else np.int32), labels
