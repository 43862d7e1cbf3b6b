"""From the tables that the settings name to one frame of the columns that may be needed."""

import re
from dataclasses import replace
from pathlib import PurePath

from reportgen.errors import InputError, suggestion
from reportgen.reading import survey
from reportgen.reading.columns import Use
from reportgen.reading.conventions import PARTITION_WORDS
from reportgen.reading.formats.table import Table
from reportgen.reading.frame import Frame, by_model, joined, stacked
from reportgen.settings.schema import Data, Partition, Settings


def stem(path: str) -> str:
    return re.sub(r"(?i)(\.(csv|tsv|txt|parquet|xlsx?|sas7bdat|gz|bz2|xz|zst|zip))+$", "", PurePath(path).name)


def partition_files(data: Data) -> dict[Partition, str]:
    """Files that each hold a partition: given so, or each named for another one."""
    if not isinstance(data.path, list):
        return data.path if isinstance(data.path, dict) else {}
    named = [
        {PARTITION_WORDS.get(word) for word in re.split(r"[^a-z]+", stem(path).lower())} - {None} for path in data.path
    ]
    roles = [role for found in named if len(found) == 1 for role in found if role]
    return dict(zip(roles, data.path, strict=True)) if len(set(roles)) == len(data.path) > 1 else {}


def gather(main: list[Table], extra: list[Table], settings: Settings) -> tuple[Frame, Data]:
    """`extra` tables are those that single models name. The settings come back with what was found."""
    data, tables = settings.data, [*main, *extra]
    outcome = data.actual or survey.find_outcome(tables, settings)
    by_partition = partition_files(data)
    look = data.long is None and (len(main) == 1 or by_partition)
    long = survey.long_form(main[0], settings, outcome) if look else data.long
    several = bool(long or extra or (len(main) > 1 and not by_partition))
    key = data.id or (survey.find_id(tables) if several else None)
    data = data.model_copy(update={"actual": outcome, "long": long, "id": key})
    settings = settings.model_copy(update={"data": data})
    frames = [load(table, settings, table in main, several) for table in tables]
    if by_partition:
        frames[: len(main)] = [stacked(dict(zip(by_partition, frames, strict=False)))]
    if long:
        frames[:1] = by_model(frames[0], long)
    shared = [name for name in (data.count, data.weight, data.treatment, data.partition) if name]
    return joined(frames, key, outcome, shared) if len(frames) > 1 else frames[0], data


def load(table: Table, settings: Settings, is_main: bool, several: bool) -> Frame:
    data, outcome = settings.data, settings.data.actual
    specs = [spec for spec in (data.models or {}).values() if spec.path == table.name or (is_main and not spec.path)]
    wanted: dict[Use, list[str | None]] = {
        "number": [data.count, data.weight, *(amount.column for amount in settings.per_row_amounts())],
        "label": [data.partition or None, data.treatment, *data.segments],
        "id": [data.id],
    }
    wanted["label" if settings.profit.per_unit is None else "number"].append(outcome)
    if data.long and is_main:
        wanted["label"].append(data.long.model)
        wanted["number"].append(data.long.score)
    uses: dict[int, set[Use]] = {}

    def want(use: Use, names: list[str | None]) -> None:
        for name in names:
            if name is not None and (place := table.find(name)) is not None:
                uses.setdefault(place, set()).add(use)

    for use, names in wanted.items():
        want(use, names)
    taken, frame = set(uses), Frame(table.name, table.header, [])
    want("number", [column for spec in specs for column in spec.columns])
    if data.partition is None:
        frame = replace(
            frame, partitions=[table.header[place] for place in survey.partition_candidates(table, set(uses))]
        )
        want("label", list(frame.partitions))
        taken |= {place for name in frame.partitions if (place := table.find(name)) is not None}
    if wanted["number"][-1:] != [outcome] and (predicted := survey.predicted_label(table, outcome)) is not None:
        uses.setdefault(predicted, set()).add("label")
        taken.add(predicted)
        frame = replace(frame, predicted={table.name: table.header[predicted]})
    unnamed = any(table.find(column) is None for spec in specs for column in spec.columns)
    if not data.long and ((is_main and not data.models) or (several and unnamed)):
        places, features = survey.score_candidates(table, taken, settings, outcome or "")
        want("number", [table.header[place] for place in places])
        frame = replace(frame, scores=[(table.name, table.header[place]) for place in places], features=features)
    if not uses:
        missing = next((column for spec in specs for column in spec.columns), outcome or "")
        raise InputError(f'{table.name} has no column "{missing}". {suggestion(missing, table.header)}')
    return replace(frame, columns=table.load(uses, data.decimal))
