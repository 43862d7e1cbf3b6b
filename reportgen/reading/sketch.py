"""What can be found in the tables before any amounts are known: for `reportgen init`."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reportgen.errors import InputError
from reportgen.reading import survey
from reportgen.reading.formats import open_table
from reportgen.reading.scored import read_scored
from reportgen.reading.source import open_source
from reportgen.settings.labels import tidy
from reportgen.settings.parse import validated
from reportgen.settings.schema import MAX_CLASSES, Data


@dataclass(frozen=True)
class Sketch:
    data: Data
    classes: tuple[str, ...]  # none where the outcome is an amount
    columns: list[str]
    doubt: str | None


def sketch(paths: list[str], given: dict[str, Any], folder: Path) -> Sketch:
    """The paths come back relative to the folder of the settings file."""
    if "-" in paths:
        raise InputError("a settings file cannot point to standard input. Save the table, and give its path.")
    tables = {"data": given | {"path": paths if len(paths) > 1 else paths[0]}}
    settings = validated(tables)
    data, doubt = settings.data, None
    classes: tuple[str, ...] = ("no", "yes")
    with ExitStack() as cleanup:
        table = open_table(open_source(paths[0], cleanup), data)
        outcome = (
            [data.actual]
            if data.actual
            else survey.outcome_candidates(table, False) or survey.outcome_candidates(table, True)
        )
        place = table.find(outcome[0]) if len(outcome) == 1 else None
        labels = [] if place is None else sorted({tidy(cell) for cell in table.preview(place)} - {""})
        if place is not None and len(survey.labels_in(table, place)) > 2:
            data = data.model_copy(update={"actual": outcome[0]})
            amount = len(labels) > MAX_CLASSES or bool(
                survey.numbers_in(table, place) and not all(map(str.isdigit, labels))
            )
            classes = () if amount or (len(labels) > 10 and survey.numbers_in(table, place)) else tuple(labels)
    # Only the form of these amounts matters: it tells the reader which kind of outcome to expect.
    form = {"decisions": {"a": dict.fromkeys(classes, 0)}} if len(classes) > 2 else {} if classes else {"per_unit": 1}
    try:
        scored = read_scored(validated(tables | {"profit": form}))
        data, classes = scored.settings.data, scored.dataset.classes
    except InputError as error:
        doubt = str(error)
        data = data.model_copy(update={"actual": outcome[0]}) if len(outcome) == 1 else data

    def beside(path: str) -> str:
        return Path(os.path.relpath(path, folder)).as_posix()

    models = {
        name: spec.model_copy(update={"path": spec.path and beside(spec.path)})
        for name, spec in (data.models or {}).items()
    }
    path = [beside(each) for each in paths] if len(paths) > 1 else beside(paths[0])
    return Sketch(data.model_copy(update={"path": path, "models": models or None}), classes, table.header, doubt)
