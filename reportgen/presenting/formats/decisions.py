"""A decision for each row, as an Arrow table and as CSV or Parquet."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.dataset import Coded, Decisions

# What a spreadsheet would run, unless it is a plain number (OWASP, "CSV Injection").
_FORMULA, _NUMBER = r"^(\s*[=+\-@]|[\t\r])", r"^[+-]?\d+(\.\d+)?$"


def decision_table(key: str, ids: Any, decisions: Decisions) -> pa.Table:
    columns = {
        name: pa.array(values.labels).take(values.codes)
        if isinstance(values, Coded)
        else pa.array(np.round(values, 10) + 0.0, from_pandas=True)
        for name, values in decisions.columns.items()
    }
    return pa.table([ids, *columns.values()], [f"{key}_id" if key in columns else key, *columns])


def as_parquet(table: pa.Table) -> bytes:
    from pyarrow import parquet

    out = pa.BufferOutputStream()
    parquet.write_table(table, out, use_dictionary=["decision", "quadrant"])
    return bytes(out.getvalue())


def as_csv(table: pa.Table) -> bytes:
    from concurrent.futures import ThreadPoolExecutor

    from pyarrow import csv

    columns = [_defused(column) if pa.types.is_string(column.type) else column for column in table.columns]
    table = pa.table(columns, _defused(pa.array(table.column_names)).to_pylist())

    def written(start: int) -> pa.Buffer:
        out = pa.BufferOutputStream()
        csv.write_csv(table.slice(start, 100_000), out, csv.WriteOptions(include_header=not start))
        return out.getvalue()

    with ThreadPoolExecutor() as pool:
        return b"".join(pool.map(written, range(0, table.num_rows, 100_000)))


WRITERS = {".csv": as_csv, ".parquet": as_parquet}


def _defused(texts: Any) -> Any:
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not pc.any(risky).as_py():
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)
