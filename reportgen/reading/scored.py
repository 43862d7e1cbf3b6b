"""Reading as a whole: the scored rows with their outcomes, or new rows to decide on."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np

from reportgen.dataset import Array, Dataset, Rows
from reportgen.errors import InputError, quoted, suggestion
from reportgen.reading import conventions
from reportgen.reading.columns import Column
from reportgen.reading.formats import open_table, table_in_memory
from reportgen.reading.formats.table import Table
from reportgen.reading.frame import FROM_FILES, Frame
from reportgen.reading.gather import gather, load
from reportgen.reading.groups import EMPTY, OTHER, Grouping, arms_of, classes_of, known_classes, partitions_of
from reportgen.reading.models import find_models
from reportgen.reading.rows import RowReader
from reportgen.reading.source import open_source
from reportgen.settings.labels import fold
from reportgen.settings.schema import ModelSpec, PerRow, Settings


@dataclass(frozen=True)
class Scored:
    dataset: Dataset
    settings: Settings  # with all that was found
    ids: Column | None
    hashes: list[tuple[str, str]]
    rows_read: int
    rows_dropped: int
    rows_other_groups: int
    undeclared: list[str]
    converted: list[str]
    repeated_ids: int


def read_scored(settings: Settings, in_memory: Any = None) -> Scored:
    paths = settings.data.paths
    if len(set(paths)) < len(paths):
        raise InputError(f"data.path names a file twice: {quoted(paths)}. Name each once.")
    if not paths and in_memory is None and not settings.data.model_paths:
        raise InputError("no table of scores is named. Give its path, or set path under [data].")
    with ExitStack() as cleanup:
        sources = [open_source(path, cleanup) for path in (*paths, *settings.data.model_paths)]
        tables = [open_table(source, settings.data) for source in sources]
        main = tables[: len(paths)] if in_memory is None else [table_in_memory(in_memory)]
        frame, data = gather(main, tables[len(paths) :], settings)
        scored = _checked(frame, settings.model_copy(update={"data": data}))
        hashes = [(PurePath(source.name).name, source.sha256.result()) for source in sources]
    return replace(scored, hashes=hashes if in_memory is None else [(frame.name, _digest(frame)), *hashes])


def _checked(frame: Frame, settings: Settings) -> Scored:
    data, amount = settings.data, settings.profit.per_unit is not None
    column = frame.get(data.actual or "", "number" if amount else "label", "data.actual")
    arms = arms_of(frame, data) if data.treatment else None
    wanted = arms.codes != OTHER if arms and OTHER in arms.codes else None
    outcome = None if amount else classes_of(column, settings, wanted)
    classes = outcome.labels if outcome else ()
    parts = partitions_of(frame, data)
    undeclared = list(_undeclared(frame, settings))
    found = {
        "actual": column.name,
        "event": classes[1] if len(classes) == 2 else None,
        "partition": parts.column.name if parts and parts.column.name != FROM_FILES else data.partition,
        "models": _models(frame, settings, classes),
    } | (dict(zip(("control", "treated"), arms.labels, strict=True)) if arms else {})
    settings = settings.model_copy(update={"data": data.model_copy(update=found)})
    _refuse_unknown_models(settings)

    reader = RowReader(frame, settings, classes, wanted)
    for grouping in filter(None, (outcome, arms, parts)):
        reader.allow_for(grouping.column, grouping.codes == EMPTY)
    values = outcome.codes if outcome else _without_total(reader.numbers(column.name, "data.actual"))
    rows = reader.rows(values, arms.codes if arms else None, settings.per_row_amounts())
    keep = reader.kept()
    dataset = Dataset(_partitioned(rows, keep, parts), classes)
    for name in {dataset.chosen_on, dataset.reported_on}:
        _refuse_one_sided(dataset.partitions[name], name, column, settings, classes)
    others = 0 if wanted is None else frame.size - int(wanted.sum())
    dropped = 0 if keep is None else frame.size - int(keep.sum()) - others
    ids = frame.get(data.id, "id", "data.id") if data.id else None
    repeated = frame.size - len(ids.values.unique()) if ids and not data.count else 0
    return Scored(dataset, settings, ids, [], frame.size, dropped, others, undeclared, reader.converted, repeated)


def _models(frame: Frame, settings: Settings, classes: tuple[str, ...]) -> dict[str, ModelSpec]:
    given = settings.data.models
    if not given:
        return find_models(frame, settings, classes)
    models, found = {}, None
    for name, spec in given.items():  # among several files, a model may be named as it would be found
        if frame.scores and spec.column and not frame.all(spec.column, "number", spec.path):
            found = found or find_models(frame, settings, classes)
            own = [each for key, each in found.items() if each.path == spec.path or fold(key) == fold(spec.column)]
            if len(own) == 1 and (spec.path is None or spec.column == name):
                spec = spec.model_copy(update=own[0].model_dump(include={"column", "path", "classes"}))
        models[name] = spec
    return models


def _undeclared(frame: Frame, settings: Settings) -> Iterator[str]:
    """Columns that look like counts or weights, but that no setting names."""
    used = {fold(column.name) for column in frame.columns if (column.file, column.name) not in frame.scores}
    for role, names in conventions.UNDECLARED.items():
        for name in frame.header:
            if fold(name) in names and fold(name) not in used and getattr(settings.data, role) is None:
                if not settings.data.models:
                    raise InputError(
                        f'{frame.name}: is column "{name}" the {role} of each row? If so, say --{role} {name}. '
                        "If it is not, name the models with --models."
                    )
                yield name


def _refuse_unknown_models(settings: Settings) -> None:
    models = settings.data.models or {}
    named = {"policy.champion": [settings.policy.champion]}
    for profit in (settings.profit, *settings.scenarios.values()):
        if isinstance(profit.model_cost, dict):
            named.setdefault("profit.model_cost", []).extend(profit.model_cost)
    for key, names in named.items():
        for name in names:
            if name is not None and name not in models:
                raise InputError(f'{key}: "{name}" is not one of the models. {suggestion(name, models)}')


def _without_total(column: Column) -> Array:
    values = np.asarray(column.values)
    if len(values) > 5 and np.count_nonzero(values) > 3 and np.isclose(values[-1], values[:-1].sum(), 1e-9, 0.005):
        column.refuse(
            np.arange(len(values)) == len(values) - 1, "holds the total of the other rows", "Remove that row."
        )
    return values


def _partitioned(rows: Rows, keep: Array | None, parts: Grouping | None) -> dict[str, Rows]:
    if parts is None:
        return {"all": rows if keep is None else rows.take(np.flatnonzero(keep))}
    places = {
        name: np.flatnonzero(parts.codes == code if keep is None else (parts.codes == code) & keep)
        for code, name in enumerate(parts.labels)
    }
    found = {name: rows.take(index) for name, index in places.items() if len(index)}
    if list(found) == ["train"]:
        raise InputError(
            f'{parts.column.file}: column "{parts.column.name}" marks every row as training, and a model flatters '
            "itself on those. Score a holdout: validate or test rows."
        )
    return {name: part for name, part in found.items() if name != "train" or _standing(part).any()}


def _standing(rows: Rows) -> Array:
    """Whether each row stands for any case."""
    standing = np.ones(rows.size, bool)
    for mass in (rows.count, rows.weight):
        if mass is not None:
            standing &= mass > 0
    return standing


def _refuse_one_sided(rows: Rows, name: str, column: Column, settings: Settings, classes: tuple[str, ...]) -> None:
    standing, where = _standing(rows), f"{column.file}: the {'usable' if name == 'all' else name} rows"
    assert rows.outcome is not None
    if not standing.any():
        raise InputError(f"{where} all have a count or weight of 0. Check that column.")
    for code, group in enumerate(("control", "treated") if rows.treated is not None else ()):
        if not (standing & (rows.treated == code)).any():
            raise InputError(f"{where} have no {group} group, and uplift cannot be measured without one.")
    outcome = rows.outcome if standing.all() else rows.outcome[standing]
    if outcome.min() == outcome.max():
        raise InputError(
            f'{where} all have the same outcome in column "{column.name}", so no model can be judged. Add the others.'
        )
    if settings.population.rates and not np.bincount(outcome, minlength=len(classes)).all():
        raise InputError(f"{where} lack one of {quoted(classes)}, so they cannot be reweighted to population.rates.")


def _digest(frame: Frame) -> str:
    """Of the columns that were read from a table in memory."""
    digest = hashlib.sha256()
    for column in sorted(frame.columns, key=lambda column: (column.name, column.use)):
        if column.use != "id" and not column.fault:
            digest.update(repr((column.name, column.labels)).encode())
            digest.update(column.values.data)
    return digest.hexdigest()


def read_new(new: Any, scored: Scored, model: str) -> tuple[Rows, Column | None]:
    """Rows to decide on, and their ids. They need only the one model's scores and the amounts that decide."""
    with ExitStack() as cleanup:
        data = scored.settings.data
        alone = data.model_copy(update=dict.fromkeys(("sheet", "separator", "decimal", "encoding")))
        table = open_table(open_source(new, cleanup), alone) if isinstance(new, str) else table_in_memory(new)
        settings, amounts = _for_new_rows(table, scored.settings, model)
        frame, classes, actual = load(table, settings, True, False), scored.dataset.classes, settings.data.actual or ""
        reader = RowReader(frame, settings, classes, None)
        outcome = unknown = None
        if settings.kind != "uplift" and table.find(actual) is not None and amounts == settings.per_row_amounts():
            column = frame.get(actual, "label" if classes else "number", "data.actual")
            outcome = known_classes(column, classes, "an outcome") if classes else column.values
            unknown = outcome == EMPTY if classes else ~np.isfinite(outcome)
            outcome = np.where(unknown, 0, outcome).astype(outcome.dtype)
        rows = replace(
            reader.rows(None if unknown is None or unknown.all() else outcome, None, amounts), unknown=unknown
        )
        keep = reader.kept()
        if (model in scored.converted) != (model in reader.converted):
            raise InputError(
                f'{table.name}: the scores of "{model}" are not of the kind that it was judged on. Export both alike.'
            )
        ids = frame.get(data.id, "id", "data.id") if data.id else None
    return rows if keep is None else replace(rows.take(np.flatnonzero(keep)), dropped=int((~keep).sum())), ids


def _for_new_rows(table: Table, settings: Settings, model: str) -> tuple[Settings, list[PerRow]]:
    data, policy = settings.data, settings.policy
    spec = (data.models or {})[model].model_copy(update={"path": None})
    if data.long and table.find(spec.column or "") is None and table.find(data.long.model) is None:
        spec = spec.model_copy(update={"column": data.long.score})
    count = data.count if data.count and table.find(data.count) is not None else None
    changes = {
        "models": {model: spec},
        "partition": False,
        "segments": [],
        "count": count,
        "weight": None,
        "long": None,
    }
    settings = settings.model_copy(update={"data": data.model_copy(update=changes), "scenarios": {}})
    cost = (settings.profit.decision_costs or {}).get(policy.capped or "", settings.profit.cost)
    amounts = settings.per_row_amounts()
    priced = all(
        (place := table.find(column)) is not None and all(cell.strip() for cell in table.preview(place))
        for column in (data.actual or "", *(amount.column for amount in amounts))
    )
    if policy.amounts_known or priced:
        return settings, amounts
    return settings, [cost] if policy.budget and isinstance(cost, PerRow) else []
