"""The labels that sort rows: the outcome's classes, the partitions, and an experiment's two groups."""

from dataclasses import dataclass

import numpy as np

from reportgen.dataset import Array, Coded
from reportgen.errors import InputError, quoted
from reportgen.reading import conventions
from reportgen.reading.columns import Column
from reportgen.reading.frame import FROM_FILES, Frame
from reportgen.reading.numbers import MISSING
from reportgen.settings.labels import find, fold, truth
from reportgen.settings.schema import Data, Settings

EMPTY, OTHER = 255, 254  # in place of a label's number
PARTITIONS = ("train", "validate", "test")


@dataclass(frozen=True)
class Grouping:
    column: Column
    codes: Array
    labels: tuple[str, ...]


def _recoded(coded: Coded, places: list[int]) -> Array:
    return np.asarray(np.array(places, np.uint8)[coded.codes])


def _present(coded: Coded, among: Array | None) -> list[str]:
    """The labels in use, and not those that only mark a missing one. "None" is a class where it must be."""
    codes = coded.codes if among is None else coded.codes[among]
    used = [label for place, label in enumerate(coded.labels) if label and (len(coded.labels) > 8 or place in codes)]
    sure = [label for label in used if fold(label) not in MISSING]
    return sure + [label for label in used if len(sure) < 2 and fold(label) == "none"]


def classes_of(column: Column, settings: Settings, among: Array | None) -> Grouping:
    """Two classes come as (non-event, event)."""
    coded, priced = column.coded(yes_no=True), settings.outcomes
    labels = _present(coded, among)
    if priced:
        labels += [label for label in coded.labels if label not in labels and fold(label) in map(fold, priced)]
        for label in labels:
            if find(label, priced) is None:
                rows = coded.codes == coded.labels.index(label)
                column.refuse(rows, f'has "{label}"', f"The decisions price only {quoted(priced)}: add it to each.")
        found = {find(label, priced): label for label in labels}
        classes = [found.get(place, label) for place, label in enumerate(priced)]
    else:
        classes = labels
    if len(labels) < 2:
        raise InputError(
            f'{column.file}: column "{column.name}" holds only {quoted(labels) or "empty cells"}, and a model can be '
            "judged only on both events and non-events. Check the export, or name the outcome with --actual."
        )
    if len(labels) > 2 and not priced:
        counts = dict(zip(coded.labels, np.bincount(coded.codes, minlength=len(coded.labels)), strict=True))
        rarest = min(labels, key=lambda label: counts[label])
        column.refuse(
            coded.codes == coded.labels.index(rarest),
            f'has {len(labels):,} values ({quoted(labels, 5)}) where two are expected: "{rarest}" is',
            "Correct it; or for more classes give [profit.decisions], and for an amount profit.per_unit.",
        )
    if len(classes) == 2 and _event(column, classes, settings) == 0:
        classes.reverse()
    places = [classes.index(label) if label in classes else EMPTY for label in coded.labels]
    return Grouping(column, _recoded(coded, places), tuple(classes))


def _event(column: Column, classes: list[str], settings: Settings) -> int:
    event, models = settings.data.event, settings.data.models
    if event is None and settings.kind == "nominal" and models and all(spec.classes for spec in models.values()):
        return 1
    place = find(event, classes) if event is not None else None
    if (event is None and sorted(truth(label) or "" for label in classes) == ["0", "1"]) or (
        event is None and sorted(map(fold, classes)) == ["-1", "1"]
    ):
        place = find("1", classes)
    if place is None:
        fault = "which is the event that the scores predict?" if event is None else f'neither is the event "{event}".'
        raise InputError(
            f'{column.file}: column "{column.name}" holds {quoted(classes)}: {fault} Name one with --event.'
        )
    return place


def known_classes(column: Column, classes: tuple[str, ...], what: str) -> Array:
    """A column of the classes that are settled already."""
    coded = column.coded(yes_no=True)
    found = [find(label, classes) if label else None for label in coded.labels]
    blank = [EMPTY if fold(label) in MISSING else OTHER for label in coded.labels]
    codes = _recoded(coded, [other if place is None else place for place, other in zip(found, blank, strict=True)])
    column.refuse(codes == OTHER, f"has {what} other than {quoted(classes)}", "Correct it.")
    return codes


def arms_of(frame: Frame, data: Data) -> Grouping:
    """Control is 0 and treated 1."""
    column = frame.get(data.treatment or "", "label", "data.treatment")
    coded = column.coded(yes_no=True)
    labels = [label for label in coded.labels if label]
    places = [EMPTY if fold(label) in MISSING else OTHER for label in coded.labels]
    names = []
    for code, (role, given) in enumerate((("control", data.control), ("treated", data.treated))):
        place = find(given or str(code), labels)
        if place is None and given is None:
            place = find(role, labels) if role in map(fold, labels) else find("treatment" if code else role, labels)
        if place is None or labels[place] in names:
            raise InputError(
                f'{column.file}: column "{column.name}" holds {quoted(labels)}, and no {role} group '
                f'"{given or code}". Uplift needs both groups: name them with data.treated and data.control.'
            )
        places[coded.labels.index(labels[place])] = code
        names.append(labels[place])
    codes = _recoded(coded, places)
    if data.control is None or data.treated is None:
        column.refuse(
            codes == OTHER, "has a third group", "Name the two to compare with data.treated and data.control."
        )
    return Grouping(column, codes, tuple(names))


def partitions_of(frame: Frame, data: Data) -> Grouping | None:
    """The labels of the grouping are `PARTITIONS`."""
    column = _partition_column(frame, data)
    if column is None:
        if data.partitions:
            raise InputError("data.partitions maps the labels of a column. Name that column with data.partition.")
        return None
    coded = column.coded()
    roles = _roles(column, coded, data)
    unknown = [label for label in coded.labels if label not in roles and fold(label) not in MISSING]
    words = [fold(label) for label, role in roles.items() if role == "test" and not data.partitions]
    if unknown or ("holdout" in words and len(words) > 1):
        raise InputError(
            f'{column.file}: column "{column.name}" looks like the partition, but it is not plain what '
            f"{quoted(unknown or words)} stand for. Map its labels, as in partitions = {{train = 1, test = 0}}; "
            "or, if it is no partition, set partition = false (--no-partition)."
        )
    places = [PARTITIONS.index(roles[label]) if label in roles else EMPTY for label in coded.labels]
    return Grouping(column, _recoded(coded, places), PARTITIONS)


def _partition_column(frame: Frame, data: Data) -> Column | None:
    if data.partition:
        return frame.get(data.partition, "label", "data.partition")
    found = [column for name in frame.partitions for column in frame.all(name, "label")[:1] if _may_partition(column)]
    if len(found) > 1:
        names = quoted(column.name for column in found)
        raise InputError(f"{frame.name}: the partition may be any of {names}. Name it with --partition.")
    return next(iter(found or frame.all(FROM_FILES, "label")), None)


def _may_partition(column: Column) -> bool:
    labels = {fold(label) for label in column.labels} - set(MISSING)
    roles = {conventions.PARTITION_WORDS.get(label) for label in labels}
    named = fold(column.name) in (*conventions.PARTITION_COLUMNS, *conventions.PARTITION_CODES)
    return (named and bool(labels)) or (bool(roles) and None not in roles) or len(roles - {None}) > 1


def _roles(column: Column, coded: Coded, data: Data) -> dict[str, str]:
    labels = [label for label in coded.labels if label]
    if data.partitions:
        given = [
            (label, role)
            for role, each in data.partitions.items()
            for label in (each if isinstance(each, list) else [each])
        ]
        found = [(labels[place], role) for label, role in given if (place := find(label, labels)) is not None]
        if len(dict(found)) < len(set(found)):
            raise InputError("data.partitions gives one label to two partitions. Give each label to one.")
        return dict(found)
    known = conventions.PARTITION_WORDS | conventions.PARTITION_CODES.get(fold(column.name), {})
    roles: dict[str, str] = {label: known[fold(label)] for label in labels if fold(label) in known}
    if list(map(fold, roles)) == ["holdout"] and fold(column.name) == "partition":  # DataRobot's cross-validation folds
        roles |= {label: "validate" for label in labels if label.isdigit()}
    return roles
