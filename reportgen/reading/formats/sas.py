"""SAS7BDAT files."""

import pandas as pd

from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.formats.memory import from_object
from reportgen.reading.formats.table import Table
from reportgen.reading.source import Source


def read_sas(source: Source, encoding: str | None) -> Table:
    try:
        with pd.read_sas(source.path, format="sas7bdat", encoding=encoding or "infer", iterator=True) as reader:
            limits.refuse_too_many(source.name, reader.row_count, len(reader.columns))  # type: ignore[attr-defined]
            frame = reader.read()
    except (InputError, MemoryError):
        raise
    except Exception as error:  # pandas raises many kinds for a damaged file
        raise InputError(f"{source.name} is a damaged SAS table: {error}. Copy or export it again.") from None
    return from_object(frame, source.name)
