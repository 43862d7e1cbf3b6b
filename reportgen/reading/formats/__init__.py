"""The formats of tables, a file each. A file's first bytes say which it is."""

from typing import Any

from reportgen.errors import InputError
from reportgen.reading.formats.table import Table
from reportgen.reading.source import Source
from reportgen.settings.schema import Data

_SAS = bytes.fromhex("000000000000000000000000c2ea8160")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_table(source: Source, data: Data) -> Table:
    """Each reader is imported when it is needed."""
    if source.start.startswith(_WORKBOOKS):
        from reportgen.reading.formats.workbook import read_workbook

        return read_workbook(source, data.sheet)
    if source.start.startswith(b"PAR1"):
        from reportgen.reading.formats.parquet import Parquet

        return Parquet(source)
    if source.start.startswith(_SAS):
        from reportgen.reading.formats.sas import Sas

        return Sas(source, data.encoding)
    if not source.start:
        raise InputError(f"{source.name} is empty. Export the scores again.")
    from reportgen.reading.formats.delimited import Delimited

    return Delimited(source, data)


def table_in_memory(frame: Any) -> Table:
    from reportgen.reading.formats.memory import from_object

    return from_object(frame)
