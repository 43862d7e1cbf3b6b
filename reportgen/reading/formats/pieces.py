"""A large text file parsed a piece at a time, so that its numbers are held once and not twice."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from reportgen.reading.limits import MAX_LINE

PIECE = 16 << 20


class _Gathered:
    """One column. Floats go into one array while they fit; any other chunks are kept as they come."""

    def __init__(self, kind: pa.DataType, room: int) -> None:
        self.kind, self.floats, self.filled = kind, np.empty(room if kind == pa.float64() else 0), 0
        self.others: list[pa.Array] = []

    def add(self, chunk: pa.Array) -> None:
        end = self.filled + len(chunk)
        if self.others or chunk.null_count or end > len(self.floats):
            self.others.append(chunk)
        elif len(chunk):
            self.floats[self.filled : end], self.filled = np.from_dlpack(chunk), end

    def whole(self) -> pa.ChunkedArray:
        first = (
            [pa.Array.from_buffers(self.kind, self.filled, [None, pa.py_buffer(self.floats)])] if self.filled else []
        )
        return pa.chunked_array(first + self.others, self.kind)


def read_in_pieces(path: Path, parse: Callable[[pa.NativeFile, bool], pa.Table], rows: int) -> pa.Table:
    """For a file in which every line end ends a row. `parse` is told which piece is first; `rows` is an estimate."""
    size, edges = path.stat().st_size, [0]
    with path.open("rb") as file:
        while file.seek(edges[-1] + PIECE) < size - MAX_LINE and file.readline(MAX_LINE).endswith(b"\n"):
            edges.append(file.tell())
    columns: dict[str, _Gathered] = {}
    with pa.OSFile(str(path)) as file, ThreadPoolExecutor(1) as copier:

        def gather(table: pa.Table) -> None:
            for name, column in zip(table.column_names, table.columns, strict=True):
                gathered = columns.get(name) or columns.setdefault(name, _Gathered(column.type, rows + rows // 4))
                for chunk in column.chunks:
                    gathered.add(chunk)

        copying = None
        for start, end in pairwise([*edges, size]):
            table = parse(file.get_stream(start, end - start), not start)
            if copying:
                copying.result()
            copying = copier.submit(gather, table)
        if copying:
            copying.result()
    return pa.table([column.whole() for column in columns.values()], list(columns))
